package shape

import (
	"go/types"
	"slices"
)

// Omits reports whether a tag leaves the field out when it is empty or zero.
// Unlike in encoding/json, a number, string or boolean is always written.
func (f Field) Omits() bool {
	switch {
	case f.Type.Kind <= GoString || f.Type.Kind == GoNumber:
		return false
	case f.OmitZero:
		return true
	}
	_, isStruct := f.Type.Type.Underlying().(*types.Struct)
	array, isArray := f.Type.Type.Underlying().(*types.Array)
	return f.OmitEmpty && !isStruct && (!isArray || array.Len() == 0)
}

// Optional reports whether some value of the struct is written without the field.
func (f Field) Optional() bool {
	return f.Omits() || slices.ContainsFunc(f.Path[:len(f.Path)-1], IsPointer)
}

// IsPointer reports whether a field is a pointer.
func IsPointer(field *types.Var) bool {
	_, ok := field.Type().Underlying().(*types.Pointer)
	return ok
}

// Parts returns the types directly inside g, but for a map's key.
func (g *Go) Parts() []*Go {
	if g.Elem != nil {
		return []*Go{g.Elem}
	}
	parts := make([]*Go, len(g.Fields))
	for i, field := range g.Fields {
		parts[i] = field.Type
	}
	return parts
}

// HasMethod reports whether t's method set has the method, with exactly these parameters and results.
func HasMethod(t types.Type, name string, params, results []types.Type) bool {
	selection := types.NewMethodSet(t).Lookup(nil, name)
	if selection == nil {
		return false
	}
	same := func(tuple *types.Tuple, want []types.Type) bool {
		return slices.EqualFunc(slices.Collect(tuple.Variables()), want, func(v *types.Var, t types.Type) bool {
			return types.Identical(v.Type(), t)
		})
	}
	signature := selection.Obj().(*types.Func).Signature()
	return !signature.Variadic() && same(signature.Params(), params) && same(signature.Results(), results)
}
