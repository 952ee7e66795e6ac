package goexpr

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// namer counts the variables named after each word.
type namer map[string]int

func (n namer) name(hint string) string {
	const maxLength = 20
	word := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' {
			return r
		}
		return -1
	}, strings.ToLower(hint))
	if word == "" || len(word) > maxLength || word == "edge" { // graphs number their own edges
		word = "item"
	}
	for {
		n[word]++
		if name := word + strconv.Itoa(n[word]); types.Universe.Lookup(name) == nil {
			return name
		}
	}
}

type renderer struct{ names namer }

func (r renderer) code(c *code) *jen.Statement {
	switch {
	case c.local != nil:
		if c.local.name == "" {
			c.local.name = r.names.name(c.local.hint)
		}
		return jen.Id(c.local.name)
	case c.op == "&&" || c.op == "||":
		return r.junction(c)
	case c.foreign != nil:
		args := make([]jen.Code, len(c.args))
		for i, arg := range c.args {
			args[i] = r.code(arg)
		}
		return jen.Add(c.foreign(args))
	}
	rendered := jen.Null()
	for i, text := range strings.SplitN(c.format, "%s", len(c.args)+1) {
		if text != "" {
			rendered.Id(text)
		}
		if i < len(c.args) {
			rendered.Add(r.code(c.args[i]))
		}
	}
	return rendered
}

// junction writes a chain of && or || that vet accepts: it drops an operand that is there already,
// and wraps in a conversion one that vet would call redundant or suspect.
func (r renderer) junction(c *code) *jen.Statement {
	const wrapAt = 3 // operands that call a function, on one line
	rendered, seen, calls := jen.Null(), map[string]bool{}, 0
	for i, operand := range c.args {
		next := r.code(operand.above(c.prec))
		if operand.costly {
			calls++
		} else {
			claims := claimsOf(parseExpr(next), c.op)
			if !slices.ContainsFunc(claims, func(c claim) bool { return !seen[c.text] }) {
				continue
			}
			if slices.ContainsFunc(claims, func(c claim) bool { return seen[c.text] || seen[c.subject] }) {
				next = jen.Bool().Call(next)
			}
			for _, claim := range claims {
				seen[claim.text], seen[claim.subject] = true, true
			}
		}
		if i > 0 {
			if rendered.Op(c.op); calls > wrapAt {
				rendered.Line()
				calls = 1
			}
		}
		rendered.Add(next)
	}
	return rendered
}

// claim is an operand of a chain. Two with one subject compare the same thing with constants.
type claim struct{ text, subject string }

func claimsOf(e ast.Expr, op string) []claim {
	e = ast.Unparen(e)
	text := types.ExprString(e)
	if b, ok := e.(*ast.BinaryExpr); ok {
		if b.Op.String() == op {
			return append(claimsOf(b.X, op), claimsOf(b.Y, op)...)
		}
		if (b.Op == token.EQL && op == "&&" || b.Op == token.NEQ && op == "||") && isConstant(b.Y) {
			return []claim{{text, types.ExprString(b.X) + " is"}}
		}
	}
	return []claim{{text, text}}
}

func isConstant(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return isConstant(e.X)
	case *ast.Ident:
		return e.Name == "true" || e.Name == "false"
	}
	_, ok := e.(*ast.BasicLit)
	return ok
}

// parseExpr reads an expression back. One that is malformed is left for gofile to report.
func parseExpr(c jen.Code) ast.Expr {
	var text strings.Builder
	if jen.Add(c).Render(&text) == nil {
		if e, err := parser.ParseExpr(text.String()); err == nil {
			return e
		}
	}
	return &ast.BadExpr{}
}

// asOperand puts another emitter's expression in parentheses, if it needs them anywhere.
func asOperand(c jen.Code) jen.Code {
	switch parseExpr(c).(type) {
	case *ast.StarExpr, *ast.UnaryExpr, *ast.BinaryExpr, *ast.CompositeLit:
		return jen.Parens(c)
	}
	return c
}

// flatten returns the live statements, with those of unlabelled groups in their place.
func flatten(k *block) []*stmt {
	var stmts []*stmt
	for _, s := range k.stmts {
		switch {
		case !s.live:
		case s.kind == groupStmt && (s.line == nil || !s.line.local.live):
			stmts = append(stmts, flatten(s.body)...)
		default:
			stmts = append(stmts, s)
		}
	}
	return stmts
}

func (r renderer) block(k *block) []jen.Code { return r.stmts(flatten(k)) }

func (r renderer) stmts(stmts []*stmt) []jen.Code {
	var rendered []jen.Code
	for _, s := range stmts {
		switch s.kind {
		case plainStmt, failStmt:
			rendered = append(rendered, r.line(s))
		case breakStmt:
			rendered = append(rendered, jen.Break().Add(r.code(s.line)))
		case forStmt:
			rendered = append(rendered, jen.For(r.line(s)).Block(r.block(s.body)...))
		case closureStmt:
			rendered = append(rendered, jen.Add(r.line(s)).Block(r.block(s.body)...).Id(")"))
		case ifStmt:
			rendered = append(rendered, r.branch(s))
		case groupStmt:
			rendered = append(rendered, r.labelled(s)...)
		}
	}
	return rendered
}

func (r renderer) line(s *stmt) jen.Code {
	if !slices.ContainsFunc(s.defines, func(v *code) bool { return v.local.live }) {
		return r.code(s.line)
	}
	return jen.ListFunc(func(g *jen.Group) {
		for _, v := range s.defines {
			if v.local.live {
				g.Add(r.code(v))
			} else {
				g.Id("_")
			}
		}
	}).Op(":=").Add(r.code(s.line))
}

func (r renderer) branch(s *stmt) jen.Code {
	cond, then, orElse := s.line, flatten(s.body), flatten(s.orElse)
	if len(then) == 0 {
		cond, then, orElse = not(cond), orElse, nil
	}
	rendered := jen.If(r.code(cond)).Block(r.stmts(then)...)
	switch {
	case len(orElse) == 1 && orElse[0].kind == ifStmt:
		rendered.Else().Add(r.branch(orElse[0]))
	case len(orElse) > 0:
		rendered.Else().Block(r.stmts(orElse)...)
	}
	return rendered
}

// labelled puts the label on the group's last statement if that is the loop to leave,
// and otherwise on a switch around the group.
func (r renderer) labelled(s *stmt) []jen.Code {
	stmts := flatten(s.body)
	before, last := stmts[:len(stmts)-1], stmts[len(stmts)-1]
	leaves := (&block{stmts: before}).has(func(inner *stmt) bool { return inner.kind == breakStmt && inner.line == s.line })
	if last.kind == forStmt && !leaves {
		return append(r.stmts(before), r.code(s.line).Op(":"), r.stmts([]*stmt{last})[0])
	}
	return []jen.Code{r.code(s.line).Op(":"), jen.Switch().Block(jen.Default().Block(r.stmts(stmts)...))}
}
