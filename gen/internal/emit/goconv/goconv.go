// Package goconv writes the conversions between an application's Go types and value.Value.
package goconv

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

// Converter adds conversions to one file, each once and only when it is asked for.
type Converter struct {
	file     *gofile.File
	sorted   bool
	asserted map[*shape.Go]bool
	inside   map[*shape.Go]map[*shape.Go]bool
	holds    map[*shape.Type]bool
}

// New returns a converter for file. If sorted, encoders write members in RFC 8785 order.
func New(file *gofile.File, sorted bool) *Converter {
	return &Converter{
		file: file, sorted: sorted,
		asserted: map[*shape.Go]bool{}, inside: map[*shape.Go]map[*shape.Go]bool{}, holds: map[*shape.Type]bool{},
	}
}

// Fields returns a struct's fields in the order that they are written.
func (c *Converter) Fields(t *shape.Go) []shape.Field {
	if !c.sorted {
		return t.Fields
	}
	return slices.SortedFunc(slices.Values(t.Fields), func(a, b shape.Field) int { return value.CompareNames(a.Name, b.Name) })
}

// Select returns a field of owner, which is a struct or a pointer to one.
func Select(f shape.Field, owner jen.Code) *jen.Statement { return follow(owner, f.Path) }

func follow(owner jen.Code, path []*types.Var) *jen.Statement {
	code := jen.Add(owner)
	for _, step := range path {
		code.Dot(step.Name())
	}
	return code
}

// subject is a type to convert. With quoted, the `,string` option applies to it.
type subject struct {
	*shape.Go
	quoted bool
}

func subjectOf(f shape.Field) subject { return subject{f.Type, f.Quoted} }

func (s subject) elem() subject { return subject{s.Elem, s.quoted} }

// hoist declares the function that plays a role, such as "Encode", for a subject.
func (c *Converter) hoist(role string, s subject, build func(name string) jen.Code) *jen.Statement {
	if s.quoted {
		role += "Quoted"
	}
	return jen.Id(c.file.Hoist(fmt.Sprintf("%s %p %p", role, c, s.Go), role+hint(s.Type), build))
}

// hint spells a type as part of a function's name.
func hint(t types.Type) string {
	switch t := t.(type) {
	case *types.Pointer:
		return hint(t.Elem()) + "Pointer"
	case *types.Slice:
		return hint(t.Elem()) + "Slice"
	case *types.Array:
		return hint(t.Elem()) + "Array"
	case *types.Map:
		return hint(t.Elem()) + "Map"
	case *types.Struct:
		return "Struct"
	case *types.Named:
		parts := []string{names.Part(t.Obj().Name())}
		for argument := range t.TypeArgs().Types() {
			parts = append(parts, hint(argument))
		}
		return strings.Join(parts, "")
	}
	return names.Part(types.TypeString(t, func(*types.Package) string { return "" }))
}

// label names a type in an error.
func label(t *shape.Go) jen.Code {
	if _, anonymous := t.Type.(*types.Struct); anonymous {
		return jen.Lit("struct")
	}
	if t.Kind == shape.GoPointer {
		return label(t.Elem)
	}
	return jen.Lit(t.Name(t.Home))
}

// operand is a Go variable, given as an addressable expression or as a pointer to it.
type operand struct {
	code    jen.Code
	pointer bool
}

func variable(code jen.Code) operand { return operand{code: code} }

func pointee(code jen.Code) operand { return operand{code, true} }

func (o operand) value() *jen.Statement {
	if o.pointer {
		return jen.Op("*").Add(o.code)
	}
	return jen.Add(o.code)
}

func (o operand) address() *jen.Statement {
	if o.pointer {
		return jen.Add(o.code)
	}
	return jen.Op("&").Add(o.code)
}

func convert(name string) *jen.Statement { return jen.Qual(gofile.Convert, name) }

// reaches returns the types at any depth inside t, which include t if it is recursive.
func (c *Converter) reaches(t *shape.Go) map[*shape.Go]bool {
	if c.inside[t] == nil {
		found := map[*shape.Go]bool{}
		for queue := t.Parts(); len(queue) > 0; queue = queue[1:] {
			if part := queue[0]; !found[part] {
				found[part] = true
				queue = append(queue, part.Parts()...)
			}
		}
		c.inside[t] = found
	}
	return c.inside[t]
}
