package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

// Read returns the scenarios of files. One whose name ends in .jsonl holds one a line, and any
// other just one. The error lists every mistake in them, each with its position.
func Read(paths ...string) ([]*Scenario, error) {
	var (
		all      []*Scenario
		mistakes []error
		known    = library{}
	)
	for _, path := range paths {
		scenarios, err := readFile(path, known)
		all, mistakes = append(all, scenarios...), append(mistakes, err)
	}
	if err := errors.Join(mistakes...); err != nil {
		return nil, err
	}
	return all, nil
}

func readFile(path string, known library) ([]*Scenario, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	texts := [][]byte{data}
	if strings.EqualFold(filepath.Ext(path), ".jsonl") {
		texts = bytes.Split(data, []byte("\n"))
	}
	r := &reader{library: known, names: map[string]position{}}
	var scenarios []*Scenario
	for i, text := range texts {
		if len(bytes.TrimSpace(text)) > 0 {
			scenarios = append(scenarios, r.scenario(text, position{path, i + 1, 1}))
		}
	}
	if len(scenarios) == 0 {
		return nil, fmt.Errorf("%s: the file holds no scenario", path)
	}
	return scenarios, errors.Join(r.mistakes...)
}

// reader reads the scenarios of one file.
type reader struct {
	library  library
	names    map[string]position
	mistakes []error

	// Of the scenario being read.
	source *doc.Source
	origin position
}

func (r *reader) scenario(text []byte, origin position) *Scenario {
	source, faults := doc.ReadData(text)
	r.source, r.origin = source, origin
	for _, fault := range faults {
		// What is wrong inside the document is for the generator to refuse.
		if !strings.HasPrefix(fault.Pointer, "/document/") {
			r.mistakes = append(r.mistakes, fmt.Errorf("%s: %s", origin.plus(fault.Position), fault.Message))
		}
	}
	root := source.Root
	if !root.Exists() || !r.is(root, value.KindObject) {
		return nil
	}
	if !root.Member("name").Exists() && !root.Member("document").Exists() {
		r.failf(root, `this is not a scenario, which has a "name", a "document" and "steps"`)
		return nil
	}
	r.object(root, members{
		"name": value.KindString, "document": anyKind, "format": value.KindString, "tasks": value.KindObject,
		"steps": value.KindArray, "refused": value.KindObject, "source": anyKind,
	}, "name", "document")

	s := &Scenario{at: r.at(root), tasks: root.Member("tasks").Value, refused: root.Member("refused").Value}
	s.Name = r.name(root.Member("name"))
	if s.refused.Kind() == value.KindObject {
		r.object(root.Member("refused"), members{"code": anyKind, "docPath": anyKind, "cause": anyKind})
		if root.Member("steps").Value.Len() > 0 {
			r.failf(root.Member("refused"), `a scenario has "steps" or "refused", not both`)
		}
	}
	r.tasks(root.Member("tasks"))
	if s.document = r.document(root, text); s.document != nil {
		for _, node := range root.Member("steps").Items() {
			s.steps = append(s.steps, r.step(node, s.document))
		}
	}
	return s
}

func (r *reader) name(node doc.Node) string {
	name, ok := node.Value.Text()
	if earlier, taken := r.names[name]; ok && taken {
		r.failf(node, "the scenario on line %d is also called %q", earlier.line, name)
	} else if ok {
		r.names[name] = r.at(node)
	}
	return name
}

func (r *reader) document(scenario doc.Node, text []byte) *document {
	name, given := scenario.Member("format").Value.Text()
	if given && !slices.Contains(formats, name) {
		r.failf(scenario.Member("format"), "the format %q is none of %s", name, strings.Join(formats, ", "))
		return nil
	}
	node := scenario.Member("document")
	if !node.Exists() {
		return nil
	}
	path, byPath := node.Value.Text()
	if !byPath {
		var raw map[string]json.RawMessage
		if err := json.Unmarshal(text, &raw); err != nil {
			r.failf(node, "%v", err)
			return nil
		}
		return r.library.document("", raw["document"], check.Format(name), r.at(node))
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.origin.path), path)
	}
	data, err := doc.Load(path)
	if err != nil {
		r.failf(node, "cannot read the document: %v", err)
		return nil
	}
	return r.library.document(path, data, check.Format(name), position{path, 1, 1})
}

func (r *reader) tasks(tasks doc.Node) {
	for name, replies := range tasks.Members() {
		if r.is(replies, value.KindArray) && replies.Value.Len() == 0 {
			r.failf(replies, "the task %q needs at least one reply", name)
		}
		for _, reply := range replies.Items() {
			if !r.object(reply, members{"return": anyKind, "throw": value.KindObject, "echo": value.KindBool}) {
				continue
			}
			if echo, given := reply.Member("echo").Value.Bool(); reply.Value.Len() != 1 || given && !echo {
				r.failf(reply, `a reply is one of {"return": value}, {"throw": {"message": text}} and {"echo": true}`)
			} else if thrown := reply.Member("throw"); thrown.Exists() {
				r.object(thrown, members{"error": value.KindString, "message": value.KindString})
			}
		}
	}
}

func (r *reader) step(node doc.Node, d *document) step {
	actions := actionsOf[d.format]
	s := step{at: r.at(node), expect: node.Member("expect").Value}
	if d.checked == nil { // the refusal is the news, and the format may be a wrong guess
		return s
	}
	if !r.is(node, value.KindObject) {
		return s
	}
	choice := fmt.Sprintf("a step of a %s has one of %s, and may have \"expect\"", d.format, quoted(actions))
	for name, member := range node.Members() {
		action, known := actions[name]
		switch {
		case name == "expect":
			r.is(member, value.KindObject)
		case !known || s.action != "":
			r.failAtName(member, "unexpected %q: %s%s", name, choice,
				doc.Suggest(name, append(slices.Collect(maps.Keys(actions)), "expect")))
		default:
			s.action, s.argument = name, member.Value
			if action != nil {
				r.object(member, action)
			}
		}
	}
	if event := node.Member("run").Member("event"); event.Value.Kind() == value.KindObject {
		r.object(event, members{"type": value.KindString, "payload": anyKind}, "type")
	}
	if node.Value.With("expect", value.Value{}).Len() == 0 {
		r.failf(node, "no action: %s", choice)
	}
	return s
}

// members are those that an object may have, with their kinds.
type members map[string]value.Kind

const anyKind = value.KindAbsent

// object reports whether a node is an object with only the allowed members and all the required ones.
func (r *reader) object(node doc.Node, allowed members, required ...string) bool {
	before := len(r.mistakes)
	if !r.is(node, value.KindObject) {
		return false
	}
	for name, member := range node.Members() {
		kind, known := allowed[name]
		if !known {
			hint := doc.Suggest(name, slices.Collect(maps.Keys(allowed)))
			if hint == "" && len(allowed) > 0 {
				hint = "; the members here are " + quoted(allowed)
			}
			r.failAtName(member, "unknown member %q%s", name, hint)
		} else if kind != anyKind {
			r.is(member, kind)
		}
	}
	for _, name := range required {
		if !node.Member(name).Exists() {
			r.failf(node, "the member %q is missing", name)
		}
	}
	return len(r.mistakes) == before
}

func (r *reader) is(node doc.Node, kind value.Kind) bool {
	if node.Value.Kind() != kind {
		r.failf(node, "want %s, got %s", kind, show(node.Value))
	}
	return node.Value.Kind() == kind
}

func (r *reader) at(node doc.Node) position {
	return r.origin.plus(r.source.Locate(doc.Diagnostic{Pointer: node.Pointer}).Position)
}

func (r *reader) failf(node doc.Node, format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf("%s: %s", r.at(node), fmt.Sprintf(format, args...)))
}

func (r *reader) failAtName(node doc.Node, format string, args ...any) {
	at := r.origin.plus(r.source.Locate(doc.Diagnostic{Pointer: node.Pointer, AtName: true}).Position)
	r.mistakes = append(r.mistakes, fmt.Errorf("%s: %s", at, fmt.Sprintf(format, args...)))
}

func quoted[T any](byName map[string]T) string {
	return `"` + strings.Join(slices.Sorted(maps.Keys(byName)), `", "`) + `"`
}
