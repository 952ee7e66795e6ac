// Package goconv writes the conversions between an application's Go types and value.Value.
package goconv

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Converter adds conversions to one file, each once and only when it is asked for.
type Converter struct {
	file   *gofile.File
	sorted bool
}

// New returns a converter for file. If sorted, encoders write members in RFC 8785 order.
func New(file *gofile.File, sorted bool) *Converter { return &Converter{file, sorted} }

// Encode converts x, an addressable expression of type t.
// The code gives a value.Value, and also an error if canFail.
func (c *Converter) Encode(t *shape.Go, x jen.Code) (code jen.Code, canFail bool) { return jen.Null(), false }

// Decode returns an error expression that replaces what target, a pointer to t, points at by v.
func (c *Converter) Decode(t *shape.Go, v, target jen.Code) jen.Code { return jen.Null() }

// Conforms returns a func(value.Value) error that checks stored JSON against the Go types
// inside t, or nil if it holds none.
func (c *Converter) Conforms(t *shape.Type) jen.Code { return nil }

// Present returns the condition under which a field of owner is written, or nil if it always is.
// When it holds, no embedded pointer on the way to the field is nil.
func (c *Converter) Present(f shape.Field, owner jen.Code) jen.Code { return nil }

// Select returns the field of owner, which is a struct or a pointer to one.
func Select(f shape.Field, owner jen.Code) *jen.Statement { return jen.Add(owner) }

// Assert makes the file fail to build once the definition of t, or of a type inside it, changes.
// Encode and Decode do so by themselves; code that only reads fields in place has to ask.
func (c *Converter) Assert(t *shape.Go) {}
