package expr

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/query/series"
	"github.com/jarengen/jarengen/runtime/value"
)

var clockSettings = []string{"zone", "offset", "disambiguation"}

// settings reads the literal object that configures a time-series operator.
type settings struct {
	parser   *Parser
	operator string
	node     doc.Node
}

// settings takes the call's last argument, which has the index i, and supplies it if it is left out.
func (p *Parser) settings(call *Call, args []doc.Node, i int, known ...string) settings {
	s := settings{parser: p, operator: call.Op.Name}
	switch {
	case i >= len(args):
		call.Args = append(call.Args, &Literal{At(call.Pointer), value.Object()})
	case args[i].Value.Kind() != value.KindObject:
		p.Refuse(BadPhrase, args[i], "%s takes its settings as a literal object, not as %s", s.operator, args[i].Value.Kind())
	default:
		s.node = args[i]
	}
	for name, member := range s.node.Members() {
		if slices.Contains(known, name) {
			continue
		}
		advice := doc.Suggest(name, known)
		if advice == "" {
			advice = "; it has " + strings.Join(known, ", ")
		}
		p.Refuse(BadPhrase, member, "%s has no setting %q%s", s.operator, name, advice)
	}
	return s
}

func (s settings) refuse(name, problem string) {
	s.parser.Refuse(BadPhrase, s.node.Member(name), "the setting %q of %s: %s", name, s.operator, problem)
}

// setting reads a member, and reports whether it is there and right.
func setting[T any](s settings, name string, read func(value.Value) (T, error)) (result T, ok bool) {
	v := s.node.Value.Member(name)
	if !v.Exists() {
		return result, false
	}
	result, err := read(v)
	if err != nil {
		s.refuse(name, err.Error())
	}
	return result, err == nil
}

// choice reads one of the options; the first is the default.
func choice[T ~string](s settings, name string, options ...T) T {
	chosen, ok := setting(s, name, func(v value.Value) (T, error) {
		if text, _ := v.Text(); slices.Contains(options, T(text)) {
			return T(text), nil
		}
		return "", fmt.Errorf("expected one of %q", options)
	})
	if !ok {
		return options[0]
	}
	return chosen
}

func (s settings) aggregate() series.Aggregate {
	return choice(s, "aggregate", series.Mean, series.Sum, series.Min, series.Max, series.First, series.Last, series.Count)
}

func (s settings) width(name string) series.Span {
	if s.node.Exists() && !s.node.Member(name).Exists() {
		s.parser.Refuse(BadPhrase, s.node, "%s needs the setting %q", s.operator, name)
	}
	width, _ := setting(s, name, series.WidthOf)
	return width
}

func (s settings) bound(name string) series.Bound {
	at, given := setting(s, name, series.Instant)
	return series.Bound{At: at, Given: given}
}

func (s settings) count(name string) float64 {
	n, _ := setting(s, name, func(v value.Value) (float64, error) {
		if n, _ := v.Float(); n >= 1 && n == math.Trunc(n) {
			return n, nil
		}
		return 0, errors.New("expected a whole number above zero")
	})
	return n
}

func (s settings) clock() series.Clock {
	if zone := s.node.Value.Member("zone"); zone.Exists() && !value.Equal(zone, value.String("UTC")) {
		s.refuse("zone", `the only zone is "UTC", as a query has no time-zone database; give "offset" in minutes east of UTC`)
	}
	// A fixed offset makes no time ambiguous.
	choice(s, "disambiguation", "reject", "earlier", "later")
	clock, _ := setting(s, "offset", func(v value.Value) (series.Clock, error) {
		if minutes, ok := v.Float(); ok && !math.IsInf(series.Clock(minutes).Origin(), 0) {
			return series.Clock(minutes), nil
		}
		return 0, errors.New("expected minutes east of UTC")
	})
	return clock
}

func (s settings) selector(name string) series.Selector {
	selector, _ := setting(s, name, parseSelector)
	return selector
}

func parseSelector(v value.Value) (series.Selector, error) {
	notSingular := errors.New(`expected a path to one part of a row, such as "$.time" or "$[0]"`)
	text, _ := v.Text()
	if !strings.HasPrefix(text, "$") {
		return nil, notSingular
	}
	e, err := ParsePath("", &Root{}, text, 1)
	if err != nil {
		return nil, err
	}
	path, ok := e.(*Path)
	if !ok {
		return nil, notSingular
	}
	var selector series.Selector
	for _, segment := range path.Segments {
		if !segment.Singular() {
			return nil, notSingular
		}
		name, _ := segment.Selectors[0].(Name)
		index, isIndex := segment.Selectors[0].(Index)
		selector = append(selector, series.Step{Name: string(name), Index: int64(index), IsIndex: isIndex})
	}
	return selector, nil
}
