package pattern

import (
	"context"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// match is what a regular expression found, or else the object that a matcher function returned.
type match struct {
	in         *subject
	start, end int

	search expression
	find   finder
	spans  []int

	object value.Value
}

var matchShape = value.NewShape("match", "start", "end", "groups", "next")

// first returns the first match of a regular expression or other function, or nil.
func first(ctx context.Context, matcher value.Value, in *subject) (*match, error) {
	function := jsonata.FunctionOf(matcher)
	if function == nil {
		return nil, jsonata.Errorf("T0410", "a pattern must be a string or a regular expression, not %s", matcher.Kind())
	}
	if search, ok := function.Data.(expression); ok {
		return search.first(in, 0)
	}
	return ask(ctx, function, in, value.String(in.text))
}

func (e expression) first(in *subject, from int) (*match, error) {
	find, err := e(in.text)
	if err != nil {
		return nil, err
	}
	return (&match{in: in, search: e, find: find}).seek(from), nil
}

func (m *match) seek(from int) *match {
	spans := m.find(from)
	if spans == nil {
		return nil
	}
	return &match{in: m.in, start: spans[0], end: spans[1], search: m.search, find: m.find, spans: spans}
}

func ask(ctx context.Context, matcher *jsonata.Function, in *subject, args ...value.Value) (*match, error) {
	object, err := matcher.Call(ctx, args...)
	if err != nil || !object.Exists() {
		return nil, err
	}
	start, hasStart := object.Member("start").Float()
	end, hasEnd := object.Member("end").Float()
	if !hasStart && !hasEnd && object.Member("groups").Kind() != value.KindArray && jsonata.FunctionOf(object.Member("next")) == nil {
		return nil, errNoMatchObject()
	}
	return &match{in: in, start: clamp(start, in.length), end: clamp(end, in.length), object: object}, nil
}

func errNoMatchObject() error {
	return jsonata.Errorf("T1010", "a matcher must return an object with match, start, end, groups and next")
}

func (m *match) next(ctx context.Context) (*match, error) {
	if m.object.Exists() {
		if next := jsonata.FunctionOf(m.object.Member("next")); next != nil {
			return ask(ctx, next, m.in)
		}
		return nil, errNoMatchObject()
	}
	if m.in.cast {
		return nil, jsonata.Unsupported("the next match in what is no string")
	}
	if m.end >= m.in.length {
		return nil, nil
	}
	next := m.seek(m.end)
	if next != nil && next.start == next.end {
		return nil, jsonata.Errorf("D1004", "the regular expression matches empty text, and would do so forever")
	}
	return next, nil
}

// each visits the matches while fewer than limit have been visited. It looks one match further.
func each(ctx context.Context, matcher value.Value, in *subject, limit float64, visit func(*match) error) error {
	var pace query.Pace
	m, err := first(ctx, matcher, in)
	for count := 0.0; m != nil && count < limit; count++ {
		if err := pace.Step(ctx); err != nil {
			return err
		}
		if err := visit(m); err != nil {
			return err
		}
		m, err = m.next(ctx)
	}
	return err
}

func (m *match) groupCount() int {
	if m.object.Exists() {
		return m.object.Member("groups").Len()
	}
	return len(m.spans)/2 - 1
}

// group returns a group's fragment, or "". Group 0 is the whole match.
func (m *match) group(i int) string {
	switch {
	case m.object.Exists() && i == 0:
		return query.Spell(scalar(m.object.Member("match")))
	case m.object.Exists():
		return query.Spell(scalar(m.object.Member("groups").Index(i - 1)))
	case i > m.groupCount() || m.spans[2*i] < 0:
		return ""
	}
	return m.in.fragment(m.spans[2*i], m.spans[2*i+1])
}

func scalar(v value.Value) value.Value {
	if v.Kind() > value.KindString {
		return value.Value{}
	}
	return v
}

// parts returns the members match, start and groups.
func (m *match) parts() (text, start, groups value.Value, err error) {
	if m.object.Exists() {
		return m.object.Member("match"), m.object.Member("start"), m.object.Member("groups"), nil
	}
	texts := make([]value.Value, m.groupCount()+1)
	for i := 0; i < len(texts) && err == nil; i++ {
		if m.spans[2*i] >= 0 {
			texts[i], err = whole(m.group(i))
		}
	}
	return texts[0], value.Int(int64(m.start)), value.Sparse(texts[1:]), err
}

// value returns the match as a matcher function gives it.
func (m *match) value() (value.Value, error) {
	if m.object.Exists() {
		return m.object, nil
	}
	next := jsonata.Function{Body: func(ctx context.Context, _ jsonata.Arguments) (value.Value, error) {
		again := *m // The finder may be past this match by now.
		again.find, _ = m.search(m.in.text)
		following, err := again.next(ctx)
		if following == nil {
			return value.Value{}, err
		}
		return following.value()
	}}
	text, start, groups, err := m.parts()
	return matchShape.Of(text, start, value.Int(int64(m.end)), groups, next.Value()), err
}
