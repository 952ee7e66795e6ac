package goexpr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

// Go's levels of precedence.
const (
	precOr = iota + 1
	precAnd
	precCompare
	precAdd
	precMultiply
	precUnary
	precPrimary
)

var precedences = map[string]int{
	"||": precOr, "&&": precAnd, "+": precAdd, "-": precAdd, "*": precMultiply, "/": precMultiply,
	"==": precCompare, "!=": precCompare, "<": precCompare, "<=": precCompare, ">": precCompare, ">=": precCompare,
}

// code is a piece of Go. Unlike jennifer's, it is immutable and knows which variables it reads,
// and it asks nothing of the file or of a binding until it is rendered.
type code struct {
	format  string // Go text of our own, with %s for each argument
	args    []*code
	local   *local                         // if set, the code is this variable
	foreign func(args []jen.Code) jen.Code // if set, it renders the code

	op      string // the outermost operator, if any
	prec    int
	size    int
	costly  bool // it calls a function
	literal bool // it is a constant
}

// local is a variable or label. It is named when it is first rendered.
type local struct {
	hint, name string
	live       bool
}

var (
	yes, no = literal("true"), literal("false")
	zero    = literal("0")
	null    = literal("nil")
)

func newLocal(hint string) *code { return &code{local: &local{hint: hint}, prec: precPrimary, size: 1} }

func compose(prec int, format string, args ...*code) *code {
	c := &code{format: format, args: args, prec: prec, size: 1}
	for _, arg := range args {
		c.size += arg.size
		c.costly = c.costly || arg.costly
	}
	return c
}

// primary is an operand that costs next to nothing, or a statement.
func primary(format string, args ...*code) *code { return compose(precPrimary, format, args...) }

func literal(text string) *code {
	c := primary(text)
	if c.literal = true; text[0] == '-' {
		c.prec = precUnary
	}
	return c
}

func quote(text string) *code { return literal(strconv.Quote(text)) }

func integer[T int | int64](n T) *code { return literal(strconv.FormatInt(int64(n), 10)) }

func boolean(b bool) *code {
	if b {
		return yes
	}
	return no
}

func foreign(render func(args []jen.Code) jen.Code, args ...*code) *code {
	c := primary("", args...)
	c.foreign = render
	return c
}

// lazy is a foreign operand without arguments.
func lazy[T jen.Code](render func() T) *code {
	return foreign(func([]jen.Code) jen.Code { return render() })
}

func qualified(path, name string) *code {
	return lazy(func() *jen.Statement { return jen.Qual(path, name) })
}

func queryName(name string) *code { return qualified(gofile.Query, name) }

func valueName(name string) *code { return qualified(gofile.Value, name) }

func commas(args ...*code) *code {
	return primary(strings.TrimPrefix(strings.Repeat(", %s", len(args)), ", "), args...)
}

func call(function *code, args ...*code) *code {
	c := primary("%s(%s)", function, commas(args...))
	c.costly = true
	return c
}

func queryCall(name string, args ...*code) *code { return call(queryName(name), args...) }

func (c *code) method(name string, args ...*code) *code {
	return call(primary("%s."+name, c.above(precPrimary)), args...)
}

func (c *code) index(i *code) *code { return primary("%s[%s]", c.above(precPrimary), i) }

func length(c *code) *code { return primary("len(%s)", c) }

// cheap reports whether the code may be repeated.
func (c *code) cheap() bool {
	const maxSize = 10
	return !c.costly && c.size <= maxSize
}

// above returns the code as an operand that binds at least as tightly as prec.
func (c *code) above(prec int) *code {
	if c.prec >= prec {
		return c
	}
	return primary("(%s)", c)
}

func unary(op string, operand *code) *code {
	c := compose(precUnary, op+"%s", operand.above(precPrimary))
	c.op = op
	return c
}

func binary(left *code, op string, right *code) *code {
	prec := precedences[op]
	leftPrec := prec
	if prec == precCompare {
		leftPrec++
	}
	c := compose(prec, "%s "+op+" %s", left.above(leftPrec), right.above(prec+1))
	c.op = op
	return c
}

func (c *code) isUnary(op string) bool { return c.op == op && len(c.args) == 1 }

func (c *code) address() *code {
	if c.isUnary("*") {
		return c.args[0]
	}
	return unary("&", c)
}

// owner returns a struct as the operand of a selector, which follows one pointer by itself.
func (c *code) owner() *code {
	if c.isUnary("*") {
		return c.args[0]
	}
	return c
}

func not(c *code) *code {
	switch {
	case c == yes || c == no:
		return boolean(c == no)
	case c.isUnary("!"):
		return c.args[0]
	case c.op == "==":
		return binary(c.args[0], "!=", c.args[1])
	case c.op == "!=":
		return binary(c.args[0], "==", c.args[1])
	}
	return unary("!", c)
}

func and(operands ...*code) *code { return junction("&&", yes, operands) }

func or(operands ...*code) *code { return junction("||", no, operands) }

func junction(op string, neutral *code, operands []*code) *code {
	var flat []*code
	for _, operand := range operands {
		switch {
		case operand == not(neutral):
			return operand
		case operand.op == op:
			flat = append(flat, operand.args...)
		case operand != neutral:
			flat = append(flat, operand)
		}
	}
	switch flat = slices.Compact(flat); len(flat) {
	case 0:
		return neutral
	case 1:
		return flat[0]
	}
	c := compose(precedences[op], "", flat...)
	c.op = op
	return c
}

// eachLocal calls visit for the variables that the code reads.
func (c *code) eachLocal(visit func(*local)) {
	if c.local != nil {
		visit(c.local)
	}
	for _, arg := range c.args {
		arg.eachLocal(visit)
	}
}
