package expr

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	flworKeys      = []string{"$fold", "$for", "$let", "$as", "$where", "$groupby", "$orderby", "$count", "$return"}
	quantifierKeys = []string{"$some", "$every", "$satisfies"}
	loopKeys       = []string{"$in", "$at", "$allowing-empty", "$window", "$size", "$step"}
	orderKeys      = []string{"$key", "$dir", "$empty", "$collation"}

	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*`)
)

// binder reads the clauses of one phrase, whose variables must have distinct names.
type binder struct {
	*Parser
	outer int // how many of Vars belong to enclosing phrases
	names []string
}

func (p *Parser) open() *binder { return &binder{Parser: p, outer: len(p.Vars)} }

func (b *binder) close() { b.Vars = b.Vars[:b.outer] }

// reserve makes a variable that is not yet in scope.
func (b *binder) reserve(name string, node doc.Node) *Var {
	switch {
	case name == "" || variableName.FindString(name) != name:
		b.Refuse(BadPhrase, node, "a variable's name is a letter or _ and then letters, digits or _, not %q", name)
	case slices.Contains(b.names, name):
		b.Refuse(DuplicateBinding, node, "the variable %q is bound twice in one phrase", name)
	}
	b.names = append(b.names, name)
	return &Var{Name: name}
}

// position binds the variable that a string names, or returns nil if the node is missing.
func (b *binder) position(clause string, node doc.Node) *Var {
	if !node.Exists() {
		return nil
	}
	name, ok := node.Value.Text()
	if !ok {
		b.Refuse(BadPhrase, node, "%s takes a variable's name, not %s", clause, node.Value.Kind())
		return nil
	}
	v := b.reserve(name, node)
	b.Vars = append(b.Vars, v)
	return v
}

// clause returns a clause that is an object of variables, after refusing any other.
func (b *binder) clause(phrase doc.Node, name string) doc.Node {
	node := phrase.Member(name)
	if node.Exists() && (node.Value.Kind() != value.KindObject || node.Value.Len() == 0) {
		b.Refuse(BadPhrase, node, "%s takes an object with at least one variable", name)
	}
	return node
}

func (b *binder) binding(name string, node doc.Node) Binding {
	return Binding{b.reserve(name, node), b.Expr(node)}
}

// plain reads a binding that could be mistaken for one of $for, and puts it in scope.
func (b *binder) plain(name string, node doc.Node) Binding {
	var binding Binding
	if hasAny(node, loopKeys) {
		binding = Binding{b.reserve(name, node), b.Refuse(BadPhrase, node, "only a $for binding can have $in and its options")}
	} else {
		binding = b.binding(name, node)
	}
	b.Vars = append(b.Vars, binding.Var)
	return binding
}

func hasAny(node doc.Node, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return node.Member(name).Exists() })
}

func (p *Parser) quantifier(node doc.Node) Expr {
	every := node.Member("$every").Exists()
	if node.Value.Len() != 2 || !node.Member("$satisfies").Exists() {
		return p.Refuse(BadPhrase, node, "a quantifier has $satisfies and either $some or $every")
	}
	b, clause := p.open(), "$some"
	defer b.close()
	if every {
		clause = "$every"
	}
	e := &Quantifier{Info: At(node.Pointer), Every: every}
	for name, source := range b.clause(node, clause).Members() {
		binding := b.plain(name, source)
		e.For = append(e.For, For{Var: binding.Var, Source: binding.Value})
	}
	e.Test = p.Expr(node.Member("$satisfies"))
	return e
}

func (p *Parser) flwor(node doc.Node) Expr {
	has := func(name string) bool { return node.Member(name).Exists() }
	if !has("$return") || !hasAny(node, []string{"$for", "$let", "$fold"}) {
		return p.Refuse(BadPhrase, node, "this phrase needs $return and at least one of $for, $let and $fold")
	}
	b := p.open()
	defer b.close()
	e := &FLWOR{Info: At(node.Pointer), Fold: b.fold(node)}
	for name, source := range b.clause(node, "$for").Members() {
		e.For = append(e.For, b.loop(name, source))
	}
	if e.Fold != nil {
		b.Vars = append(b.Vars, e.Fold.Var)
	}
	for name, source := range b.clause(node, "$let").Members() {
		e.Let = append(e.Let, b.plain(name, source))
	}
	b.assertions(e, b.clause(node, "$as"))
	if has("$where") {
		e.Where = p.Expr(node.Member("$where"))
	}
	if has("$groupby") {
		b.groupBy(e, b.clause(node, "$groupby"))
	}
	e.OrderBy = p.orderBy(node.Member("$orderby"))
	e.Count = b.position("$count", node.Member("$count"))
	e.Return = p.Expr(node.Member("$return"))
	return e
}

func (b *binder) fold(phrase doc.Node) *Binding {
	node := b.clause(phrase, "$fold")
	for name, initial := range node.Members() {
		if node.Value.Len() > 1 {
			b.Refuse(BadPhrase, node, "$fold binds exactly one variable")
		}
		return new(b.binding(name, initial))
	}
	return nil
}

// TupleVars returns the variables of For and Let.
func (e *FLWOR) TupleVars() []*Var {
	var vars []*Var
	for _, loop := range e.For {
		vars = append(vars, loop.Var)
		if loop.At != nil {
			vars = append(vars, loop.At)
		}
	}
	for _, binding := range e.Let {
		vars = append(vars, binding.Var)
	}
	return vars
}

func (b *binder) assertions(e *FLWOR, node doc.Node) {
	for name, schema := range node.Members() {
		if slices.ContainsFunc(e.TupleVars(), func(v *Var) bool { return v.Name == name }) {
			b.Refuse(NoSchemas, schema, "$as needs JSON Schema tests, which flow documents do not have")
		} else {
			b.Refuse(NotBound, schema, "this phrase's $for and $let do not bind %q", name)
		}
	}
}

func (b *binder) groupBy(e *FLWOR, node doc.Node) {
	for name, key := range node.Members() {
		e.GroupBy = append(e.GroupBy, b.binding(name, key))
	}
	for _, v := range e.TupleVars() {
		e.Grouped = append(e.Grouped, Binding{&Var{Name: v.Name}, &Ref{At(node.Pointer), v}})
	}
	for _, binding := range slices.Concat(e.GroupBy, e.Grouped) {
		b.Vars = append(b.Vars, binding.Var)
	}
}

func (b *binder) loop(name string, node doc.Node) For {
	loop := For{Var: b.reserve(name, node)}
	source, extended := node, hasAny(node, loopKeys)
	if extended {
		source = b.options(node, loopKeys)
	}
	loop.Source = b.Expr(source)
	b.Vars = append(b.Vars, loop.Var)
	if !extended {
		return loop
	}
	loop.At, loop.Window = b.position("$at", node.Member("$at")), b.window(node)
	if allow := node.Member("$allowing-empty"); allow.Exists() {
		var ok bool
		if loop.AllowEmpty, ok = allow.Value.Bool(); !ok {
			b.Refuse(BadPhrase, allow, "$allowing-empty is true or false")
		}
	}
	return loop
}

// options refuses members that are not allowed, and returns the first allowed one, which is required.
func (p *Parser) options(node doc.Node, allowed []string) doc.Node {
	for name, member := range node.Members() {
		if !slices.Contains(allowed, name) {
			p.Refuse(BadPhrase, member, "%q does not go with %s%s", name, allowed[0], doc.Suggest(name, allowed))
		}
	}
	required := node.Member(allowed[0])
	if !required.Exists() {
		p.Refuse(BadPhrase, node, "%s is missing", allowed[0])
	}
	return required
}

// choice reports whether an optional member is the second of its two words.
func (p *Parser) choice(node doc.Node, name string, words ...string) bool {
	member := node.Member(name)
	word, _ := member.Value.Text()
	if member.Exists() && !slices.Contains(words, word) {
		p.Refuse(BadPhrase, member, `%s is "%s", not %s`, name, strings.Join(words, `" or "`), member.Value)
	}
	return word == words[1]
}

func (p *Parser) window(node doc.Node) *Window {
	if !node.Member("$window").Exists() {
		if node.Member("$size").Exists() || node.Member("$step").Exists() {
			p.Refuse(BadPhrase, node, "$size and $step need $window")
		}
		return nil
	}
	window := &Window{Sliding: p.choice(node, "$window", "tumbling", "sliding"), Size: p.width(node, "$size"), Step: 1}
	switch {
	case node.Member("$step").Exists():
		window.Step = p.width(node, "$step")
	case !window.Sliding:
		window.Step = window.Size
	}
	return window
}

func (p *Parser) width(node doc.Node, name string) int64 {
	n, _ := node.Member(name).Value.Float()
	if n < 1 || n != math.Trunc(n) {
		p.Refuse(BadPhrase, node.Member(name), "a window needs a positive integer as its %s", name)
	}
	return int64(min(n, math.MaxInt32)) // no sequence is longer
}

func (p *Parser) orderBy(node doc.Node) []OrderKey {
	if !node.Exists() {
		return nil
	}
	specs := []doc.Node{node}
	if node.Value.Kind() == value.KindArray {
		if specs = node.Items(); len(specs) == 0 {
			p.Refuse(BadPhrase, node, "$orderby needs at least one key")
		}
	}
	keys := make([]OrderKey, len(specs))
	for i, spec := range specs {
		keys[i] = p.orderKey(spec)
	}
	return keys
}

func (p *Parser) orderKey(spec doc.Node) OrderKey {
	if !hasAny(spec, orderKeys) {
		return OrderKey{Key: p.Expr(spec)}
	}
	key := OrderKey{
		Key:           p.Expr(p.options(spec, orderKeys)),
		Descending:    p.choice(spec, "$dir", "asc", "desc"),
		EmptyGreatest: p.choice(spec, "$empty", "least", "greatest"),
	}
	collation := spec.Member("$collation")
	if name, ok := collation.Value.Text(); ok {
		p.Refuse(NotRegistered, collation, "there is no collation %q: strings sort by code point", name)
	} else if collation.Exists() {
		p.Refuse(BadPhrase, collation, "$collation takes a name")
	}
	return key
}
