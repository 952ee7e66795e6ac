package goconv

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Decode returns an error expression that replaces what target, a pointer to t, points at by v.
// The error is a fault.TypeMismatch. An absent v is an error for every type.
func (c *Converter) Decode(t *shape.Go, v, target jen.Code) jen.Code {
	c.Assert(t)
	return convert("Mismatch").Call(label(t), c.decoder(subject{Go: t}).Call(v, target))
}

// readyDecoder returns the function of package convert that decodes s by itself, or "".
func readyDecoder(s subject) string {
	switch {
	case s.Kind == shape.GoNumber && s.quoted:
		return "ToQuotedNumber"
	case s.quoted:
		return ""
	case s.Unmarshal == shape.TextMethod:
		return "ToText"
	case s.Unmarshal == shape.JSONMethod:
		return "ToJSON"
	case s.Kind == shape.GoCustom:
		return "ToReflected"
	case s.Kind == shape.GoNumber:
		return "ToNumber"
	case s.Kind == shape.GoValue:
		return "ToValue"
	case s.Kind == shape.GoInterface:
		return "ToAny"
	case scalars[s.Kind] != "":
		return "To" + scalars[s.Kind]
	}
	return ""
}

// decoder returns a convert.Decoder for s.
func (c *Converter) decoder(s subject) *jen.Statement {
	if name := readyDecoder(s); name != "" {
		return convert(name)
	}
	return c.hoist("Decode", s, func(name string) jen.Code {
		return jen.Func().Id(name).Params(jen.Id("v").Add(gofile.ValueType()), jen.Id("x").Op("*").Add(c.file.Type(s.Type))).Error().
			BlockFunc(func(g *jen.Group) {
				if s.Kind == shape.GoStruct {
					c.decodeStruct(g, s.Go)
				} else {
					g.Return(c.decode(s, jen.Id("v"), pointee(jen.Id("x"))))
				}
			})
	})
}

// decode returns the error of decoding v into x.
func (c *Converter) decode(s subject, v jen.Code, x operand) jen.Code {
	switch {
	case s.Kind == shape.GoStruct, readyDecoder(s) != "":
		return c.decoder(s).Call(v, x.address())
	case s.Kind == shape.GoPointer:
		return convert("ToPointer").Call(v, x.address(), c.decoder(s.elem()))
	case s.Kind == shape.GoSlice:
		return convert("ToSlice").Call(v, x.address(), c.decoder(s.elem()))
	case s.Kind == shape.GoArray:
		return convert("ToArray").Call(v, jen.Add(x.code).Index(jen.Op(":")), c.decoder(s.elem()))
	case s.Kind == shape.GoMap:
		return convert("ToMap").Call(v, x.address(), c.keyDecoder(s.Key), c.decoder(s.elem()))
	}
	return convert("ToQuoted").Call(v, x.address(), c.decoder(subject{Go: s.Go}))
}

func (c *Converter) keyDecoder(key *shape.Go) jen.Code {
	if key.Kind == shape.GoInt || key.Kind == shape.GoUint {
		return convert("To" + scalars[key.Kind] + "Key")
	}
	return c.decoder(subject{Go: key})
}

func reader(method string) *jen.Statement { return jen.Id("r").Dot(method) }

func (c *Converter) decodeStruct(g *jen.Group, t *shape.Go) {
	g.Op("*").Id("x").Op("=").Add(c.file.Type(t.Type)).Values()
	fields := c.Fields(t)
	names := fieldNames(fields)
	scratch := jen.Make(jen.Index().Add(gofile.ValueType()), jen.Lit(0), jen.Lit(len(names)))
	g.Id("r").Op(":=").Add(convert("Read")).Call(jen.Id("v"), c.file.Shape(names))
	if len(names) > 0 {
		g.Id("row").Op(":=").Add(c.file.Shape(names)).Dot("Row").Call(jen.Id("v"), scratch)
	}
	c.decodeFields(g, fields, 0, func(f shape.Field) jen.Code { return jen.Lit(slices.Index(names, f.Name)) })
	g.Return(reader("Err").Call())
}

// decodeFields decodes fields whose first steps, up to depth, are known not to be nil.
// An embedded pointer stays nil unless the object has one of its members.
func (c *Converter) decodeFields(g *jen.Group, fields []shape.Field, depth int, position func(shape.Field) jen.Code) {
	for len(fields) > 0 {
		field := fields[0]
		i := slices.IndexFunc(field.Path[depth:len(field.Path)-1], shape.IsPointer)
		if i < 0 {
			g.Add(c.decodeField(field, position(field)))
			fields = fields[1:]
			continue
		}
		pointer := field.Path[:depth+i+1]
		var behind, others []shape.Field
		var positions []jen.Code
		for _, f := range fields {
			if len(f.Path) > len(pointer) && slices.Equal(f.Path[:len(pointer)], pointer) {
				behind, positions = append(behind, f), append(positions, position(f))
			} else {
				others = append(others, f)
			}
		}
		g.If(jen.Id("row").Dot("HasAny").Call(positions...)).BlockFunc(func(g *jen.Group) {
			embedded := pointer[len(pointer)-1].Type().Underlying().(*types.Pointer).Elem()
			g.Add(follow(jen.Id("x"), pointer)).Op("=").New(c.file.Type(embedded))
			c.decodeFields(g, behind, len(pointer), position)
		})
		fields = others
	}
}

func (c *Converter) decodeField(f shape.Field, position jen.Code) jen.Code {
	member, x := jen.Id("row").Dot("At").Call(position), variable(Select(f, jen.Id("x")))
	if f.OmitEmpty || f.OmitZero || f.Type.Kind == shape.GoPointer {
		return jen.If(jen.Id("v").Op(":=").Add(member), jen.Id("v").Dot("Exists").Call()).Block(
			reader("Check").Call(position, c.decode(subjectOf(f), jen.Id("v"), x)),
		)
	}
	return reader("Check").Call(position, c.decode(subjectOf(f), member, x))
}

func literals(texts []string) []jen.Code {
	codes := make([]jen.Code, len(texts))
	for i, text := range texts {
		codes[i] = jen.Lit(text)
	}
	return codes
}
