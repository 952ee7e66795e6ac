// Package directive finds the //go:generate lines that run jarengen, and the files that it wrote.
package directive

import (
	"bytes"
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/gopkg"
)

// Directive is one run of jarengen by go generate.
type Directive struct {
	File    string // the command runs in this file's folder
	Line    int
	Package string   // the file's package: $GOPACKAGE
	Args    []string // what follows the command's name
}

// Folder is what Scan finds in a package's folder.
type Folder struct {
	Directives []Directive
	Generated  []string // the paths of the files that jarengen wrote
}

// Scan reads the Go files of a folder, whatever platform they are for.
func Scan(dir string) (Folder, error) {
	var found Folder
	files, err := gopkg.Read(dir)
	if err != nil {
		return found, err
	}
	for _, file := range files {
		if file.Generated {
			found.Generated = append(found.Generated, file.Path)
			continue
		}
		directives, err := scanFile(file)
		if err != nil {
			return found, err
		}
		found.Directives = append(found.Directives, directives...)
	}
	return found, nil
}

func scanFile(file *gopkg.File) ([]Directive, error) {
	var found []Directive
	shorthands := map[string][]string{}
	for i, line := range bytes.Split(file.Text, []byte("\n")) {
		text, ok := bytes.CutPrefix(line, []byte("//go:generate"))
		if !ok || bytes.IndexAny(text, " \t") != 0 {
			continue
		}
		d := Directive{File: file.Path, Line: i + 1, Package: file.Package}
		words, err := split(strings.TrimSuffix(string(text), "\r"))
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", d.File, d.Line, err)
		}
		if len(words) > 0 && shorthands[words[0]] != nil {
			words = slices.Concat(shorthands[words[0]], words[1:])
		}
		for i, word := range words {
			words[i] = os.Expand(word, d.variable)
		}
		if len(words) > 2 && words[0] == "-command" {
			shorthands[words[1]] = words[2:]
		} else if d.Args, ok = arguments(words); ok {
			found = append(found, d)
		}
	}
	return found, nil
}

// split cuts a line into words as go generate does: at blanks, but for Go strings in double quotes.
func split(line string) ([]string, error) {
	var words []string
	for {
		if line = strings.TrimLeft(line, " \t"); line == "" {
			return words, nil
		}
		end := strings.IndexAny(line+" ", " \t")
		word := line[:end]
		if line[0] == '"' {
			quoted, err := strconv.QuotedPrefix(line)
			if end = len(quoted); err != nil || strings.IndexAny(line[end:]+" ", " \t") != 0 {
				return nil, fmt.Errorf("the directive has a bad quoted string: %s", line)
			}
			word, _ = strconv.Unquote(quoted)
		}
		words, line = append(words, word), line[end:]
	}
}

func (d Directive) variable(name string) string {
	switch name {
	case "GOFILE":
		return filepath.Base(d.File)
	case "GOLINE":
		return strconv.Itoa(d.Line)
	case "GOPACKAGE":
		return d.Package
	case "GOOS":
		return build.Default.GOOS
	case "GOARCH":
		return build.Default.GOARCH
	case "GOROOT":
		return build.Default.GOROOT
	case "DOLLAR":
		return "$"
	}
	return os.Getenv(name)
}

// arguments returns jarengen's arguments, if the words run it: by itself, through go tool or
// go run, or through env.
func arguments(words []string) ([]string, bool) {
	if len(words) > 0 && program(words[0]) == "env" {
		for words = words[1:]; len(words) > 0 && strings.Contains(words[0], "="); {
			words = words[1:]
		}
	}
	if len(words) > 2 && program(words[0]) == "go" && (words[1] == "tool" || words[1] == "run") {
		for words = words[2:]; len(words) > 1 && strings.HasPrefix(words[0], "-"); words = words[1:] {
			if slices.Contains(goFlagsWithValue, strings.TrimLeft(words[0], "-")) {
				words = words[1:]
			}
			if len(words) == 1 {
				return nil, false
			}
		}
	}
	if len(words) == 0 || program(words[0]) != "jarengen" {
		return nil, false
	}
	return words[1:], true
}

var goFlagsWithValue = []string{"mod", "modfile", "overlay", "tags", "ldflags", "gcflags", "asmflags", "buildmode", "p", "pgo", "exec", "toolexec"}

// program returns the name of the program that a path or an import path stands for.
func program(word string) string {
	name, _, _ := strings.Cut(path.Base(strings.ReplaceAll(word, `\`, "/")), "@")
	return strings.TrimSuffix(name, ".exe")
}
