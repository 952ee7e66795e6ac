// Package player takes the steps of scenarios on generated code.
// It is compiled, with that code, into the temporary program of jarengen test.
package player

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Document is the generated code of one document. Each scenario opens it anew.
type Document func(*script) actions

// actions are what steps can do, by name. Each gives the step's outcome.
type actions map[string]func(argument value.Value) value.Value

var documents = map[string]Document{}

// Register adds a document to those that [Serve] knows.
func Register(name string, document Document) { documents[name] = document }

// Serve answers each line {"document", "tasks", "steps"} with a line {"outcomes", "taken"}.
// A step is [action, argument].
func Serve(in io.Reader, out io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		request, err := value.Parse(lines.Text())
		if err != nil {
			return err
		}
		name, _ := request.Member("document").Text()
		tasks := newScript(request.Member("tasks"))
		do := documents[name](tasks)
		var outcomes value.ArrayBuilder
		for _, step := range request.Member("steps").Items() {
			action, _ := step.Index(0).Text()
			outcomes.Add(finite(do[action](step.Index(1))))
		}
		answer := value.Object(member("outcomes", outcomes.Value()), member("taken", tasks.transitions()))
		if _, err := fmt.Fprintln(out, answer); err != nil {
			return err
		}
	}
	return lines.Err()
}

func outcome(result value.Value, err error) value.Value {
	if err != nil {
		return failure(err)
	}
	return result
}

// failure is the outcome of a step that failed.
func failure(err error) value.Value {
	var described value.ObjectBuilder
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		described.Set("code", value.String(string(coded.Code)))
		described.Set("cause", queryCode(coded.Cause))
		if coded.Node != "" {
			described.Set("nodeId", value.String(coded.Node))
		}
	}
	described.Set("message", value.String(err.Error()))
	return value.Object(member("error", described.Value()))
}

// queryCode is absent unless err comes from a query or a stylesheet.
func queryCode(err error) value.Value {
	coded, ok := errors.AsType[*fault.Error](err)
	if !ok || !strings.HasPrefix(string(coded.Code), "JQ") && !strings.HasPrefix(string(coded.Code), "JT") {
		return value.Value{}
	}
	return value.String(string(coded.Code))
}

// finite puts null for the numbers that JSON cannot carry.
func finite(v value.Value) value.Value {
	if _, err := value.Canonical(v); err == nil {
		return v
	}
	switch v.Kind() {
	case value.KindArray:
		return array(v.AppendChildren(nil), finite)
	case value.KindObject:
		var members value.ObjectBuilder
		for name, m := range v.Members() {
			members.Set(name, finite(m))
		}
		return members.Value()
	default:
		return value.Null()
	}
}

func member(name string, v value.Value) value.Member { return value.Member{Name: name, Value: v} }

func array[T any](items []T, convert func(T) value.Value) value.Value {
	converted := value.NewArrayBuilder(len(items))
	for _, item := range items {
		converted.Add(convert(item))
	}
	return converted.Value()
}

func sortedObject[T any](members map[string]T, convert func(T) value.Value) value.Value {
	var converted value.ObjectBuilder
	for _, name := range slices.Sorted(maps.Keys(members)) {
		converted.Set(name, convert(members[name]))
	}
	return converted.Value()
}
