package stubs

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/typecheck"
)

// Tasks adds the methods that owner lacks for a document's tasks.
func (s *Sheet) Tasks(owner *types.Named, d *model.Document, bindings shape.Bindings) {
	arguments := typecheck.Infer(d, bindings).Arguments
	var callbacks map[*model.Task]bool
	if d.Machine != nil {
		callbacks = d.Machine.CallbackTasks()
	}
	for _, task := range d.Tasks {
		if !s.claim(owner, task.Method) {
			continue
		}
		params := s.contextParameter() + ", input " + s.parameterType(task.Method, "Input", arguments[task].Input)
		if task.HasWith {
			params += ", with " + s.parameterType(task.Method, "With", arguments[task].With)
		}
		comment := fmt.Sprintf("%s is task %q", task.Method, task.Name)
		if task.Version != "" {
			comment += fmt.Sprintf(", version %q", task.Version)
		}
		if callbacks[task] {
			s.method(owner, task.Method, fmt.Sprintf("(%s) error", params), comment+". Its outcome comes with asl.TokenOf(ctx).")
		} else {
			s.method(owner, task.Method, fmt.Sprintf("(%s) (%s, error)", params, s.dynamic()), comment+".")
		}
	}
}

// parameterType spells a parameter's type. It declares one for an object that a query builds.
func (s *Sheet) parameterType(method, role string, t *shape.Type) string {
	name, spelt := method+role, s.spell(t)
	if !strings.HasPrefix(spelt, "struct") || s.added[name] || s.home.Scope().Lookup(name) != nil {
		return spelt
	}
	s.added[name] = true
	fmt.Fprintf(&s.text, "\n// %s is what %s is given as its `%s`.\ntype %[1]s %[4]s\n", name, method, strings.ToLower(role), spelt)
	return name
}

func (s *Sheet) dynamic() string {
	s.imports[gofile.Value] = true
	return "value.Value"
}

// spell returns a Go type that holds every value of t.
func (s *Sheet) spell(t *shape.Type) string {
	if t.Go != nil && shape.CanSpell(t.Go.Type, t.Go.Home) {
		return types.TypeString(t.Go.Type, s.qualifier)
	}
	switch form := t.Form; {
	case t.Go != nil:
	case form == shape.Bool:
		return "bool"
	case form == shape.Number:
		return "float64"
	case form == shape.String:
		return "string"
	case form == shape.Array:
		return "[]" + s.spell(t.Elem)
	case form == shape.Object && t.Elem != nil:
		return "map[string]" + s.spell(t.Child())
	case form == shape.Object && !slices.ContainsFunc(t.MemberNames(), untaggable):
		return s.spellStruct(t)
	case form == shape.Union:
		return s.spellUnion(t)
	}
	return s.dynamic()
}

func (s *Sheet) spellUnion(t *shape.Type) string {
	// Spelling an option notes its imports, which must not stay if the options disagree.
	trial, options := New(s.home), t.NonNull().Alternatives()
	first := trial.spell(options[0])
	if slices.ContainsFunc(options[1:], func(option *shape.Type) bool { return trial.spell(option) != first }) {
		return s.dynamic()
	}
	if t.May(shape.Null) {
		return nullable(s.spell(options[0]))
	}
	return s.spell(options[0])
}

func nullable(spelt string) string {
	for _, prefix := range []string{"*", "[]", "map[", "value.Value"} {
		if strings.HasPrefix(spelt, prefix) {
			return spelt
		}
	}
	return "*" + spelt
}

func (s *Sheet) spellStruct(t *shape.Type) string {
	fields, text := names.Assign(t.MemberNames()), "struct {"
	for _, member := range t.Members {
		spelt, tag := s.spell(member.Type), member.Name
		if member.Optional {
			spelt, tag = nullable(spelt), tag+",omitzero"
		}
		text += fmt.Sprintf("\n%s %s `json:%q`\n", fields[member.Name], spelt, tag)
	}
	return strings.ReplaceAll(text, "\n\n", "\n") + "}"
}

// untaggable reports whether a member's name may not survive in a struct tag.
func untaggable(name string) bool {
	return name == "" || name == "-" || strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("$-./:@_ ", r)
	})
}
