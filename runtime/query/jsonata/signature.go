package jsonata

import (
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Signature says which arguments a function takes.
type Signature struct {
	Name       string // in the library; empty for a lambda
	Parameters Parameters
}

// Parameters are those of a [Signature].
type Parameters []Parameter

// Parameter is one of a [Signature]. Types are JSONata's letters, with m for undefined.
type Parameter struct {
	Types    string
	Array    bool   // any other value becomes an array of itself
	Items    string // if set, the type of the array's items
	Optional bool
	Context  bool // the context item stands in when the argument is left out
	Repeats  bool
}

func letter(v value.Value) byte { return "mlbnsaof"[v.Kind()&7] }

// Accepts reports whether v has one of the parameter's types.
func (p *Parameter) Accepts(v value.Value) bool { return strings.IndexByte(p.Types, letter(v)) >= 0 }

// CallsArgument reports whether a parameter is meant for a function, and does not take just anything.
func (s *Signature) CallsArgument() bool {
	return slices.ContainsFunc(s.Parameters, func(p Parameter) bool {
		return strings.Contains(p.Types, "f") && !strings.Contains(p.Types, "o")
	})
}

// Bind returns the arguments as the function is to see them.
func (s *Signature) Bind(focus value.Value, args ...value.Value) (Arguments, error) {
	return s.bind(make(Arguments, 0, 4), focus, args)
}

func (s *Signature) bind(bound Arguments, focus value.Value, args Arguments) (Arguments, error) {
	counts := append(make([]int, 0, 8), make([]int, len(s.Parameters))...)
	if !s.Parameters.share(counts, args, new(int)) {
		return nil, Errorf("T0410", "%s cannot take the arguments (%s)", s.title(), kinds(args))
	}
	next := 0
	for i, count := range counts {
		p := &s.Parameters[i]
		if count == 0 && p.Context {
			if !p.Accepts(focus) {
				return nil, Errorf("T0411", "%s cannot take the context item, which is %s, as argument %d", s.title(), focus.Kind(), i+1)
			}
			bound = append(bound, focus)
			continue
		}
		for n := range max(count, 1) {
			arg := args.At(next)
			if p.Array && count > 0 && args.At(next+n).Exists() {
				if arg = args.At(next + n); p.Items != "" && !allAre(arg, p.Items) {
					return nil, Errorf("T0412", "argument %d of %s must be an array of the type %s", next+n+1, s.title(), p.Items)
				}
				if arg.Kind() != value.KindArray {
					arg = value.Array(arg)
				}
			} else if p.Array {
				arg = args.At(next + n)
			}
			bound = append(bound, arg)
		}
		next += max(count, 1)
	}
	return bound, nil
}

// leaves reports whether the arguments fit as they are.
func (s *Signature) leaves(args Arguments) bool {
	bound, err := s.Bind(value.Null(), args...)
	for i, arg := range bound {
		if !value.Identical(arg, args.At(i)) {
			return false
		}
	}
	return err == nil
}

// share works out how many of the arguments each parameter takes. An earlier one takes as many as it can.
func (ps Parameters) share(counts []int, args Arguments, steps *int) bool {
	const maxSteps = 100_000 // many optional parameters could otherwise take exponential time
	if *steps++; len(ps) == 0 || *steps > maxSteps {
		return len(ps) == 0 && len(args) == 0
	}
	p, most := &ps[0], 0
	for most < len(args) && (most == 0 || p.Repeats) && p.Accepts(args[most]) {
		most++
	}
	for counts[0] = most; counts[0] > 0 || counts[0] == 0 && (p.Optional || p.Context); counts[0]-- {
		if ps[1:].share(counts[1:], args[counts[0]:], steps) {
			return true
		}
	}
	return false
}

func allAre(v value.Value, items string) bool {
	for i := range query.Width(v) {
		if letter(query.Unpack(v, i)) != items[0] {
			return false
		}
	}
	return true
}

func (s *Signature) title() string {
	if s.Name == "" {
		return "the function"
	}
	return "$" + s.Name
}

func kinds(args Arguments) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Kind().String()
	}
	return strings.Join(names, ", ")
}
