package goexpr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
)

// mark stands for the nodes that the beginning of some patterns selects.
type mark struct {
	number int
	text   string // as a path
	// A node has the mark if its parent has from and one of the selectors picks it.
	// Without selectors the mark is for `..`: a node that has from, and all below it.
	from      *mark
	selectors []expr.Selector
	pointer   string
}

func (m *mark) isRoot() bool { return m.from == nil }

func (m *mark) isDescent() bool { return !m.isRoot() && m.selectors == nil }

// isEverywhere reports whether the mark is that of `$..`, which is not worth storing.
func (m *mark) isEverywhere() bool { return m.isDescent() && m.from.isRoot() }

func (m *mark) on(node *code) *code {
	switch {
	case m.isRoot():
		return node.method("Has", jsltName("RootMark"))
	case m.isEverywhere():
		return node.method("Located")
	}
	return node.method("Has", integer(m.number))
}

// markTable is the marks of a stylesheet's patterns, which share those of a common beginning.
type markTable struct {
	all   []*mark // each after the one that it follows from
	of    map[*expr.Path]*mark
	known map[markKey]*mark
}

type markKey struct {
	from *mark
	step string
}

func newMarkTable(e *expr.Stylesheet) *markTable {
	root := &mark{text: "$"}
	t := &markTable{all: []*mark{root}, of: map[*expr.Path]*mark{}, known: map[markKey]*mark{}}
	for _, mode := range e.Modes {
		for _, rule := range mode.Rules {
			if rule.Match == nil {
				break
			}
			m := root
			for _, segment := range rule.Match.Segments {
				if segment.Descendant {
					m = t.follow(m, nil, rule.Match.Pointer)
				}
				m = t.follow(m, segment.Selectors, rule.Match.Pointer)
			}
			t.of[rule.Match] = m
		}
	}
	return t
}

func (t *markTable) follow(from *mark, selectors []expr.Selector, pointer string) *mark {
	const maxText = 80
	key := markKey{from, spellSelectors(selectors)}
	isFilter := func(s expr.Selector) bool { _, ok := s.(expr.Filter); return ok }
	if m := t.known[key]; m != nil && !slices.ContainsFunc(selectors, isFilter) {
		return m
	}
	m := &mark{number: len(t.all), text: from.text + key.step, from: from, selectors: selectors, pointer: pointer}
	if len(from.text) > maxText {
		m.text = fmt.Sprintf("(mark %d)%s", from.number, key.step)
	}
	t.all, t.known[key] = append(t.all, m), m
	return m
}

func spellSelectors(selectors []expr.Selector) string {
	if selectors == nil {
		return ".."
	}
	parts := make([]string, len(selectors))
	for i, selector := range selectors {
		switch s := selector.(type) {
		case expr.Name:
			parts[i] = fmt.Sprintf("%q", s)
		case expr.Index:
			parts[i] = fmt.Sprint(s)
		case expr.Slice:
			parts[i] = fmt.Sprintf("%d:%d:%d", narrow(s.Start), narrow(s.End), narrow(s.Step))
		case expr.Wildcard:
			parts[i] = "*"
		case expr.Filter:
			parts[i] = "?(filter)"
		}
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// mayMatchInside returns the condition that a pattern of the mode may select something inside the node.
func (t *markTable) mayMatchInside(mode *expr.Mode) *code {
	var conds []*code
	seen := map[*mark]bool{}
	for _, rule := range mode.Rules {
		for m := t.of[rule.Match].from; m != nil && !seen[m]; m = m.from {
			if m.isEverywhere() {
				return m.on(theNode)
			}
			seen[m], conds = true, append(conds, m.on(theNode))
		}
	}
	slices.Reverse(conds)
	return or(conds...)
}

// matcher returns the stylesheet's jslt.Matcher.
func (s *sheet) matcher() *code {
	if len(s.marks.all) == 1 {
		return null
	}
	about := "gives a node the marks of the paths that select it, for the stylesheet at " + s.Pointer
	return s.function(s.marks, "Match", about, jen.Error(), func() []jen.Code {
		b, effect := s.begin(rootNode()), newLocal("marks")
		for _, m := range s.marks.all[1:] {
			if !m.isEverywhere() {
				b.markIfSelected(m, effect)
			}
		}
		return append(b.finish(effect).Stmts, jen.Return(jen.Nil()))
	})
}

// markIfSelected writes statements that are kept for the sake of the variable effect.
func (b *builder) markIfSelected(m *mark, effect *code) {
	b.place = m.pointer
	parent := primary("%s.Parent", theNode)
	set := func() {
		b.update(effect, "%s %s", theNode.method("Mark", integer(m.number)), lazy(func() *jen.Statement {
			return gofile.Comment("%s", m.text)
		}))
	}
	if m.isDescent() {
		b.onlyIf(or(m.from.on(theNode), m.on(parent)), set)
		return
	}
	reached := yes
	if !m.from.isEverywhere() {
		reached = m.from.on(parent)
	}
	var placed []*code
	for _, selector := range m.selectors {
		switch s := selector.(type) {
		case expr.Name:
			placed = append(placed, theNode.method("IsNamed", quote(string(s))))
		case expr.Index:
			placed = append(placed, theNode.method("IsAt", integer(narrow(int64(s)))))
		case expr.Slice:
			if s.Step != 0 {
				placed = append(placed, theNode.method("IsInSlice", integer(narrow(s.Start)), integer(narrow(s.End)), integer(narrow(s.Step))))
			}
		case expr.Wildcard:
			placed = append(placed, yes)
		case expr.Filter:
			b.onlyIf(reached, func() {
				b.bind(s.Item, nodeValue(theNode))
				b.onlyIf(b.test(s.Test), set)
			})
		}
	}
	b.onlyIf(and(reached, or(placed...)), set)
}
