package goexpr_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/shape"
)

// origin is where a path may begin: `$` or a variable, with its Go type if it has one.
type origin struct {
	text   string
	goType *shape.Go
}

// queryMaker writes random queries whose paths mostly follow a Go type.
type queryMaker struct {
	*rand.Rand
	origins   []origin
	variables int
}

func pick[T any](m *queryMaker, from ...T) T { return from[m.IntN(len(from))] }

func (m *queryMaker) oneIn(n int) bool { return m.IntN(n) == 0 }

func (m *queryMaker) literal() string {
	return pick(m, "0", "1", "-1", "2", "2.5", "0.1", "-0", "127", "300", "1e21", "9007199254740992", "9007199254740993",
		"9223372036854775807", "18446744073709551615", "-9223372036854775808", `""`, `"a"`, `"1"`, `"\ufffd"`, `"é"`, "true", "false", "null", "null")
}

// path returns a path from an origin, and the type that it ends in.
func (m *queryMaker) path(from origin, singular bool) origin {
	for range 4 {
		t := from.goType
		for t != nil && t.Kind == shape.GoPointer {
			t = t.Elem
		}
		isParent := t != nil && (len(t.Fields) > 0 || t.Elem != nil)
		if isParent && m.oneIn(6) && from.text != "$" || !isParent && !m.oneIn(10) {
			break
		}
		from = m.segment(from.text, t, singular)
	}
	return from
}

func (m *queryMaker) segment(text string, t *shape.Go, singular bool) origin {
	switch {
	case t != nil && len(t.Fields) > 0 && !m.oneIn(12):
		field := pick(m, t.Fields...)
		return origin{text + "[" + strconv.Quote(field.Name) + "]", field.Type}
	case t != nil:
		t = t.Elem
	}
	if singular || m.oneIn(3) {
		return origin{text + pick(m, "[0]", "[0]", "[1]", "[-1]", ".a", ".b", "['']", "['1']", `['\ufffd']`), t}
	}
	if m.oneIn(4) {
		operand := func() string { return pick(m, m.path(origin{"@", t}, true).text, m.literal()) }
		return origin{fmt.Sprintf("%s[?%s %s %s]", text, m.path(origin{"@", t}, true).text, pick(m, "==", "!=", "<", ">="), operand()), t}
	}
	return origin{text + pick(m, "[*]", "[*]", "[*]", "[*]", "[1:]", "[::-1]", "[0,-1]", "..*"), t}
}

func (m *queryMaker) anyPath(singular bool) origin {
	path := m.path(pick(m, m.origins[len(m.origins)-1], pick(m, m.origins...)), singular)
	path.text = strconv.Quote(path.text)
	return path
}

func (m *queryMaker) expr(depth int) string {
	if depth == 0 || m.oneIn(8) {
		if m.oneIn(4) {
			return m.literal()
		}
		return m.anyPath(!m.oneIn(4)).text
	}
	e := func() string { return m.expr(depth - 1) }
	apply := func(name string, args ...string) string {
		return fmt.Sprintf("{%q: [%s]}", name, strings.Join(args, ", "))
	}
	switch m.IntN(12) {
	case 0, 1, 2:
		return m.comparison(depth - 1)
	case 3:
		return apply(pick(m, "$add", "$sub", "$mul", "$div", "$idiv", "$mod", "$concat", "$contains", "$get", "$index-of", "$substring"), e(), e())
	case 4:
		return apply(pick(m, "$and", "$or"), m.comparison(0), e(), m.comparison(0))
	case 5:
		return pick(m, apply("$if", e(), e(), e()), apply(pick(m, "$if", "$default", "$seq"), e(), e()))
	case 6:
		return fmt.Sprintf("{%q: %s}", pick(m, "$not", "$exists", "$neg", "$string", "$number", "$upper", "$string-length",
			"$is-null", "$is-number", "$is-string", "$is-array", "$is-object", "$entries"), e())
	case 7:
		return fmt.Sprintf("{%q: %s}", pick(m, "$count", "$empty", "$sum", "$avg", "$min", "$max", "$distinct", "$sort", "$reverse", "$head", "$tail"),
			pick(m, e(), m.anyPath(false).text))
	case 8:
		return fmt.Sprintf(pick(m, `[%s, %s]`, `{"z": %s, "a": %s}`), e(), e())
	default:
		return m.phrase(depth - 1)
	}
}

func (m *queryMaker) comparison(depth int) string {
	return fmt.Sprintf("{%q: [%s, %s]}", pick(m, "$eq", "$eq", "$ne", "$lt", "$le", "$gt", "$ge"), m.expr(depth), pick(m, m.expr(depth), m.literal()))
}

func (m *queryMaker) bind(t *shape.Go) string {
	m.variables++
	name := fmt.Sprint("v", m.variables)
	m.origins = append(m.origins, origin{"$" + name, t})
	return strconv.Quote(name)
}

func (m *queryMaker) loop(extended bool) string {
	source := m.anyPath(false)
	if t := source.goType; t != nil && (t.Kind == shape.GoSlice || t.Kind == shape.GoArray) {
		source.goType = t.Elem
	}
	if extended {
		option := pick(m, `"$at": "i"`, `"$allowing-empty": true`, `"$window": "tumbling", "$size": 2`)
		source.text = fmt.Sprintf(`{"$in": %s, %s}`, source.text, option)
	}
	return m.bind(source.goType) + ": " + source.text
}

func (m *queryMaker) phrase(depth int) string {
	defer func(outer []origin) { m.origins = outer }(slices.Clip(m.origins))
	if m.oneIn(6) {
		return fmt.Sprintf(`{%q: {%s}, "$satisfies": %s}`, pick(m, "$some", "$every"), m.loop(false), m.comparison(depth))
	}
	clauses := `"$for": {` + m.loop(m.oneIn(4))
	if m.oneIn(3) {
		outer := m.anyPath(true).text
		origins := m.origins
		m.origins = slices.Clip(origins[:1])
		clauses += ", " + m.loop(false)
		inner := m.origins[1]
		m.origins = slices.Concat(origins, []origin{inner})
		clauses += fmt.Sprintf(`}, "$where": {"$eq": [%s, %q]}`, outer, m.path(inner, true).text)
	} else if clauses += "}"; m.oneIn(2) {
		clauses += `, "$where": ` + m.comparison(0)
	}
	if m.oneIn(4) {
		path := m.anyPath(m.oneIn(2))
		clauses += fmt.Sprintf(`, "$let": {%s: %s}`, m.bind(path.goType), path.text)
	}
	if m.oneIn(4) {
		key := m.anyPath(true)
		clauses += fmt.Sprintf(`, "$groupby": {%s: %s}`, m.bind(key.goType), key.text)
	}
	if m.oneIn(4) {
		clauses += fmt.Sprintf(`, "$orderby": {"$key": %s, "$dir": %q}`, m.anyPath(true).text, pick(m, "asc", "desc"))
	}
	if m.oneIn(8) {
		clauses += fmt.Sprintf(`, "$fold": {%s: %s}`, m.bind(nil), m.literal())
	}
	return fmt.Sprintf(`{%s, "$return": %s}`, clauses, m.expr(depth))
}
