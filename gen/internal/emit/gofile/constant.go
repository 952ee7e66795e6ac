package gofile

import (
	"fmt"
	"math"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/runtime/value"
)

// Constant returns an expression for v. An array or object is built once, when the program starts.
func (f *File) Constant(v value.Value) *jen.Statement {
	if v.Kind() < value.KindArray {
		return f.literal(v)
	}
	return jen.Id(f.Hoist("constant "+v.String(), "Constant", func(name string) jen.Code {
		return jen.Var().Id(name).Op("=").Add(f.literal(v))
	}))
}

func (f *File) literal(v value.Value) *jen.Statement {
	switch v.Kind() {
	case value.KindNull:
		return jen.Qual(Value, "Null").Call()
	case value.KindBool:
		b, _ := v.Bool()
		return jen.Qual(Value, "Bool").Call(jen.Lit(b))
	case value.KindString:
		s, _ := v.Text()
		return jen.Qual(Value, "String").Call(jen.Lit(s))
	case value.KindNumber:
		return numberLiteral(v)
	case value.KindArray:
		return jen.Qual(Value, "Array").Add(f.childLiterals(v))
	case value.KindObject:
		members := make([]string, v.Len())
		for i := range members {
			members[i] = v.Name(i)
		}
		return f.Shape(members).Dot("Of").Add(f.childLiterals(v))
	default:
		return ValueType().Values()
	}
}

func (f *File) childLiterals(v value.Value) *jen.Statement {
	const maxLine = 60
	const maxDepth = 32 // formatting an expression takes the cube of its depth
	return jen.CustomFunc(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: v.Size() > maxLine}, func(g *jen.Group) {
		for i := range v.Len() {
			if child := v.Child(i); child.Depth() > 0 && child.Depth()%maxDepth == 0 {
				g.Add(f.Constant(child))
			} else {
				g.Add(f.literal(child))
			}
		}
	})
}

func numberLiteral(v value.Value) *jen.Statement {
	n, _ := v.Float()
	if math.Abs(n) >= 1<<53 {
		if i, ok := v.Int(); ok && value.Int(i).String() == v.String() {
			return jen.Qual(Value, "Int").Call(jen.Id(v.String()))
		}
		if u, ok := v.Uint(); ok && value.Uint(u).String() == v.String() {
			return jen.Qual(Value, "Uint").Call(jen.Id(v.String()))
		}
	}
	return jen.Qual(Value, "Float").Call(Float(n))
}

// Float returns an expression for n: an untyped constant, unless Go has none for it.
func Float(n float64) *jen.Statement {
	switch {
	case math.IsNaN(n):
		return jen.Qual("math", "NaN").Call()
	case math.IsInf(n, 0):
		return jen.Qual("math", "Inf").Call(jen.Lit(int(math.Copysign(1, n))))
	case n == 0 && math.Signbit(n):
		return jen.Qual("math", "Copysign").Call(jen.Lit(0), jen.Lit(-1))
	}
	return jen.Id(value.Float(n).String())
}

// Shape returns the *value.Shape of objects with these distinct members.
func (f *File) Shape(members []string) *jen.Statement {
	const maxNamed = 3
	parts := []string{"Shape"}
	for _, member := range members[:min(len(members), maxNamed)] {
		parts = append(parts, names.Part(member))
	}
	return jen.Id(f.Hoist(fmt.Sprintf("shape %q", members), strings.Join(parts, ""), func(name string) jen.Code {
		return jen.Var().Id(name).Op("=").Qual(Value, "NewShape").CallFunc(func(g *jen.Group) {
			for _, member := range members {
				g.Lit(member)
			}
		})
	}))
}
