package expr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

// The codes of a stylesheet that is refused.
const (
	BadStylesheet        = "JT0001"
	BadRule              = "JT0002"
	BadMatch             = "JT0003"
	BadStylesheetVersion = "JT0004"
	NoSchemaMatches      = "JT0006"
	BadBody              = "JT0007"
)

// ParseStylesheet returns a JSLT stylesheet, or else its faults.
func (p *Parser) ParseStylesheet(node doc.Node) (*Query, []doc.Diagnostic) {
	r := &sheetReader{
		sheet: &Stylesheet{Info: At(node.Pointer), Input: &Var{Name: "root"}, Location: &Var{Name: "path"}},
		modes: map[string]*Mode{}, fallback: Mode{Unmatched: Share, Pointer: node.Pointer},
	}
	rules := r.envelope(node)
	// The format puts every fault of shape before those of paths and bodies.
	for _, rule := range rules {
		r.checkRule(rule)
	}
	if r.Failed() {
		return nil, r.Diagnostics
	}
	bodies := *p
	bodies.Vars = slices.Concat(p.Vars, []*Var{r.sheet.Input, r.sheet.Location})
	bodies.Phrases = map[string]func(*Parser, doc.Node, doc.Node) Expr{"$apply": r.apply}
	for i, rule := range rules {
		r.rule(&bodies, i, rule)
	}
	if r.Failed() {
		return nil, r.Diagnostics
	}
	for _, mode := range r.sheet.Modes {
		slices.SortFunc(mode.Rules, func(a, b Rule) int {
			return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(b.Number, a.Number))
		})
	}
	return New(node, r.sheet), nil
}

type sheetReader struct {
	doc.Report
	sheet    *Stylesheet
	modes    map[string]*Mode
	fallback Mode  // what a mode is until the envelope says more
	current  *Mode // of the rule at hand
}

func (r *sheetReader) mode(name string) *Mode {
	if r.modes[name] == nil {
		mode := r.fallback
		mode.Name = name
		r.modes[name], r.sheet.Modes = &mode, append(r.sheet.Modes, &mode)
	}
	return r.modes[name]
}

// is refuses a node of another kind, and one that is missing.
func (r *sheetReader) is(code string, node doc.Node, what string, kind value.Kind) bool {
	switch got := node.Value.Kind(); got {
	case kind:
		return true
	case value.KindAbsent:
		r.Errorf(code, node.Pointer, "%s is missing", what)
	default:
		r.Errorf(code, node.Pointer, "%s must be %s, not %s", what, kind, got)
	}
	return false
}

// optional is like is for a member that may be missing.
func (r *sheetReader) optional(code string, object doc.Node, name string, kind value.Kind) {
	if member := object.Member(name); member.Exists() {
		r.is(code, member, `"`+name+`"`, kind)
	}
}

// only refuses the members of other names, and reports whether there are none.
func (r *sheetReader) only(code string, object doc.Node, what string, names ...string) bool {
	for name, member := range object.Members() {
		if !slices.Contains(names, name) {
			r.Errorf(code, member.Pointer, "%s has no member %q%s", what, name, doc.Suggest(name, names))
			r.Diagnostics[len(r.Diagnostics)-1].AtName = true
		}
	}
	return within(keys(object), names)
}

// envelope reads the modes, the unnamed one first, and returns the rules.
func (r *sheetReader) envelope(node doc.Node) []doc.Node {
	if kind := node.Value.Kind(); kind != value.KindObject {
		if r.mode(""); kind != value.KindArray {
			r.Errorf(BadStylesheet, node.Pointer, `a stylesheet is an array of rules, or an object with "$jslt" and "rules", not %s`, kind)
		}
		return node.Items()
	}
	r.only(BadStylesheet, node, "a stylesheet", "$jslt", "rules", "unmatched", "modes")
	version := node.Member("$jslt")
	if text, _ := version.Value.Text(); !version.Exists() {
		r.Errorf(BadStylesheet, version.Pointer, `a stylesheet that is an object needs "$jslt": "0.1"`)
	} else if text != "0.1" {
		r.Errorf(BadStylesheetVersion, version.Pointer, `the stylesheet version must be "0.1", not %s`, version.Value)
	}
	r.is(BadStylesheet, node.Member("rules"), `"rules"`, value.KindArray)
	if unmatched := node.Member("unmatched"); unmatched.Exists() {
		r.disposition(&r.fallback, unmatched)
	}
	r.mode("")
	r.optional(BadStylesheet, node, "modes", value.KindObject)
	for name, mode := range node.Member("modes").Members() {
		if r.is(BadStylesheet, mode, "a mode", value.KindObject) && r.only(BadStylesheet, mode, "a mode", "unmatched") {
			r.disposition(r.mode(name), mode.Member("unmatched"))
		}
	}
	return node.Member("rules").Items()
}

func (r *sheetReader) disposition(mode *Mode, node doc.Node) {
	if !r.is(BadStylesheet, node, `"unmatched"`, value.KindString) {
		return
	}
	text, _ := node.Value.Text()
	if known := []string{string(Share), string(Fresh), string(Strict)}; !slices.Contains(known, text) {
		r.Errorf(BadStylesheet, node.Pointer, `"unmatched" must be "share", "fresh" or "error", not %q%s`, text, doc.Suggest(text, known))
	}
	mode.Unmatched, mode.Pointer = Disposition(text), node.Pointer
}

func (r *sheetReader) checkRule(rule doc.Node) {
	if !r.is(BadRule, rule, "a rule", value.KindObject) {
		return
	}
	if r.only(BadRule, rule, "a rule", "match", "mode", "priority", "body") && !rule.Member("body").Exists() {
		r.Errorf(BadRule, rule.Member("body").Pointer, `a rule needs a "body"`)
	}
	r.optional(BadRule, rule, "mode", value.KindString)
	r.optional(BadRule, rule, "priority", value.KindNumber)
	switch match := rule.Member("match"); match.Value.Kind() {
	case value.KindAbsent, value.KindString:
	case value.KindObject:
		if match.Value.Len() == 0 {
			r.Errorf(BadMatch, match.Pointer, `"match" is empty; a rule without "match" applies to every value`)
		}
		r.only(BadMatch, match, `"match"`, "path", "schema")
		r.optional(BadMatch, match, "path", value.KindString)
	default:
		r.Errorf(BadMatch, match.Pointer, `"match" must be a path, or an object with "path", not %s`, match.Value.Kind())
	}
}

// rule reads a rule whose shape is right.
func (r *sheetReader) rule(bodies *Parser, number int, node doc.Node) {
	rule := Rule{Pointer: node.Pointer, Number: number, Priority: -1}
	match := node.Member("match")
	pattern := match
	if match.Value.Kind() == value.KindObject {
		pattern = match.Member("path")
	}
	if pattern.Exists() {
		rule.Pattern, _ = pattern.Value.Text()
		rule.Match, rule.Priority = r.pattern(pattern.Pointer, rule.Pattern), 0
	}
	if schema := match.Member("schema"); schema.Exists() {
		r.Errorf(NoSchemaMatches, schema.Pointer, "matching by schema needs JSON Schema tests, which flow documents do not have; a filter in the path can test a value")
	}
	if priority, ok := node.Member("priority").Value.Float(); ok {
		rule.Priority = priority
	}
	modeName, _ := node.Member("mode").Value.Text()
	r.current, bodies.Report = r.mode(modeName), doc.Report{}
	rule.Body = bodies.Document(node.Member("body"))
	for _, fault := range bodies.Diagnostics {
		fault.Code, fault.Message = BadBody, fault.Code+" "+fault.Message
		r.Add(fault)
	}
	r.current.Rules = append(r.current.Rules, rule)
}

func (r *sheetReader) pattern(pointer, text string) *Path {
	if !strings.HasPrefix(text, "$") {
		r.Errorf(BadMatch, pointer, "invalid path %q: it must begin with $", text)
		return nil
	}
	e, err := ParsePath(pointer, &Root{At(pointer)}, text, 1)
	if err != nil {
		r.Errorf(BadMatch, pointer, "%v", err)
		return nil
	}
	if path, ok := e.(*Path); ok {
		return path
	}
	return &Path{Info: At(pointer), Base: e}
}

func (r *sheetReader) apply(p *Parser, phrase, operand doc.Node) Expr {
	e, selector := &Apply{Info: At(phrase.Pointer), Mode: r.current}, operand
	if operand.Value.Kind() == value.KindArray {
		if !p.Arity("$apply", operand, 1, 2) {
			return &Seq{Info: e.Info}
		}
		selector = operand.Index(0)
	}
	if mode := operand.Index(1); mode.Exists() {
		name, ok := mode.Value.Text()
		if !ok {
			return p.Refuse(BadPhrase, mode, "the mode of $apply must be a literal string, not %s", mode.Value.Kind())
		}
		e.Mode = r.mode(name)
	}
	e.Select = p.Expr(selector)
	base := e.Select
	if path, ok := base.(*Path); ok {
		base = path.Base
	}
	switch base := base.(type) {
	case *Root:
		e.Located = true
	case *Ref:
		e.Located = base.Var == r.sheet.Input
	}
	return e
}
