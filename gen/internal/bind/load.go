package bind

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// Package is the Go package that generated files join. Several documents can share one,
// but not at the same time.
type Package struct {
	Types *types.Package // has the package's name, import path and hand-written declarations

	listed   map[string]*packages.Package // by import path
	fileSet  *token.FileSet
	imported map[string]*types.Package
	checking map[string]bool

	syntaxErrors map[string]string // the first of each file
	typeErrors   []types.Error

	// A state machine only writes its Go values; workflows and DAGs also read them back.
	written, stored *describer
}

// Load reads the package in dir, with whatever other packages the flags name. It does not look
// into outputs, the paths of the files about to be generated, and it tolerates type errors.
//
// go/packages only lists and builds. Checking the declarations here skips function bodies, and
// reads no more export data than is imported, also for a package that only a flag names.
func Load(ctx context.Context, dir string, outputs []string, flags ...Flags) (*Package, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	roots, err := list(ctx, dir, outputs, importPaths(flags))
	if err != nil {
		return nil, fmt.Errorf("loading the Go package: %w", err)
	}
	i := slices.IndexFunc(roots, func(root *packages.Package) bool { return sameFile(root.Dir, dir) })
	if i < 0 {
		return nil, fmt.Errorf("loading the Go package: %w", listError(roots))
	}
	if roots[i].PkgPath == "." {
		if roots[i], err = emptyPackage(ctx, dir); err != nil {
			return nil, fmt.Errorf("loading the Go package: %w", err)
		}
	}
	p := &Package{
		listed: map[string]*packages.Package{}, fileSet: token.NewFileSet(),
		imported: map[string]*types.Package{}, checking: map[string]bool{}, syntaxErrors: map[string]string{},
	}
	for listed := range packages.Postorder(roots) {
		p.listed[listed.PkgPath] = listed
	}
	p.Types = p.checkSource(roots[i])
	p.written, p.stored = &describer{Package: p}, &describer{Package: p, readBack: true}
	return p, nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

func listError(roots []*packages.Package) error {
	for _, root := range roots {
		if len(root.Errors) > 0 {
			return errors.New(root.Errors[0].Msg)
		}
	}
	return errors.New("the folder is in no Go module")
}

// list asks the go command about dir and the other packages, as if outputs did not exist.
func list(ctx context.Context, dir string, outputs, others []string) ([]*packages.Package, error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for _, output := range outputs {
		path, err := filepath.Abs(output)
		if err != nil {
			return nil, err
		}
		overlay.Replace[path] = ""
	}
	// packages.Config.Overlay can only replace a file's text, not hide the file.
	file, err := os.CreateTemp("", "jarengen-overlay-*.json")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(json.NewEncoder(file).Encode(overlay), file.Close()); err != nil {
		return nil, err
	}
	return packages.Load(&packages.Config{
		Context: ctx, Dir: dir, BuildFlags: []string{"-overlay=" + file.Name()},
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedExportFile,
	}, append([]string{"."}, others...)...)
}

// emptyPackage stands for a folder without Go files, whose import path the go command tells only once it has one.
func emptyPackage(ctx context.Context, dir string) (*packages.Package, error) {
	listed, err := packages.Load(&packages.Config{
		Context: ctx, Dir: dir, Mode: packages.NeedName,
		Overlay: map[string][]byte{filepath.Join(dir, "empty.go"): []byte("package empty")},
	}, ".")
	if err != nil || len(listed) == 0 {
		return nil, cmp.Or(err, listError(listed))
	}
	return &packages.Package{Name: filepath.Base(dir), PkgPath: listed[0].PkgPath}, nil
}

// checkSource type-checks a package's declarations, and keeps its errors for explanations.
func (p *Package) checkSource(listed *packages.Package) *types.Package {
	p.checking[listed.PkgPath] = true
	defer delete(p.checking, listed.PkgPath)
	var files []*ast.File
	for _, name := range listed.GoFiles {
		file, err := parser.ParseFile(p.fileSet, name, nil, parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			p.syntaxErrors[name] = complaint(list[0].Pos, list[0].Msg)
		}
		if file != nil && file.Name.Name != "" {
			files = append(files, file)
		}
	}
	config := types.Config{
		IgnoreFuncBodies: true, FakeImportC: true,
		Importer: importer(func(path string) (*types.Package, error) { return p.read(path, listed.Imports[path]) }),
		Error: func(err error) {
			if typeError, ok := errors.AsType[types.Error](err); ok {
				p.typeErrors = append(p.typeErrors, typeError)
			}
		},
	}
	pkg := types.NewPackage(listed.PkgPath, listed.Name)
	_ = types.NewChecker(&config, p.fileSet, pkg, nil).Files(files) // Error has had them all
	pkg.MarkComplete()
	p.imported[listed.PkgPath] = pkg
	return pkg
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

// read returns the types of an imported package: from source if it does not build.
func (p *Package) read(path string, listed *packages.Package) (*types.Package, error) {
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case listed == nil:
		return nil, fmt.Errorf("package %s cannot be imported", path)
	case len(listed.GoFiles) == 0:
		return nil, listError([]*packages.Package{listed})
	case p.checking[listed.PkgPath]:
		return nil, errors.New("import cycle")
	}
	if pkg := p.imported[listed.PkgPath]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	if listed.ExportFile == "" {
		return p.checkSource(listed), nil
	}
	file, err := os.Open(listed.ExportFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := gcexportdata.NewReader(file) //nolint:staticcheck // needed until Go 1.28, and harmless after
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, p.fileSet, p.imported, listed.PkgPath)
}

// explain returns the compiler's complaint about the line at pos, or else about an import of its file.
func (p *Package) explain(pos token.Pos) string {
	at, explanation := p.fileSet.Position(pos), "it has errors"
	for _, err := range p.typeErrors {
		switch place := p.fileSet.Position(err.Pos); {
		case place.Filename != at.Filename:
		case place.Line == at.Line:
			return complaint(place, err.Msg)
		case strings.HasPrefix(err.Msg, "could not import"):
			explanation = complaint(place, err.Msg)
		}
	}
	return explanation
}

// syntaxError returns the first syntax error of the file that holds pos, or "".
func (p *Package) syntaxError(pos token.Pos) string {
	file := p.fileSet.File(pos)
	if file == nil {
		return ""
	}
	return p.syntaxErrors[file.Name()]
}

func complaint(at token.Position, message string) string {
	return fmt.Sprintf("%s:%d:%d: %s", filepath.Base(at.Filename), at.Line, at.Column, message)
}
