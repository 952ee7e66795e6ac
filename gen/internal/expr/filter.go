package expr

import (
	"math"
	"regexp"
	"strconv"

	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	number = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?`)
	word   = regexp.MustCompile(`^[a-z][a-z0-9_]*`)
)

func (p *pathParser) filter() Filter {
	outer := p.item
	defer func() { p.item = outer }()
	p.item = &Var{Name: "item"}
	return Filter{p.item, p.disjunction()}
}

// deeper counts one level of nesting, until the function that it returns is called.
func (p *pathParser) deeper() func() {
	if p.depth++; p.depth > MaxNesting {
		p.fail("the filter nests more than %d deep", MaxNesting)
	}
	return func() { p.depth-- }
}

func (p *pathParser) disjunction() Expr {
	defer p.deeper()()
	return p.chain("||", func() Expr { return p.chain("&&", p.basic) })
}

func (p *pathParser) chain(operator string, operand func() Expr) Expr {
	operands := []Expr{operand()}
	for p.token(operator) {
		operands = append(operands, operand())
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return &Logic{At(p.pointer), operator == "||", operands}
}

func (p *pathParser) basic() Expr {
	if p.token("!") {
		if p.at("(") {
			return NewCall(p.pointer, "$not", p.basic())
		}
		return NewCall(p.pointer, "$not", p.asTest(p.operand()))
	}
	if p.token("(") {
		defer p.closing(")")
		return p.disjunction()
	}
	left := p.operand()
	for _, relation := range []Relation{Equal, NotEqual, LessOrEqual, GreaterOrEqual, Less, Greater} {
		if !p.token(string(relation)) {
			continue
		}
		compare := &Compare{Info: At(p.pointer), Relation: relation, Left: p.asValue(left), Right: p.asValue(p.operand()), InFilter: true}
		if relation != NotEqual {
			return compare
		}
		compare.Relation = Equal
		return NewCall(p.pointer, "$not", compare)
	}
	return p.asTest(left)
}

// operand reads a literal, a path or a call.
func (p *pathParser) operand() Expr {
	info := At(p.pointer)
	switch {
	case p.take("@"):
		return p.path(&Ref{info, p.item})
	case p.take("$"):
		return p.path(&Root{info})
	case p.at(`'"`):
		return &Literal{info, value.String(p.quoted())}
	}
	name := p.match(word)
	if name != "" && p.take("(") {
		return p.function(name)
	}
	if name == "" {
		name = p.match(number)
	}
	literal, err := value.Parse(name)
	if n, _ := strconv.ParseFloat(name, 64); math.IsInf(n, 0) && number.MatchString(name) {
		literal = value.Float(n)
	} else if err != nil {
		p.pos -= len(name)
		p.expected("a path, a literal or a function")
	}
	return &Literal{info, literal}
}

func (p *pathParser) function(name string) Expr {
	defer p.deeper()()
	p.skipSpace()
	var args []Expr
	switch name {
	case "length":
		args = []Expr{p.asValue(p.operand())}
	case "count":
		name, args = "$count", []Expr{p.asNodes(p.operand())}
	case "value":
		args = []Expr{p.asNodes(p.operand())}
	case "match", "search":
		subject := p.asValue(p.operand())
		if !p.token(",") {
			p.expected("',' and a pattern")
		}
		args = []Expr{subject, p.asValue(p.operand())}
	default:
		p.fail("%s is none of the functions length, count, match, search and value", name)
		return &Seq{}
	}
	p.closing(")")
	return NewCall(p.pointer, name, args...)
}

func isLogical(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Op.Result == shape.BoolType
}

func (p *pathParser) asTest(e Expr) Expr {
	switch e.(type) {
	case *Path, *Ref, *Root:
		return NewCall(p.pointer, "$exists", e)
	}
	if !isLogical(e) {
		p.expected("a comparison")
	}
	return e
}

func (p *pathParser) asNodes(e Expr) Expr {
	switch e.(type) {
	case *Path, *Ref, *Root:
	default:
		p.fail("the function takes a path")
	}
	return e
}

func (p *pathParser) asValue(e Expr) Expr {
	if isLogical(e) {
		p.fail("match and search are tests, and have no value")
	}
	if path, ok := e.(*Path); ok {
		for _, segment := range path.Segments {
			if !segment.Singular() {
				p.fail("a path that is used as a value may have only names and indexes")
			}
		}
	}
	return e
}
