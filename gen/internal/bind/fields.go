package bind

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/jarengen/jarengen/gen/internal/shape"
)

// candidate is a field that JSON carries unless another of its name hides it.
type candidate struct {
	name    string
	tagged  bool
	twice   bool // its struct is embedded twice at one depth, so it conflicts with itself
	options []string
	path    []*types.Var
	indexes []int
}

func (c candidate) field() *types.Var { return c.path[len(c.path)-1] }

func (c candidate) place(at place) place {
	at = at.then("." + c.field().Name())
	at.pos = c.field().Pos()
	return at
}

// fields applies the rules of encoding/json to the struct type t.
func (d *describer) fields(t types.Type, at place) ([]shape.Field, error) {
	candidates, err := d.candidates(t, at)
	if err != nil {
		return nil, err
	}
	var fields []shape.Field
	for _, c := range visible(candidates) {
		described, err := d.visit(c.field().Type(), c.place(at))
		if err != nil {
			return nil, err
		}
		path, ok := d.selectors(t, c.path)
		if !ok {
			return nil, refuse(codeUnnameable, "generated code in package %s cannot reach %s, which is behind a private embedded field",
				d.Types.Name(), c.place(at).path)
		}
		fields = append(fields, shape.Field{
			Name: c.name, Path: path, Type: described,
			OmitEmpty: slices.Contains(c.options, "omitempty"),
			OmitZero:  slices.Contains(c.options, "omitzero"),
			Quoted:    slices.Contains(c.options, "string") && canQuote(c.field().Type()),
		})
	}
	return fields, nil
}

// candidates lists the fields of t and of the structs that it embeds, shallowest first.
func (d *describer) candidates(t types.Type, at place) ([]candidate, error) {
	type embedding struct {
		candidate
		t types.Type
	}
	var found []candidate
	structs := []embedding{{t: t}}
	for next := 0; next < len(structs); next++ {
		outer := structs[next]
		s := outer.t.Underlying().(*types.Struct)
		for i := range s.NumFields() {
			field := s.Field(i)
			c, carried := parseTag(field, s.Tag(i))
			c.path, c.indexes = append(slices.Clip(outer.path), field), append(slices.Clip(outer.indexes), i)
			inner := indirect(field.Type())
			if place := c.place(at); carried && field.Embedded() {
				if err := d.compiles(inner, &place); err != nil {
					return nil, err
				}
			}
			_, isStruct := inner.Underlying().(*types.Struct)
			embedsStruct := field.Embedded() && isStruct
			earlier := slices.IndexFunc(structs, func(e embedding) bool { return embedsStruct && types.Identical(e.t, inner) })
			switch {
			case !carried, !field.Exported() && !embedsStruct:
			case !embedsStruct || c.tagged:
				c.twice = outer.twice
				found = append(found, c)
			case earlier < 0:
				structs = append(structs, embedding{c, inner})
			case len(structs[earlier].path) == len(c.path):
				structs[earlier].twice = true
			}
		}
	}
	return found, nil
}

func indirect(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func parseTag(field *types.Var, tag string) (c candidate, carried bool) {
	text := reflect.StructTag(tag).Get("json")
	parts := strings.Split(text, ",")
	c = candidate{name: field.Name(), options: parts[1:]}
	isIllegal := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	}
	if parts[0] != "" && !strings.ContainsFunc(parts[0], isIllegal) {
		c.name, c.tagged = parts[0], true
	}
	return c, text != "-"
}

// visible keeps, of each name, the field that alone is the shallowest, or alone among those is tagged.
// It returns them in the order of their declarations.
func visible(candidates []candidate) []candidate {
	rivals := map[string][]candidate{}
	for _, c := range candidates {
		if others := rivals[c.name]; others == nil || len(others[0].path) == len(c.path) {
			rivals[c.name] = append(others, c)
		}
	}
	var kept []candidate
	for _, group := range rivals {
		if slices.ContainsFunc(group, func(c candidate) bool { return c.tagged }) {
			group = slices.DeleteFunc(group, func(c candidate) bool { return !c.tagged })
		}
		if len(group) == 1 && !group[0].twice {
			kept = append(kept, group[0])
		}
	}
	slices.SortFunc(kept, func(a, b candidate) int { return slices.Compare(a.indexes, b.indexes) })
	return kept
}

// selectors returns the steps that generated code writes to follow path from t.
// It leaves another package's private embedded structs to Go's promotion.
func (d *describer) selectors(t types.Type, path []*types.Var) (steps []*types.Var, ok bool) {
	skipped := 0
	for i, field := range path {
		last := i == len(path)-1
		// Decoding allocates an embedded pointer, which takes the names of both the field and its type.
		if !last && shape.IsPointer(field) && (!shape.CanSee(field, d.Types) || !shape.CanSpell(field.Type(), d.Types)) {
			return nil, false
		}
		if !last && !shape.CanSee(field, d.Types) {
			skipped++
			continue
		}
		if found, index, _ := types.LookupFieldOrMethod(t, true, d.Types, field.Name()); found != field || len(index) != skipped+1 {
			return nil, false
		}
		steps, t, skipped = append(steps, field), field.Type(), 0
	}
	return steps, true
}

// canQuote reports whether the `,string` option has an effect on a field of this type.
func canQuote(t types.Type) bool {
	t = indirect(t)
	_, isBasic := t.Underlying().(*types.Basic)
	return isBasic && marshalMethod(types.NewPointer(t)) == shape.NoMethod
}
