package gofile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// parse reads generated code back, so that a bug in an emitter is not left to the user's build.
func parse(source []byte) (*token.FileSet, *ast.File, error) {
	fileSet := token.NewFileSet()
	syntax, err := parser.ParseFile(fileSet, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		lines := strings.Split(string(source), "\n")
		line := list[0].Pos.Line
		excerpt := strings.Join(lines[max(line-4, 0):min(line+2, len(lines))], "\n")
		return nil, nil, fmt.Errorf("jarengen generated invalid Go, which is a bug: %w\n%s", list[0], excerpt)
	}
	return fileSet, syntax, err
}

// groupImports puts the standard library in a group of its own, as goimports would,
// without parsing and printing the whole file again.
func groupImports(source []byte) []byte {
	head, rest, found := bytes.Cut(source, []byte("\nimport (\n"))
	if !found {
		return source
	}
	block, tail, _ := bytes.Cut(rest, []byte(")\n"))
	var standard, others []byte
	for line := range bytes.Lines(block) {
		if root, _, _ := bytes.Cut(line, []byte("/")); bytes.Contains(root, []byte(".")) {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if len(standard) > 0 {
		standard = append(standard, '\n')
	}
	return slices.Concat(head, []byte("\nimport (\n"), standard, others, []byte(")\n"), tail)
}

// clashes is what earlier attempts at a file found out about its names.
type clashes struct {
	aliases map[string]string // by import path
	locals  map[string]bool   // names declared inside functions, which hide those of the package
}

// learn reports whether the file has a clash that the next attempt will avoid. It also drops
// the aliases that merely repeat a package's name.
func (c *clashes) learn(f *File, syntax *ast.File) (again bool) {
	if c.locals == nil {
		c.aliases, c.locals = map[string]string{}, localNames(syntax)
	}
	for _, spec := range syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		bound := f.imported[importPath]
		name := cmp.Or(bound, path.Base(importPath))
		if spec.Name != nil {
			if spec.Name.Name == name && bound == "" {
				spec.Name = nil
			} else {
				name = spec.Name.Name
			}
		}
		if f.options.Taken[name] || bound != "" && c.locals[name] {
			c.aliases[importPath], again = name+"pkg", true
		}
	}
	return again || slices.ContainsFunc(f.ownTypes, func(name string) bool { return c.locals[name] })
}

func localNames(syntax *ast.File) map[string]bool {
	locals := map[string]bool{}
	declare := func(exprs ...ast.Expr) {
		for _, expr := range exprs {
			if ident, ok := expr.(*ast.Ident); ok {
				locals[ident.Name] = true
			}
		}
	}
	ast.Inspect(syntax, func(node ast.Node) bool {
		var idents []*ast.Ident
		switch node := node.(type) {
		case *ast.StructType:
			return false
		case *ast.Field:
			idents = node.Names
		case *ast.ValueSpec:
			idents = node.Names
		case *ast.RangeStmt:
			declare(node.Key, node.Value)
		case *ast.AssignStmt:
			if node.Tok == token.DEFINE {
				declare(node.Lhs...)
			}
		}
		for _, ident := range idents {
			declare(ident)
		}
		return true
	})
	return locals
}
