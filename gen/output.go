package gen

import (
	"bytes"
	"cmp"
	"errors"
	"go/build"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jarengen/jarengen/gen/internal/gopkg"
	"github.com/jarengen/jarengen/gen/internal/names"
)

func (j *job) name() string { return cmp.Or(j.Name, names.Exported(j.stem())) }

func (j *job) checkOptions() {
	if name := j.name(); !token.IsIdentifier(name) || !token.IsExported(name) {
		j.fail(codeOption, "the name %q is not an exported Go identifier; try -name=%s", name, names.Exported(name))
	}
	if id := cmp.Or(j.ID, j.stem()); strings.TrimSpace(id) == "" || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		j.fail(codeOption, "%q cannot be an id: it must be printable and not blank; set one with -id", id)
	}
}

// checkOutput refuses a path that the go command would not build, or where the output would
// replace something else.
func (j *job) checkOutput(earlier []*job, neighbours []*gopkg.File) {
	path := j.OutputPath()
	name := filepath.Base(path)
	refuse := func(reason string) {
		j.fail(codeOutput, "cannot write %s: %s; choose another file with -o", path, reason)
	}
	if reason := unbuildable(name); reason != "" {
		refuse(reason)
		return
	}
	for _, other := range earlier {
		if strings.EqualFold(name, filepath.Base(other.OutputPath())) {
			refuse("it is also the output of " + other.Path)
			return
		}
	}
	for _, file := range neighbours {
		if strings.EqualFold(name, filepath.Base(file.Path)) {
			refuse("it differs from " + file.Path + " only in case")
			return
		}
	}
	switch existing, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		refuse(withoutPath(err).Error())
	case len(bytes.TrimSpace(existing)) > 0 && !gopkg.IsGenerated(existing):
		refuse("it exists, and jarengen did not write it")
	}
}

// unbuildable says why a file of this name would not be a part of every build, or returns "".
func unbuildable(name string) string {
	noPlatform := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	everywhere, _ := noPlatform.MatchFile(".", name)
	switch first := rune(name[0]); {
	case filepath.Ext(name) != ".go":
		return `a Go file's name ends in ".go"`
	case first < utf8.RuneSelf && !unicode.IsLetter(first) && !unicode.IsDigit(first):
		return "Go builds only files whose names begin with a letter or a digit"
	case strings.HasSuffix(name, "_test.go"):
		return "Go would take it for a test"
	case !everywhere:
		return "Go would build it only for the system or processor that its name ends in"
	}
	return ""
}
