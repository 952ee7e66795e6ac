package gen

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/jarengen/jarengen/gen/internal/gopkg"
)

//go:embed starters
var starters embed.FS

// starterName is what needs no quoting in a directive, and gives a Go name.
var starterName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)

// Starter returns a working document, its Go types and its test. For the stem billing/order they are order.json,
// order.go and order_test.go in the folder billing. The format is "workflow", "statechart" or "asl".
// It refuses a stem whose files exist, or whose declarations the package has already.
func Starter(stem, documentFormat string) ([]File, error) {
	if !slices.Contains([]string{"workflow", "statechart", "asl"}, documentFormat) {
		return nil, fmt.Errorf("there is no starter of the format %q; choose workflow, statechart or asl", documentFormat)
	}
	if _, name := filepath.Split(stem); !starterName.MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a document: begin with a letter, and go on with letters, digits, - and _", name)
	}
	if reason := unbuildable(filepath.Base(stem) + ".go"); reason != "" {
		return nil, fmt.Errorf("cannot write %s.go: %s; choose another name", stem, reason)
	}
	j := &job{Document: Document{Path: stem + ".json"}}
	files := []File{{Path: j.Path}, {Path: stem + ".go"}, {Path: stem + "_test.go"}}
	for _, file := range append(files, File{Path: j.OutputPath()}) {
		if _, err := os.Lstat(file.Path); !errors.Is(err, fs.ErrNotExist) {
			return nil, cmp.Or(err, fmt.Errorf("%s exists already; choose another name", file.Path))
		}
	}
	f, err := readFolder([]*job{j})
	if err != nil {
		return nil, err
	}
	f.join(j)
	data := struct{ Package, Name, Stem string }{f.pkg, j.name(), j.stem()}
	for i, part := range []string{"document.json", "types.go", "test.go"} {
		if files[i].Content, err = starterFile(documentFormat, part, data); err != nil {
			return nil, err
		}
	}
	for _, file := range files[1:] {
		if clashing := among(gopkg.Parse(file.Path, file.Content).Declared(), f.handWritten()); clashing != "" {
			return nil, fmt.Errorf("package %s declares %s already; choose another name", f.pkg, clashing)
		}
	}
	return files, nil
}

func starterFile(documentFormat, part string, data any) ([]byte, error) {
	source, err := template.ParseFS(starters, "starters/"+documentFormat+"/"+part+".tmpl")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := source.Execute(&text, data); err != nil || !strings.HasSuffix(part, ".go") {
		return text.Bytes(), err
	}
	return format.Source(text.Bytes())
}
