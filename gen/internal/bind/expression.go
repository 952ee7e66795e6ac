package bind

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// qualified matches `pkg.T` and `import/path.T`, and a string, inside which neither counts.
var qualified = regexp.MustCompile("`[^`]*`" + `|"(?:[^"\\]|\\.)*"|([\pL\d_][\pL\d_.~/-]*)\.([\pL_][\pL\d_]*)`)

// importPaths returns the qualifiers in flags that may be import paths.
func importPaths(flags []Flags) []string {
	patterns := []string{"all", "cmd", "main", "std", "tool", "work"} // the go command gives these another meaning
	var paths []string
	for _, f := range flags {
		for _, expression := range slices.AppendSeq([]string{f.Context, f.Input, f.Tasks, f.Funcs}, maps.Values(f.Events)) {
			for _, match := range qualified.FindAllStringSubmatch(expression, -1) {
				path := match[1]
				if path != "" && !slices.Contains(patterns, path) && !strings.Contains(path, "...") && !strings.HasSuffix(path, ".go") {
					paths = append(paths, path)
				}
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Type resolves a type expression, such as the receiver of task or effect methods.
func (p *Package) Type(expression string) (types.Type, error) {
	// The expression is checked in a scope of its own, where each qualified name has a plain alias.
	start := token.Pos(p.fileSet.AddFile("", -1, 1).Base())
	scope := types.NewScope(p.Types.Scope(), start, start+1, expression)
	var failure error
	var restore []string
	plain := qualified.ReplaceAllStringFunc(expression, func(text string) string {
		match := qualified.FindStringSubmatch(text)
		if match[1] == "" || failure != nil {
			return text
		}
		var t types.Type
		if t, failure = p.foreignType(match[1], match[2]); failure != nil {
			return text
		}
		alias := fmt.Sprintf("_%d_", scope.Len())
		scope.Insert(types.NewTypeName(token.NoPos, p.Types, alias, t))
		restore = append(restore, alias, text)
		return alias
	})
	if failure != nil {
		return nil, failure
	}
	syntax, err := parser.ParseExpr(plain)
	if err != nil {
		return nil, refuse(codeUnknownType, "this is not a Go type")
	}
	info := types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if failed, ok := errors.AsType[types.Error](types.CheckExpr(p.fileSet, p.Types, start, syntax, &info)); ok {
		if name, undefined := strings.CutPrefix(failed.Msg, "undefined: "); undefined {
			return nil, p.unknownType(p.Types, name)
		}
		return nil, refuse(codeUnknownType, "%s", strings.NewReplacer(restore...).Replace(failed.Msg))
	}
	result := info.Types[syntax]
	switch generic, _ := result.Type.(interface {
		TypeParams() *types.TypeParamList
		TypeArgs() *types.TypeList
	}); {
	case result.Type == nil:
		return nil, refuse(codeBrokenType, "the type does not compile")
	case !result.IsType():
		return nil, refuse(codeUnknownType, "this is not a Go type")
	case generic != nil && generic.TypeParams().Len() > generic.TypeArgs().Len():
		return nil, refuse(codeUnknownType, "the type is generic and needs its type arguments")
	}
	return result.Type, nil
}

func (p *Package) foreignType(qualifier, name string) (types.Type, error) {
	pkg, err := p.qualifier(qualifier)
	if err != nil {
		return nil, err
	}
	obj, ok := pkg.Scope().Lookup(name).(*types.TypeName)
	if !ok || !shape.CanSee(obj, p.Types) {
		return nil, p.unknownType(pkg, name)
	}
	return obj.Type(), nil
}

// qualifier returns the package that the home package imports under a name, or else that has it as its path.
func (p *Package) qualifier(name string) (*types.Package, error) {
	var found *types.Package
	var names []string
	for file := range p.Types.Scope().Children() {
		for _, local := range file.Names() {
			imported, ok := file.Lookup(local).(*types.PkgName)
			if !ok {
				continue
			}
			names = append(names, local)
			if local != name {
				continue
			}
			if found != nil && found != imported.Imported() {
				return nil, refuse(codeUnknownType, "%s is both %s and %s; write the import path", name, found.Path(), imported.Imported().Path())
			}
			found = imported.Imported()
		}
	}
	if found != nil {
		name = found.Path()
	}
	listed := p.listed[name]
	switch {
	case name == p.Types.Path():
		return p.Types, nil
	case listed == nil || found == nil && len(listed.GoFiles) == 0:
		return nil, refuse(codeUnknownType, "%q is neither the name of an import of package %s nor an import path that its module provides%s",
			name, p.Types.Name(), doc.Suggest(name, names))
	}
	for dependency := range packages.Postorder([]*packages.Package{listed}) {
		if dependency.PkgPath == p.Types.Path() {
			return nil, refuse(codeUnnameable, "generated code cannot import %s, which imports package %s", name, p.Types.Name())
		}
	}
	pkg, err := p.read(name, listed)
	if err != nil {
		return nil, refuse(codeBrokenType, "importing %s: %v", name, err)
	}
	return pkg, nil
}

func (p *Package) unknownType(pkg *types.Package, name string) error {
	var candidates []string
	for _, candidate := range pkg.Scope().Names() {
		if obj, ok := pkg.Scope().Lookup(candidate).(*types.TypeName); ok && shape.CanSee(obj, p.Types) {
			candidates = append(candidates, candidate)
		}
	}
	hint := doc.Suggest(name, candidates)
	for _, file := range p.listed[pkg.Path()].GoFiles {
		if broken := p.syntaxErrors[file]; hint == "" && broken != "" {
			hint = " (perhaps because of " + broken + ")"
		}
	}
	if pkg != p.Types {
		return refuse(codeUnknownType, "package %s has no exported type %s%s", pkg.Path(), name, hint)
	}
	return refuse(codeUnknownType, "package %s has no type %s%s", pkg.Name(), name, hint)
}

// spell writes a type as the home package would.
func (p *Package) spell(t types.Type) string { return (&shape.Go{Type: t}).Name(p.Types) }
