// Package typegen makes up Go types and values for property tests. One seed always gives the same source.
package typegen

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Sample is a set of random struct types. For each type T its source declares `var TValues []T`.
// The values include NaN, invalid UTF-8, nil and integers beyond 2^53.
type Sample struct {
	Types []string
	text  string
}

// The options between these marks are on numbers, strings and booleans, where jarengen ignores them.
const ignoredStart, ignoredEnd = "«", "»"

// Source returns the sample as a file of the named package.
func (s Sample) Source(pkg string) string {
	return "package " + pkg + "\n" + strings.NewReplacer(ignoredStart, "", ignoredEnd, "").Replace(s.text)
}

// Oracle is like [Sample.Source], but without omitempty and omitzero on numbers, strings and
// booleans. For a pointer to one of its values, encoding/json writes exactly what the value means.
func (s Sample) Oracle(pkg string) string {
	var text strings.Builder
	for piece := range strings.SplitSeq(s.text, ignoredEnd) {
		kept, _, _ := strings.Cut(piece, ignoredStart)
		text.WriteString(kept)
	}
	// encoding/json cannot allocate an embedded pointer to a private struct.
	return "package " + pkg + "\n" + strings.ReplaceAll(text.String(), private, "Part")
}

// private begins the names of the structs that are not exported.
const private = "part"

//go:embed prelude.txt
var prelude string

// Generate returns a sample with so many types, and so many values of each.
func Generate(seed uint64, types, values int) Sample {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.text.WriteString(prelude)
	var sample Sample
	for i := range types {
		if g.oneIn(2) {
			g.declareStruct(fmt.Sprint(private, i))
		}
		t := g.declareStruct(fmt.Sprintf("T%d", i))
		sample.Types = append(sample.Types, t.name)
		fmt.Fprintf(&g.text, "var %sValues = []%[1]s{\n{},\n", t.name)
		for range values - 1 {
			fmt.Fprintf(&g.text, "%s,\n", t.value(maxValueDepth))
		}
		g.text.WriteString("}\n\n")
	}
	sample.text = g.text.String()
	return sample
}

const (
	maxTypeDepth  = 2
	maxValueDepth = 4
)

type generator struct {
	*rand.Rand
	text    strings.Builder
	structs []goType
	defined int
}

// goType is a type expression with a way to write its values.
type goType struct {
	name   string
	value  func(depth int) string
	scalar bool
	// encoding/json skips a pointer's marshaler inside a map, where jarengen calls it.
	needsAddress bool
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

// The pools are small so that fields conflict.
var (
	fieldNames = []string{"A", "B", "C", "Total", "Items", "ID", "Z", "hidden"}
	jsonNames  = []string{"", "", "a", "b", "A", "B", "total", "items", "z", "-", "x y", "é", "a'b"}
)

func (g *generator) declareStruct(name string) goType {
	t := goType{name: name}
	fields := map[string]goType{}
	var order []string
	var body strings.Builder
	t.value = func(depth int) string {
		var literal strings.Builder
		for _, field := range order {
			if depth > 0 && !g.oneIn(5) {
				fmt.Fprintf(&literal, "%s: %s, ", field, fields[field].value(depth-1))
			}
		}
		return name + "{" + literal.String() + "}"
	}
	for range 1 + g.IntN(6) {
		field, fieldType, embedded := g.field(t)
		if _, taken := fields[field]; taken {
			continue
		}
		fields[field], order = fieldType, append(order, field)
		t.needsAddress = t.needsAddress || fieldType.needsAddress
		if !embedded {
			body.WriteString(field + " ")
		}
		body.WriteString(fieldType.name)
		if !embedded && !g.oneIn(4) || g.oneIn(5) {
			body.WriteString(g.tag(fieldType))
		}
		body.WriteString("\n")
	}
	fmt.Fprintf(&g.text, "type %s struct {\n%s}\n\n", name, body.String())
	g.structs = append(g.structs, t)
	return t
}

func (g *generator) field(owner goType) (name string, t goType, embedded bool) {
	switch {
	case len(g.structs) > 0 && g.oneIn(4):
		t = pick(g, g.structs[max(len(g.structs)-4, 0):])
		if g.oneIn(2) {
			pointer := g.pointer(t)
			pointer.needsAddress = t.needsAddress
			return t.name, pointer, true
		}
		return t.name, t, true
	case g.oneIn(25):
		return "Cents", g.leaf(cents), true
	case g.oneIn(12):
		return pick(g, fieldNames), pick(g, []func(goType) goType{g.pointer, g.slice})(owner), false
	}
	return pick(g, fieldNames), g.anyType(maxTypeDepth), false
}

func (g *generator) tag(t goType) string {
	tag := pick(g, jsonNames)
	for _, option := range []string{",omitempty", ",omitzero"} {
		if t.scalar {
			option = ignoredStart + option + ignoredEnd
		}
		if tag != "-" && g.oneIn(4) {
			tag += option
		}
	}
	if g.oneIn(6) && strings.TrimPrefix(t.name, "*") != "Level" { // json.Unmarshal refuses what json.Marshal writes for that
		tag += ",string"
	}
	return " `json:\"" + tag + "\"`"
}

func (g *generator) anyType(depth int) goType {
	if depth == 0 || g.oneIn(2) {
		if len(g.structs) > 0 && g.oneIn(6) {
			return pick(g, g.structs)
		}
		return g.leaf(pick(g, leaves))
	}
	wrap := pick(g, []func(goType) goType{g.pointer, g.pointer, g.slice, g.slice, g.array, g.mapOf, g.generic, g.anonymous, g.define})
	return wrap(g.anyType(depth - 1))
}
