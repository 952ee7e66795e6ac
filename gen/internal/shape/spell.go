package shape

import (
	"go/types"
	"slices"
	"strings"
)

// CanSpell reports whether code generated into the package home can write the type t.
func CanSpell(t types.Type, home *types.Package) bool {
	can := func(t types.Type) bool { return CanSpell(t, home) }
	all := func(tuple *types.Tuple) bool {
		return !slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool { return !can(v.Type()) })
	}
	named := func(obj *types.TypeName, arguments *types.TypeList) bool {
		return CanSee(obj, home) && (obj.Pkg() == nil || canImport(obj.Pkg(), home)) &&
			!slices.ContainsFunc(slices.Collect(arguments.Types()), func(t types.Type) bool { return !can(t) })
	}
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid && t.Kind() != types.UnsafePointer
	case *types.Named:
		return named(t.Obj(), t.TypeArgs())
	case *types.Alias:
		if !CanSee(t.Obj(), home) {
			return can(t.Rhs())
		}
		return named(t.Obj(), t.TypeArgs())
	case *types.Map:
		return can(t.Key()) && can(t.Elem())
	case interface{ Elem() types.Type }:
		return can(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool {
			return !CanSee(field, home) || !can(field.Type())
		})
	case *types.Signature:
		return all(t.Params()) && all(t.Results())
	case *types.Interface:
		return t.Empty()
	}
	return false
}

// CanSee reports whether the package home may use the name of a type or field.
func CanSee(obj types.Object, home *types.Package) bool {
	return obj.Exported() || obj.Pkg() == nil || obj.Pkg() == home
}

// canImport reports whether the package home may import pkg, or is it.
func canImport(pkg, home *types.Package) bool {
	if pkg == home {
		return true
	}
	path := "/" + pkg.Path() + "/"
	i := strings.LastIndex(path, "/internal/")
	return pkg.Name() != "main" && (i < 0 || i > 0 && strings.HasPrefix("/"+home.Path()+"/", path[:i+1]))
}
