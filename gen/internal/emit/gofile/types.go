package gofile

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/names"
)

// ValueType names value.Value.
func ValueType() *jen.Statement { return jen.Qual(Value, "Value") }

// ContextType names context.Context.
func ContextType() *jen.Statement { return jen.Qual("context", "Context") }

// Type spells a Go type of the application.
func (f *File) Type(t types.Type) *jen.Statement {
	switch t := t.(type) {
	case *types.Named:
		return f.namedType(t.Obj(), t.TypeArgs())
	case *types.Alias:
		if obj := t.Obj(); obj.Pkg() != nil && !obj.Exported() && obj.Pkg().Path() != f.options.PackagePath {
			return f.Type(t.Rhs())
		}
		return f.namedType(t.Obj(), t.TypeArgs())
	case *types.Pointer:
		return jen.Op("*").Add(f.Type(t.Elem()))
	case *types.Slice:
		return jen.Index().Add(f.Type(t.Elem()))
	case *types.Array:
		return jen.Index(jen.Lit(int(t.Len()))).Add(f.Type(t.Elem()))
	case *types.Map:
		return jen.Map(f.Type(t.Key())).Add(f.Type(t.Elem()))
	case *types.Struct:
		return f.structType(t)
	case *types.Chan:
		return f.chanType(t)
	case *types.Signature:
		return jen.Func().Add(f.tuple(t.Params(), t.Variadic()), f.tuple(t.Results(), false))
	case *types.Interface: // only the empty one can be bound
		return jen.Any()
	default:
		return jen.Id(t.String())
	}
}

func (f *File) namedType(obj *types.TypeName, arguments *types.TypeList) *jen.Statement {
	spell := func() *jen.Statement {
		code := jen.Id(obj.Name())
		if pkg := obj.Pkg(); pkg != nil && pkg.Path() != f.options.PackagePath {
			code = jen.Qual(pkg.Path(), obj.Name())
			if isApplication(pkg.Path()) {
				f.imported[pkg.Path()] = pkg.Name()
			}
		}
		return code.TypesFunc(func(g *jen.Group) {
			for argument := range arguments.Types() {
				g.Add(f.Type(argument))
			}
		})
	}
	if obj.Pkg() == nil || obj.Pkg().Path() != f.options.PackagePath {
		return spell()
	}
	if !f.clashes.locals[obj.Name()] {
		f.ownTypes = append(f.ownTypes, obj.Name())
		return spell()
	}
	key := fmt.Sprint("type ", obj.Name(), slices.Collect(arguments.Types()))
	return jen.Id(f.Hoist(key, names.Part(obj.Name())+"Type", func(name string) jen.Code {
		return Comment("%s reaches %s where a variable hides that name.", name, obj.Name()).Line().
			Type().Id(name).Op("=").Add(spell())
	}))
}

// isApplication tells the packages whose names emitters cannot keep clear of.
func isApplication(path string) bool {
	return path != "time" && path != "context" && !strings.HasPrefix(path, Runtime)
}

func (f *File) structType(t *types.Struct) *jen.Statement {
	return jen.StructFunc(func(g *jen.Group) {
		for i := range t.NumFields() {
			field, line := t.Field(i), g.Null()
			if !field.Embedded() {
				line.Id(field.Name())
			}
			line.Add(f.Type(field.Type()))
			switch tag := t.Tag(i); {
			case tag == "":
			case strconv.CanBackquote(tag):
				line.Id("`" + tag + "`")
			default:
				line.Lit(tag)
			}
		}
	})
}

func (f *File) chanType(t *types.Chan) *jen.Statement {
	keyword := map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()]
	if _, nested := t.Elem().(*types.Chan); nested {
		return jen.Id(keyword).Parens(f.Type(t.Elem()))
	}
	return jen.Id(keyword).Add(f.Type(t.Elem()))
}

func (f *File) tuple(t *types.Tuple, variadic bool) *jen.Statement {
	return jen.ParamsFunc(func(g *jen.Group) {
		for i := range t.Len() {
			if slice, ok := t.At(i).Type().(*types.Slice); ok && variadic && i == t.Len()-1 {
				g.Op("...").Add(f.Type(slice.Elem()))
			} else {
				g.Add(f.Type(t.At(i).Type()))
			}
		}
	})
}
