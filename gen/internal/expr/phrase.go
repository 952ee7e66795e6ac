package expr

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	relations = map[string]Relation{
		"$eq": Equal, "$ne": NotEqual, "$lt": Less, "$le": LessOrEqual, "$gt": Greater, "$ge": GreaterOrEqual,
	}
	// specialForms are the operators that have a node of their own, or are refused.
	specialForms = []string{
		"$const", "$map", "$seq", "$if", "$and", "$or", "$coalesce", "$default", "$call", "$valid", "$assert", "$lexical",
	}
)

const unlimited = math.MaxInt

func (p *Parser) phrase(node doc.Node, names []string) Expr {
	name := names[0]
	if len(names) == 1 {
		if e := p.operator(name, node, node.Member(name)); e != nil {
			return e
		}
	}
	switch {
	case within(names, flworKeys):
		return p.flwor(node)
	case within(names, quantifierKeys):
		return p.quantifier(node)
	}
	vocabulary := p.vocabulary()
	for _, name := range names {
		if !slices.Contains(vocabulary, name) {
			p.Add(doc.Diagnostic{
				Code: UnknownOperator, Pointer: node.Pointer, At: node.Member(name).Pointer,
				Message: fmt.Sprintf("unknown operator %q%s", name, doc.Suggest(name, vocabulary)),
			})
			return &Seq{Info: At(node.Pointer)}
		}
	}
	return p.Refuse(BadPhrase, node, "%s cannot share one object", strings.Join(names, " and "))
}

func within(names, allowed []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(allowed, name) })
}

// operator returns nil if there is none of that name.
func (p *Parser) operator(name string, node, operand doc.Node) Expr {
	info := At(node.Pointer)
	if read := p.Phrases[name]; read != nil {
		return read(p, node, operand)
	}
	if op := operators[name]; op != nil {
		return p.call(op, node, operand)
	}
	if relation, ok := relations[name]; ok {
		args := p.operands(name, operand, 2, 2)
		return &Compare{Info: info, Relation: relation, Left: args[0], Right: args[1]}
	}
	switch name {
	case "$const":
		return &Literal{info, operand.Value}
	case "$seq":
		return &Seq{info, p.operands(name, operand, 0, unlimited)}
	case "$and", "$or":
		return &Logic{info, name == "$or", p.operands(name, operand, 1, unlimited)}
	case "$coalesce":
		return &Coalesce{info, p.operands(name, operand, 1, unlimited)}
	case "$default":
		return &Coalesce{info, p.operands(name, operand, 2, 2)}
	case "$if":
		args := append(p.operands(name, operand, 2, 3), &Seq{Info: info})
		return &If{info, args[0], args[1], args[2]}
	case "$map":
		return p.pairs(node, operand)
	case "$call":
		return p.hostCall(node, operand)
	case "$valid", "$assert":
		if p.Arity(name, operand, 2, 2) {
			p.Expr(operand.Index(0))
			p.Refuse(NoSchemas, operand, "%s needs JSON Schema tests, which flow documents do not have", name)
		}
		return &Seq{Info: info}
	case "$lexical":
		if p.Arity(name, operand, 3, 3) {
			p.Refuse(NoProvider, operand, "$lexical needs a search provider, which flow documents do not have")
		}
		return &Seq{Info: info}
	}
	return nil
}

// Arity refuses an operand that is not an array of that many arguments.
func (p *Parser) Arity(name string, operand doc.Node, least, most int) bool {
	n := operand.Value.Len()
	isArray := operand.Value.Kind() == value.KindArray
	if isArray && least <= n && n <= most {
		return true
	}
	wanted, got := fmt.Sprintf("%d to %d ", least, most), operand.Value.Kind().String()
	switch {
	case least == most:
		wanted = fmt.Sprintf("%d ", least)
	case least == 0 && most == unlimited:
		wanted = ""
	case most == unlimited:
		wanted = fmt.Sprintf("%d or more ", least)
	}
	if isArray {
		got = fmt.Sprint(n)
	}
	p.Refuse(BadPhrase, operand, "%s takes an array of %sarguments, not %s", name, wanted, got)
	return false
}

// operands gives the least number of arguments even after a fault.
func (p *Parser) operands(name string, operand doc.Node, least, most int) []Expr {
	if !p.Arity(name, operand, least, most) {
		return make([]Expr, least)
	}
	return p.exprs(operand.Items())
}

func (p *Parser) call(op *Operator, node, operand doc.Node) Expr {
	call, args := &Call{Info: At(node.Pointer), Op: op}, []doc.Node{operand}
	if !op.Unary() {
		most := len(op.Params)
		if op.Variadic {
			most = unlimited
		}
		if !p.Arity(op.Name, operand, len(op.Params)-op.Optional, most) {
			return call
		}
		args = operand.Items()
	}
	for i, arg := range args {
		if op.Param(i) == Verbatim {
			call.Args = append(call.Args, &Literal{At(arg.Pointer), arg.Value})
		} else {
			call.Args = append(call.Args, p.Expr(arg))
		}
	}
	if op.Check != nil {
		p.Diagnostics = append(p.Diagnostics, op.Check(args)...)
	}
	if op.Prepare != nil {
		op.Prepare(p, call, args)
	}
	if op.Predicate {
		return NewCall(node.Pointer, "$boolean", call)
	}
	return call
}

func (p *Parser) pairs(node, operand doc.Node) Expr {
	object := &Map{Info: At(node.Pointer)}
	if p.Arity("$map", operand, 0, unlimited) {
		for _, pair := range operand.Items() {
			parts := p.operands("a pair of $map", pair, 2, 2)
			object.Pairs = append(object.Pairs, Pair{parts[0], parts[1]})
		}
	}
	return object
}

func (p *Parser) hostCall(node, operand doc.Node) Expr {
	name, ok := operand.Index(0).Value.Text()
	switch {
	case !ok:
		return p.Refuse(NotRegistered, operand, "$call takes an array of a function's name and then its arguments")
	case !p.AllowCalls:
		return p.Refuse(NotRegistered, operand.Index(0), "the function %q needs a Go method; name its type with -funcs", name)
	}
	return &HostCall{Info: At(node.Pointer), Name: name, Args: p.exprs(operand.Items()[1:])}
}
