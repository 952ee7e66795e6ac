package aslfunc

import (
	"regexp"
	"sync"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Put is a ResultPath: it returns a copy of into with result where the steps, names and indexes, lead.
// It makes the objects that are missing on the way, but no item of an array.
func Put(into, result value.Value, steps ...value.Value) (value.Value, error) {
	if len(steps) == 0 {
		return result, nil
	}
	step, old := steps[0], query.Get(into, steps[0])
	name, isName := step.Text()
	switch {
	case isName && into.Exists() && into.Kind() != value.KindObject:
		return value.Value{}, fault.New(ResultPathMatchFailure, "", "the member %s needs an object, but the input has %s there", step, into.Kind())
	case !isName && !old.Exists():
		return value.Value{}, fault.New(ResultPathMatchFailure, "", "the input has no item %s to replace", step)
	}
	part, err := Put(old, result, steps[1:]...)
	if err != nil {
		return value.Value{}, err
	}
	if isName {
		return into.With(name, part), nil
	}
	index, _ := step.Int()
	items := into.AppendChildren(nil)
	items[(int(index)+len(items))%len(items)] = part
	return value.Array(items...), nil
}

// Descend returns what `..` looks into: the value and all below it, each before its own parts.
func Descend(v value.Value) ([]value.Value, error) {
	if err := query.Check(v); err != nil {
		return nil, err
	}
	var nodes []value.Value
	for walker := query.Walk(v); walker.Next(); {
		nodes = append(nodes, walker.Node)
	}
	return nodes, nil
}

// regexps holds a *regexp.Regexp for each pattern. Documents spell these out, so they are few.
var regexps sync.Map

// MatchesRegexp is a filter's `=~`, whose pattern the generator has anchored and checked.
func MatchesRegexp(v value.Value, pattern string) bool {
	known, _ := regexps.Load(pattern)
	compiled, ok := known.(*regexp.Regexp)
	if !ok {
		compiled, _ = regexp.Compile(pattern)
		regexps.Store(pattern, compiled)
	}
	text, ok := v.Text()
	return ok && compiled != nil && compiled.MatchString(text)
}
