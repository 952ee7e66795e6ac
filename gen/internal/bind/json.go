package bind

import "github.com/jarengen/jarengen/gen/internal/shape"

// forms gives what each kind is written as when it is not nil. The rest may be anything.
var forms = map[shape.GoKind]shape.Form{
	shape.GoBool: shape.Bool, shape.GoInt: shape.Number, shape.GoUint: shape.Number,
	shape.GoFloat32: shape.Number, shape.GoFloat64: shape.Number, shape.GoNumber: shape.Number,
	shape.GoString: shape.String, shape.GoBytes: shape.String,
	shape.GoSlice: shape.Array, shape.GoArray: shape.Array, shape.GoStruct: shape.Object, shape.GoMap: shape.Object,
}

// jsonOf sets the JSON type of g and of all its parts.
func jsonOf(g *shape.Go) *shape.Type {
	if g.JSON != nil {
		return g.JSON
	}
	if g.Kind == shape.GoPointer {
		if target := jsonOf(g.Elem); g.JSON == nil { // a recursive target has come here already
			g.JSON = nullable(target, g)
		}
		return g.JSON
	}
	t := &shape.Type{Form: forms[g.Kind], Go: g}
	if g.Marshal == shape.TextMethod {
		t.Form = shape.String
	}
	g.JSON = t
	if g.Kind == shape.GoSlice || g.Kind == shape.GoMap || g.Kind == shape.GoBytes {
		g.JSON = nullable(t, g)
	}
	if g.Elem != nil {
		t.Elem = jsonOf(g.Elem)
	}
	for _, field := range g.Fields {
		t.Members = append(t.Members, shape.Member{Name: field.Name, Type: memberType(field), Optional: field.Optional()})
	}
	return g.JSON
}

func memberType(field shape.Field) *shape.Type {
	t := jsonOf(field.Type)
	switch {
	case !field.Quoted:
		return t
	case field.Type.Kind == shape.GoPointer:
		return nullable(shape.StringType, nil)
	}
	return shape.StringType
}

// nullable returns the JSON type of g, which is that of t or null.
func nullable(t *shape.Type, g *shape.Go) *shape.Type {
	switch t.Form {
	case shape.Any:
		return &shape.Type{Form: shape.Any, Go: g}
	case shape.Union:
		return &shape.Type{Form: shape.Union, Options: t.Options, Go: g}
	}
	return &shape.Type{Form: shape.Union, Options: []*shape.Type{t, shape.NullType}, Go: g}
}
