// Package gopkg reads what a folder's Go files declare, without the go command and however
// broken they are. It reads the files of every platform, so that output is the same on all.
package gopkg

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

// File is a Go file.
type File struct {
	Path      string
	Text      []byte
	Package   string // empty when its package clause is broken
	Generated bool   // by jarengen
	syntax    *ast.File
}

var (
	packageClause = regexp.MustCompile(`(?m)^package\s`)
	ignored       = regexp.MustCompile(`(?m)^//go:build ignore\s*$`)
)

// header returns the text before the package clause.
func header(text []byte) []byte {
	if clause := packageClause.FindIndex(text); clause != nil {
		return text[:clause[0]]
	}
	return text
}

// IsGenerated reports whether jarengen wrote a file. Merge markers may stand before its first line.
func IsGenerated(text []byte) bool {
	for line := range bytes.Lines(header(bytes.TrimPrefix(text, []byte("\ufeff")))) {
		if bytes.HasPrefix(line, []byte(gofile.HeaderPrefix+" ")) {
			return true
		}
	}
	return false
}

// Read returns the Go files of a folder, which need not exist, but for those that no build uses.
func Read(dir string) ([]*File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []*File
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || name[0] == '.' || name[0] == '_' {
			continue
		}
		path := filepath.Join(dir, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if !ignored.Match(header(text)) {
			files = append(files, Parse(path, text))
		}
	}
	return files, nil
}

// Parse reads as much of a file as is Go.
func Parse(path string, text []byte) *File {
	syntax, _ := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
	return &File{Path: path, Text: text, Package: syntax.Name.Name, Generated: IsGenerated(text), syntax: syntax}
}

// IsTest reports whether the file is a test.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

// Declared returns the names that the file declares in its package.
func (f *File) Declared() []string {
	var names []string
	add := func(idents ...*ast.Ident) {
		for _, ident := range idents {
			if ident.Name != "_" && ident.Name != "init" {
				names = append(names, ident.Name)
			}
		}
	}
	for _, declaration := range f.syntax.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			if declaration.Recv == nil {
				add(declaration.Name)
			}
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(spec.Name)
				case *ast.ValueSpec:
					add(spec.Names...)
				}
			}
		}
	}
	return names
}

// ImportNames returns the names that the file gives its imports. Its package cannot declare them.
func (f *File) ImportNames() []string {
	var names []string
	for _, spec := range f.syntax.Imports {
		if spec.Name != nil && spec.Name.Name != "_" && spec.Name.Name != "." {
			names = append(names, spec.Name.Name)
		}
	}
	return names
}

// Builtins returns the predeclared names, such as len and error, that the file uses.
func (f *File) Builtins() map[string]bool {
	used, members := map[string]bool{}, map[*ast.Ident]bool{}
	ast.Inspect(f.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			members[node.Sel] = true
		case *ast.Field:
			for _, name := range node.Names {
				members[name] = true
			}
		case *ast.Ident:
			if !members[node] && types.Universe.Lookup(node.Name) != nil {
				used[node.Name] = true
			}
		}
		return true
	})
	return used
}
