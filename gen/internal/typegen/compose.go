package typegen

import (
	"fmt"
	"strings"
)

func (g *generator) leaf(l leaf) goType {
	return goType{name: l.name, scalar: l.scalar, needsAddress: l.name == "Point", value: func(int) string {
		literal := pick(g, l.literals)
		if l.rare != nil && g.oneIn(15) {
			literal = pick(g, l.rare)
		}
		return l.name + "(" + literal + ")"
	}}
}

// nilable returns a type whose values are nil or come from value.
func (g *generator) nilable(name string, value func(depth int) string) goType {
	return goType{name: name, value: func(depth int) string {
		if depth <= 0 || g.oneIn(5) {
			return "(" + name + ")(nil)"
		}
		return value(depth)
	}}
}

func (g *generator) pointer(elem goType) goType {
	return g.nilable("*"+elem.name, func(depth int) string { return "new(" + elem.value(depth) + ")" })
}

func items(n int, item func(i int) string) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = item(i)
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func (g *generator) slice(elem goType) goType {
	return g.nilable("[]"+elem.name, func(depth int) string {
		return "[]" + elem.name + items(g.IntN(4), func(int) string { return elem.value(depth - 1) })
	})
}

func (g *generator) array(elem goType) goType {
	n := g.IntN(3)
	name := fmt.Sprintf("[%d]%s", n, elem.name)
	return goType{name: name, needsAddress: elem.needsAddress, value: func(depth int) string {
		return name + items(n, func(int) string { return elem.value(depth - 1) })
	}}
}

func (g *generator) mapOf(elem goType) goType {
	if elem.needsAddress {
		elem = g.pointer(elem)
	}
	key := pick(g, keys)
	name := "map[" + key.name + "]" + elem.name
	return g.nilable(name, func(depth int) string {
		order := g.Perm(len(key.literals))
		return name + items(g.IntN(len(order)+1), func(i int) string { return key.literals[order[i]] + ": " + elem.value(depth-1) })
	})
}

func (g *generator) generic(elem goType) goType {
	name, list := "Page["+elem.name+"]", g.slice(elem)
	return goType{name: name, needsAddress: elem.needsAddress, value: func(depth int) string {
		return name + "{First: " + elem.value(depth-1) + ", Rest: " + list.value(depth-1) + "}"
	}}
}

func (g *generator) anonymous(elem goType) goType {
	name := "struct{ V " + elem.name + " }"
	return goType{name: name, needsAddress: elem.needsAddress, value: func(depth int) string {
		return name + "{" + elem.value(depth-1) + "}"
	}}
}

// define declares a defined type or an alias for a slice, map or pointer that holds elem.
func (g *generator) define(elem goType) goType {
	if !elem.scalar { // json.Unmarshal overlooks a marshaler directly behind a defined pointer
		elem = g.generic(elem)
	}
	base := pick(g, []func(goType) goType{g.slice, g.mapOf, g.pointer})(elem)
	g.defined++
	name := fmt.Sprintf("Defined%d", g.defined)
	fmt.Fprintf(&g.text, "type %s %s%s\n\n", name, pick(g, []string{"", "", "= "}), base.name)
	return goType{name: name, value: func(depth int) string { return name + "(" + base.value(depth) + ")" }}
}
