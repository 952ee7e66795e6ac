package goconv

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Present returns the condition under which a field of owner is written, or nil if it always is.
// When it holds, no embedded pointer on the way to the field is nil.
func (c *Converter) Present(f shape.Field, owner jen.Code) jen.Code {
	var conditions []jen.Code
	for i, step := range f.Path[:len(f.Path)-1] {
		if shape.IsPointer(step) {
			conditions = append(conditions, follow(owner, f.Path[:i+1]).Op("!=").Nil())
		}
	}
	if f.Omits() {
		conditions = append(conditions, kept(f, Select(f, owner))...)
	}
	if conditions == nil {
		return nil
	}
	return join("&&", conditions)
}

func join(operator string, conditions []jen.Code) *jen.Statement {
	code := jen.Add(conditions[0])
	for _, condition := range conditions[1:] {
		code.Op(operator).Add(condition)
	}
	return code
}

// kept returns the conditions under which omitempty and omitzero keep the field x.
func kept(f shape.Field, x jen.Code) []jen.Code {
	t := f.Type.Type
	var hasLength, isStruct, canBeNil bool
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map, *types.Array:
		hasLength = true
	case *types.Struct:
		isStruct = true
	case *types.Pointer, *types.Interface:
		canBeNil = true
	}
	receiver := t
	if !canBeNil {
		receiver = types.NewPointer(t)
	}
	asks := f.OmitZero && shape.HasMethod(receiver, "IsZero", nil, []types.Type{types.Typ[types.Bool]})

	var conditions []jen.Code
	if f.OmitEmpty && hasLength {
		conditions = append(conditions, jen.Len(x).Op(">").Lit(0))
	}
	if canBeNil || f.OmitZero && !asks || f.OmitEmpty && !hasLength && !isStruct {
		conditions = append(conditions, nonZero(t, x, f.Type.Home))
	}
	if asks {
		conditions = append(conditions, jen.Op("!").Add(x).Dot("IsZero").Call())
	}
	return conditions
}

// nonZero returns the condition that x, of type t, is not the zero value.
func nonZero(t types.Type, x jen.Code, home *types.Package) jen.Code {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface, *types.Signature, *types.Chan:
		return jen.Add(x).Op("!=").Nil()
	}
	if types.TypeString(types.Unalias(t), nil) == gofile.Value+".Value" {
		return jen.Add(x).Dot("Exists").Call()
	}
	if isComparable(t) {
		return jen.Op("!").Add(convert("IsZero")).Call(x)
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		fields := slices.Collect(s.Fields())
		if !slices.ContainsFunc(fields, func(f *types.Var) bool { return f.Name() == "_" || !shape.CanSee(f, home) }) {
			conditions := make([]jen.Code, len(fields))
			for i, field := range fields {
				conditions[i] = nonZero(field.Type(), jen.Add(x).Dot(field.Name()), home)
			}
			return jen.Parens(join("||", conditions))
		}
	}
	return jen.Op("!").Add(convert("IsOpaqueZero")).Call(jen.Op("&").Add(x))
}

// isComparable is types.Comparable, but does not give a type that failed to load the benefit of the doubt.
func isComparable(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !isComparable(f.Type()) })
	case *types.Array:
		return isComparable(t.Elem())
	}
	return t.Underlying() != types.Typ[types.Invalid] && types.Comparable(t)
}
