package asl

import (
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
)

// language lowers the fields of one state whose meaning depends on its query language.
// A nil expression leaves the model's default in place.
type language interface {
	// arguments gives a Task's or a Parallel's effective input, a Pass's result or a Map's items.
	arguments() expr.Expr
	// exit and catch give the output and the variables of a way out: the state or a rule, and a catcher.
	exit(way doc.Node) (output, assign expr.Expr)
	catch(catcher doc.Node) (output, assign expr.Expr)
	// test gives the boolean of a Choice's rule.
	test(rule doc.Node) expr.Expr
	// template builds data from the state's input. The node may be absent.
	template(n doc.Node) expr.Expr
	// given lowers a field such as Seconds, and computed its twin, SecondsPath.
	given(n doc.Node, kind fieldKind) expr.Expr
	computed(n doc.Node, kind fieldKind) expr.Expr
}

// fieldKind is the type of a field that may be computed.
type fieldKind uint8

const (
	numberField fieldKind = iota
	timestampField
	textField
)

const (
	nameJSONPath = "JSONPath"
	nameJSONata  = "JSONata"
)

// languageOf returns the only language that has a field, or "" for both.
func languageOf(field string) string {
	switch {
	case slices.Contains([]string{"Arguments", "Output", "Items", "Condition"}, field):
		return nameJSONata
	case slices.Contains([]string{"Parameters", "Result", "ResultSelector"}, field), strings.HasSuffix(field, "Path"):
		return nameJSONPath
	}
	return ""
}

func asksForJSONata(fields doc.Node) bool { return text(fields.Member("QueryLanguage")) == nameJSONata }

func (s *stateChecker) chooseLanguage(fields doc.Node) {
	s.state.JSONata = s.jsonata || asksForJSONata(fields)
	if asked := fields.Member("QueryLanguage"); s.jsonata && text(asked) == nameJSONPath {
		s.fail(asked, codeLanguage, "a state of a JSONata machine cannot go back to JSONPath")
		s.state.JSONata = false
	}
	s.fields = s.ownFields(fields)
	if s.state.JSONata {
		s.language = jsonata{s}
	} else {
		s.language = newJSONPath(s)
	}
}

// ownFields is accepted for a part of the state. It also refuses the fields of the other language.
func (s *stateChecker) ownFields(object doc.Node) doc.Node {
	own := nameJSONPath
	if s.state.JSONata {
		own = nameJSONata
	}
	object = s.accepted(object)
	for name, field := range object.Members() {
		if other := languageOf(name); other != "" && other != own {
			s.failName(field, codeLanguage, "%q is a field of %s, and the state %q uses %s", name, other, s.state.Name, own)
			object = without(object, name)
		}
	}
	return object
}
