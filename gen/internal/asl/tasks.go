package asl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
)

// call is a place that calls the host: a Task state, or a Map's reader or writer.
type call struct {
	name    string
	pointer string
	task    **model.Task // to be filled
	derived bool         // the name is not a state's own
}

// nameTasks gives each call its task, and returns the tasks sorted by name.
// Calls that are told to share a method share one task, which has the method's name.
func (c *checker) nameTasks() []*model.Task {
	for i := range c.calls {
		for call := &c.calls[i]; call.derived && c.declared[call.name].Exists(); {
			call.name += "_"
		}
	}
	methods := c.sharedMethods()
	byName := map[string]*model.Task{}
	for _, call := range c.calls {
		name := cmp.Or(methods[call.name], call.name)
		if method := names.Exported(name); methods[call.name] == "" && c.Methods[method] != nil {
			c.failName(doc.Node{Pointer: call.pointer}, codeMethod,
				"the task %q would have the method %s too; add it to -task %[2]s, or choose another name there", name, method)
		}
		if byName[name] == nil {
			byName[name] = &model.Task{Name: name, Pointer: call.pointer}
		}
		*call.task = byName[name]
	}
	tasks := slices.SortedFunc(maps.Values(byName), func(a, b *model.Task) int { return cmp.Compare(a.Name, b.Name) })
	names.Methods(tasks)
	for _, task := range tasks {
		if c.Methods[task.Name] != nil && task.Method != task.Name && !c.report.Failed() {
			c.failOption(codeMethod, "-task cannot name a method %q; it must be an exported Go name of letters and digits that go vet does not reserve", task.Name)
		}
	}
	return tasks
}

// sharedMethods returns the method that the options give to each call's name.
func (c *checker) sharedMethods() map[string]string {
	known := make([]string, len(c.calls))
	for i, call := range c.calls {
		known[i] = call.name
	}
	methods := map[string]string{}
	for _, method := range slices.Sorted(maps.Keys(c.Methods)) {
		if method == "" {
			c.failOption(codeMethod, "-task needs a method's name")
		}
		for _, name := range c.Methods[method] {
			if !slices.Contains(known, name) {
				c.failOption(codeMethod, "-task %s names %q, which is not a Task state, reader or writer%s", method, name, c.suggest(name, known))
			} else if other := methods[name]; other != "" && other != method {
				c.failOption(codeMethod, "-task gives %q both the methods %s and %s", name, other, method)
			}
			methods[name] = method
		}
	}
	return methods
}

// failOption records a fault that has no place in the document.
func (c *checker) failOption(code, format string, args ...any) {
	c.report.Add(doc.Diagnostic{Code: code, OfFlag: true, Message: fmt.Sprintf(format, args...)})
}
