package goconv

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Assert makes the file fail to build once the definition of t, or of a type inside it, changes.
// Encode and Decode do so by themselves; code that only reads fields in place has to ask.
func (c *Converter) Assert(t *shape.Go) {
	if c.asserted[t] {
		return
	}
	c.asserted[t] = true
	switch t.Kind {
	case shape.GoTime, shape.GoNumber, shape.GoRaw, shape.GoValue:
	case shape.GoCustom:
		c.assertNamed(t.Type, t.Home, false)
	default:
		c.assertNamed(t.Type, t.Home, true)
		c.assertEmbedded(t.Type, t.Home)
	}
	if t.Key != nil {
		c.Assert(t.Key)
	}
	for _, part := range t.Parts() {
		c.Assert(part)
	}
}

// assertEmbedded covers the structs whose fields t promotes.
func (c *Converter) assertEmbedded(t types.Type, home *types.Package) {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return
	}
	for field := range s.Fields() {
		embedded := field.Type()
		if pointer, ok := types.Unalias(embedded).(*types.Pointer); ok {
			embedded = pointer.Elem()
		}
		if field.Embedded() && shape.CanSpell(embedded, home) && c.assertNamed(embedded, home, true) {
			c.assertEmbedded(embedded, home)
		}
	}
}

// assertNamed asserts which methods a defined type lacks and, if asked, its definition.
// It reports whether that is new to the file.
func (c *Converter) assertNamed(t types.Type, home *types.Package, definition bool) (added bool) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || types.IsInterface(t) {
		return false
	}
	key, parameter := "assert "+named.String(), jen.Null()
	var body []jen.Code
	if definition {
		body = c.sameDefinition(t, home)
	}
	c.file.Hoist(key, "Assert"+hint(named), func(string) jen.Code {
		added = true
		if absent := absentMethods(t); absent != nil {
			parameter = jen.Id("x").Op("*").Struct(c.file.Type(t), convert("NoMethods"))
			body = append(body, jen.Id("_").Op("=").Index(jen.Op("...")).Struct().Values(absent...))
		}
		if body == nil {
			return jen.Null()
		}
		return gofile.Comment("An error below means that %s has changed: run go generate.", named.Obj().Name()).Line().
			Func().Id("_").Params(parameter).Block(body...)
	})
	return added
}

// sameDefinition returns statements that build only while t keeps its underlying type.
func (c *Converter) sameDefinition(t types.Type, home *types.Package) []jen.Code {
	underlying := t.Underlying()
	s, isStruct := underlying.(*types.Struct)
	switch {
	case isStruct && shape.CanSpell(s, home): // unlike a conversion, assignment compares tags
		return []jen.Code{jen.Var().Id("_").Add(c.file.Type(s)).Op("=").Add(c.file.Type(t)).Values()}
	case shape.CanSpell(underlying, home):
		return []jen.Code{jen.Id("_").Op("=").Parens(jen.Op("*").Add(c.file.Type(underlying))).Call(jen.New(c.file.Type(t)))}
	case !isStruct:
		return nil
	}
	// A struct that cannot be repeated here, as with another package's private fields, shows only in part.
	var statements []jen.Code
	for field := range s.Fields() {
		if field.Exported() && shape.CanSpell(field.Type(), home) {
			statements = append(statements, jen.Var().Id("_").Op("*").Add(c.file.Type(field.Type())).
				Op("=").Op("&").New(c.file.Type(t)).Dot(field.Name()))
		}
	}
	return statements
}

// absentMethods returns the selectors of convert.NoMethods that t has no field or method for.
func absentMethods(t types.Type) []jen.Code {
	if _, isPointer := t.Underlying().(*types.Pointer); isPointer {
		return nil
	}
	var absent []jen.Code
	for _, name := range []string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText", "IsZero"} {
		if found, _, _ := types.LookupFieldOrMethod(t, true, nil, name); found == nil {
			absent = append(absent, jen.Id("x").Dot(name))
		}
	}
	return absent
}
