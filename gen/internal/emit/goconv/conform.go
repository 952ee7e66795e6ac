package goconv

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Conforms returns a func(value.Value) error that checks stored JSON against the Go types
// inside t, or nil if it holds none. An absent value passes.
func (c *Converter) Conforms(t *shape.Type) jen.Code {
	if !c.holdsGo(t) {
		return nil
	}
	if t.Go != nil {
		return c.hoist("Conforms", subject{Go: t.Go}, func(name string) jen.Code {
			return jen.Var().Id(name).Op("=").Add(convert("Conforms")).Call(label(t.Go), c.decodes(t.Go))
		})
	}
	check := c.check(t)
	return jen.Id(c.file.Hoist(fmt.Sprintf("Conforms %p %p", c, t), "Conforms", func(name string) jen.Code {
		return jen.Var().Id(name).Op("=").Add(convert("Conforms")).Call(jen.Lit("$"), check)
	}))
}

// holdsGo reports whether t has a part whose Go type refuses some JSON.
func (c *Converter) holdsGo(t *shape.Type) bool {
	if t == nil {
		return false
	}
	if t.Go != nil {
		return t.Go.Kind != shape.GoValue && t.Go.Kind != shape.GoRaw && t.Go.Kind != shape.GoInterface
	}
	if _, known := c.holds[t]; !known {
		c.holds[t] = false
		c.holds[t] = c.holdsGo(t.Elem) || slices.ContainsFunc(t.Options, c.holdsGo) ||
			slices.ContainsFunc(t.Members, func(m shape.Member) bool { return c.holdsGo(m.Type) })
	}
	return c.holds[t]
}

func (c *Converter) decodes(t *shape.Go) jen.Code {
	c.Assert(t)
	decodes := convert("Decodes")
	if readyDecoder(subject{Go: t}) != "" { // a generic function does not tell the type
		decodes.Types(c.file.Type(t.Type))
	}
	return decodes.Call(c.decoder(subject{Go: t}))
}

// check returns the convert.Check of a type that holds a Go type.
func (c *Converter) check(t *shape.Type) jen.Code {
	if t.Go != nil {
		return convert("As").Call(label(t.Go), c.decodes(t.Go))
	}
	return jen.Id(c.file.Hoist(fmt.Sprintf("Check %p %p", c, t), "Check", func(name string) jen.Code {
		if t.Form == shape.Union {
			return jen.Var().Id(name).Op("=").Add(c.checkUnion(t))
		}
		return jen.Var().Id(name).Op("=").Add(c.checkContainer(t))
	}))
}

func (c *Converter) checkUnion(t *shape.Type) jen.Code {
	var bound, plain []jen.Code
	for _, option := range t.Options {
		if c.holdsGo(option) {
			bound = append(bound, c.check(option))
		} else {
			plain = append(plain, outline(option))
		}
	}
	return convert("OneOf").Custom(multilineCall, append(bound, plain...)...)
}

func (c *Converter) checkContainer(t *shape.Type) jen.Code {
	checks := []jen.Code{kindOf(t)}
	for _, member := range t.Members {
		if !c.holdsGo(member.Type) {
			continue
		}
		check := c.check(member.Type)
		if member.Optional {
			check = convert("Optional").Call(check)
		}
		checks = append(checks, convert("Member").Call(jen.Lit(member.Name), check))
	}
	if c.holdsGo(t.Elem) {
		checks = append(checks, convert("Children").Call(c.check(t.Elem), jen.List(literals(t.MemberNames())...)))
	}
	return convert("Is").Custom(multilineCall, checks...)
}

// outline returns a check that tells a union's option without Go types from the other options.
func outline(t *shape.Type) jen.Code {
	if t.Form == shape.Any {
		return convert("Exists")
	}
	checks := []jen.Code{kindOf(t)}
	for _, member := range t.Members {
		if !member.Optional {
			checks = append(checks, convert("Member").Call(jen.Lit(member.Name), convert("Exists")))
		}
	}
	if t.Form == shape.Object && t.Elem == nil {
		checks = append(checks, convert("Children").Call(convert("None"), jen.List(literals(t.MemberNames())...)))
	}
	return convert("Is").Call(checks...)
}

var kindNames = map[shape.Form]string{
	shape.Null: "KindNull", shape.Bool: "KindBool", shape.Number: "KindNumber",
	shape.String: "KindString", shape.Array: "KindArray", shape.Object: "KindObject",
}

func kindOf(t *shape.Type) jen.Code { return jen.Qual(gofile.Value, kindNames[t.Form]) }
