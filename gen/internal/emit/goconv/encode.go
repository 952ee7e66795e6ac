package goconv

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Encode converts x, an addressable expression of type t.
// The code gives a value.Value, and also an error if canFail.
func (c *Converter) Encode(t *shape.Go, x jen.Code) (code jen.Code, canFail bool) {
	return c.encodeAlone(subject{Go: t}, variable(x))
}

// EncodePointer is like [Converter.Encode] for what p, which is not nil, points at.
func (c *Converter) EncodePointer(t *shape.Go, p jen.Code) (code jen.Code, canFail bool) {
	return c.encodeAlone(subject{Go: t}, pointee(p))
}

// EncodeField is like [Converter.Encode] for a field that is [Converter.Present] in owner.
// It heeds the `,string` option.
func (c *Converter) EncodeField(f shape.Field, owner jen.Code) (code jen.Code, canFail bool) {
	return c.encodeAlone(subjectOf(f), variable(Select(f, owner)))
}

// CanFail reports whether some value of t cannot be encoded.
func (c *Converter) CanFail(t *shape.Go) bool {
	fails := func(t *shape.Go) bool {
		return t.Marshal != shape.NoMethod || t.Kind == shape.GoNumber || t.Kind == shape.GoInterface ||
			t.Key != nil && t.Key.Marshal != shape.NoMethod || c.reaches(t)[t]
	}
	for part := range c.reaches(t) {
		if fails(part) {
			return true
		}
	}
	return fails(t)
}

// EncodeUpdate is like [Converter.Encode] for an x that is likely a changed copy of earlier,
// a value.Value, with which the result then shares what has not changed.
func (c *Converter) EncodeUpdate(t *shape.Go, x, earlier jen.Code) (code jen.Code, canFail bool) {
	return c.encodeAlone(subject{Go: t}, variable(x), earlier)
}

// encodeAlone converts where no convert.Encoder is at hand. It takes at most one earlier value.
func (c *Converter) encodeAlone(s subject, x operand, earlier ...jen.Code) (jen.Code, bool) {
	c.Assert(s.Go)
	if _, scalar := scalars[s.Kind]; scalar {
		return c.encode(s, x), false
	}
	canFail := c.CanFail(s.Go)
	verb, about, earlierParameter, follow := "From", "", jen.Null(), jen.Null()
	if len(earlier) > 0 {
		verb, about = "Updated", ", sharing with earlier what has not changed"
		earlierParameter, follow = jen.Id("earlier").Add(gofile.ValueType()), encoder("Follow").Call(jen.Id("earlier"))
	}
	return c.hoist(verb, s, func(name string) jen.Code {
		parameter, x := c.parameter(s)
		results, result := []jen.Code{gofile.ValueType()}, c.encode(s, x)
		if canFail {
			results, result = append(results, jen.Error()), encoder("Result").Call(label(s.Go), result)
		}
		options := jen.Dict{}
		if c.sorted {
			options[jen.Id("Sorted")] = jen.True()
		}
		return gofile.Comment("%s returns x as JSON%s.", name, about).Line().
			Func().Id(name).Params(parameter, earlierParameter).Params(results...).Block(
			jen.Id("e").Op(":=").Op("&").Add(convert("Encoder")).Values(options),
			follow,
			jen.Return(result),
		)
	}).Call(argument(s, x), jen.List(earlier...)), canFail
}

func encoder(method string) *jen.Statement { return jen.Id("e").Dot(method) }

// scalars names the functions of package convert for the kinds that need no encoder.
var scalars = map[shape.GoKind]string{
	shape.GoBool: "Bool", shape.GoInt: "Int", shape.GoUint: "Uint", shape.GoFloat32: "Float32",
	shape.GoFloat64: "Float64", shape.GoString: "String", shape.GoBytes: "Bytes",
}

// byAddress tells the types that may be large, or have methods on their pointer.
func byAddress(s subject) bool {
	return s.Kind == shape.GoStruct || s.Kind == shape.GoArray || s.Kind == shape.GoCustom
}

func (c *Converter) parameter(s subject) (jen.Code, operand) {
	if byAddress(s) {
		return jen.Id("x").Op("*").Add(c.file.Type(s.Type)), pointee(jen.Id("x"))
	}
	return jen.Id("x").Add(c.file.Type(s.Type)), variable(jen.Id("x"))
}

func argument(s subject, x operand) jen.Code {
	if byAddress(s) {
		return x.address()
	}
	return x.value()
}

// encode returns the value of x, in a function that has the encoder e.
func (c *Converter) encode(s subject, x operand) *jen.Statement {
	name, scalar := scalars[s.Kind]
	switch {
	case s.Marshal == shape.TextMethod:
		return encoder("Text").Call(jen.Add(x.code).Dot("MarshalText").Call())
	case s.Marshal == shape.JSONMethod:
		return encoder("JSON").Call(jen.Add(x.code).Dot("MarshalJSON").Call())
	case s.Kind == shape.GoString && s.quoted:
		return convert("QuotedString").Call(x.value())
	case scalar && s.quoted:
		return convert("Quoted").Call(convert(name).Call(x.value()))
	case scalar:
		return convert(name).Call(x.value())
	case s.Kind == shape.GoNumber && s.quoted:
		return encoder("QuotedNumber").Call(x.value())
	case s.Kind == shape.GoNumber:
		return encoder("Number").Call(x.value())
	case s.Kind == shape.GoValue:
		return encoder("Value").Call(x.value())
	case s.Kind == shape.GoInterface:
		return encoder("Any").Call(x.value())
	}
	return c.hoist("Encode", s, func(name string) jen.Code {
		parameter, _ := c.parameter(s)
		return jen.Func().Id(name).Params(jen.Id("e").Op("*").Add(convert("Encoder")), parameter).Add(gofile.ValueType()).
			BlockFunc(func(g *jen.Group) { c.encoderBody(g, s) })
	}).Call(jen.Id("e"), argument(s, x))
}

func (c *Converter) encoderBody(g *jen.Group, s subject) {
	if !byAddress(s) {
		g.If(jen.Id("x").Op("==").Nil()).Block(jen.Return(jen.Qual(gofile.Value, "Null").Call()))
	}
	if s.Kind == shape.GoPointer {
		g.Return(c.encode(s.elem(), c.target(s.Go)))
		return
	}
	if c.reaches(s.Go)[s.Go] {
		g.If(jen.Op("!").Add(encoder("Enter")).Call()).Block(jen.Return(encoder("TooDeep").Call()))
		g.Defer().Add(encoder("Leave")).Call()
	}
	switch s.Kind {
	case shape.GoStruct:
		c.encodeStruct(g, s.Go)
	case shape.GoMap:
		c.encodeMap(g, s.Go)
	default:
		c.encodeItems(g, s.Go)
	}
}

// target returns what the pointer x points at.
func (c *Converter) target(pointer *shape.Go) operand {
	if pointer.Type != pointer.Type.Underlying() { // a defined pointer type has no methods
		return variable(jen.Parens(jen.Op("*").Id("x")))
	}
	return pointee(jen.Id("x"))
}

func (c *Converter) shapeOf(t *shape.Go) jen.Code {
	return c.file.Shape(fieldNames(c.Fields(t)))
}

func fieldNames(fields []shape.Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

func (c *Converter) encodeStruct(g *jen.Group, t *shape.Go) {
	x, fields := jen.Id("x"), c.Fields(t)
	member := func(f shape.Field) jen.Code { return c.encode(subjectOf(f), variable(Select(f, x))) }
	if !slices.ContainsFunc(fields, shape.Field.Optional) {
		g.Return(encoder("Object").CustomFunc(multilineCall, func(g *jen.Group) {
			g.Add(c.shapeOf(t))
			for _, field := range fields {
				g.Add(member(field))
			}
		}))
		return
	}
	g.Var().Id("members").Index(jen.Lit(len(fields))).Add(gofile.ValueType())
	for i, field := range fields {
		assign := jen.Id("members").Index(jen.Lit(i)).Op("=").Add(member(field))
		if present := c.Present(field, x); present != nil {
			assign = jen.If(present).Block(assign)
		}
		g.Add(assign)
	}
	g.Return(encoder("Object").Call(c.shapeOf(t), jen.Id("members").Index(jen.Op(":")).Op("...")))
}

var multilineCall = jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}

func (c *Converter) encodeItems(g *jen.Group, t *shape.Go) {
	row := t.Elem
	if row.Kind == shape.GoPointer {
		row = row.Elem
	}
	if row.Kind == shape.GoStruct {
		g.Add(encoder("Reserve")).Call(jen.Len(jen.Id("x")), c.shapeOf(row))
	}
	g.Id("items").Op(":=").Qual(gofile.Value, "NewArrayBuilder").Call(jen.Len(jen.Id("x")))
	g.For(jen.Id("i").Op(":=").Range().Id("x")).Block(
		jen.Id("items").Dot("Add").Call(c.encode(subject{Go: t.Elem}, variable(jen.Id("x").Index(jen.Id("i"))))),
	)
	g.Return(encoder("Array").Call(jen.Op("&").Id("items")))
}

func (c *Converter) encodeMap(g *jen.Group, t *shape.Go) {
	name := encoder("Key").Call(jen.Id("key").Dot("MarshalText").Call())
	switch t.Key.Kind {
	case shape.GoString:
		name = jen.String().Call(jen.Id("key"))
	case shape.GoInt, shape.GoUint:
		name = convert(scalars[t.Key.Kind] + "Key").Call(jen.Id("key"))
	}
	member := jen.Qual(gofile.Value, "Member")
	g.Id("members").Op(":=").Make(jen.Index().Add(member), jen.Lit(0), jen.Len(jen.Id("x")))
	g.For(jen.List(jen.Id("key"), jen.Id("item")).Op(":=").Range().Id("x")).Block(
		jen.Id("members").Op("=").Append(jen.Id("members"), jen.Add(member).Values(
			jen.Id("Name").Op(":").Add(name),
			jen.Id("Value").Op(":").Add(c.encode(subject{Go: t.Elem}, variable(jen.Id("item")))),
		)),
	)
	g.Return(encoder("Map").Call(jen.Id("members")))
}
