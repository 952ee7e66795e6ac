package goexpr

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
)

type block struct {
	stmts  []*stmt
	yields bool // a producer hands over one item here; see [site]
}

type stmtKind uint8

const (
	plainStmt   stmtKind = iota
	failStmt             // a plain statement that may leave the function
	breakStmt            // line is the label
	ifStmt               // line is the condition
	forStmt              // line is what follows `for`, or what follows its `:=`
	closureStmt          // line is a call up to the body of the function literal that is its last argument
	groupStmt            // its body has no scope of its own; line is a label to break to, or nil
)

type stmt struct {
	kind         stmtKind
	line         *code
	defines      []*code // variables, declared by `:=` before line
	writes       []*code // variables for whose sake the statement is kept, besides those defined
	body, orElse *block
	live         bool
}

// each visits the statements at any depth, with the one that holds each.
func (k *block) each(parent *stmt, visit func(s, parent *stmt)) {
	if k == nil {
		return
	}
	for _, s := range k.stmts {
		visit(s, parent)
		s.body.each(s, visit)
		s.orElse.each(s, visit)
	}
}

func (k *block) has(found func(*stmt) bool) bool {
	return k != nil && slices.ContainsFunc(k.stmts, func(s *stmt) bool {
		return found(s) || s.body.has(found) || s.orElse.has(found)
	})
}

func (k *block) isEmpty() bool {
	return !k.has(func(s *stmt) bool { return s.kind != ifStmt && s.kind != groupStmt })
}

func (k *block) canFail() bool { return k.has(func(s *stmt) bool { return s.kind == failStmt }) }

// keepFor marks as live what the result and the failures depend on.
func (k *block) keepFor(result *code) {
	parents, writers := map[*stmt]*stmt{}, map[*local][]*stmt{}
	var pending []*stmt
	k.each(nil, func(s, parent *stmt) {
		parents[s] = parent
		for _, v := range slices.Concat(s.defines, s.writes) {
			writers[v.local] = append(writers[v.local], s)
		}
		if s.kind == failStmt || s.kind == breakStmt {
			pending = append(pending, s)
		}
	})
	keep := func(v *local) {
		if !v.live {
			v.live, pending = true, append(pending, writers[v]...)
		}
	}
	result.eachLocal(keep)
	for ; len(pending) > 0; pending = pending[1:] {
		if s := pending[0]; s != nil && !s.live {
			s.live, pending = true, append(pending, parents[s])
			if s.line != nil && s.kind != groupStmt {
				s.line.eachLocal(keep)
			}
		}
	}
}

func (b *builder) add(s *stmt) { b.block.stmts = append(b.block.stmts, s) }

// in has fill write to k.
func (b *builder) in(k *block, fill func()) *block {
	outer := b.block
	b.block = k
	fill()
	b.block = outer
	return k
}

// aside returns what fill writes, which is not part of the fragment until it is attached.
func (b *builder) aside(fill func()) *block { return b.in(&block{}, fill) }

func (b *builder) attach(k *block) *block {
	b.add(&stmt{kind: groupStmt, body: k})
	return k
}

// reserve returns a place here that can be written to later.
func (b *builder) reserve() *block { return b.attach(&block{}) }

// update writes a statement that matters only if the variable does.
func (b *builder) update(variable *code, format string, args ...*code) {
	b.add(&stmt{line: primary(format, args...), writes: []*code{variable}})
}

func (b *builder) assign(variable, c *code) {
	if variable != c {
		b.update(variable, "%s = %s", variable, c)
	}
}

func (b *builder) declare(hint string, goType *code) *code {
	variable := newLocal(hint)
	b.update(variable, "var %s %s", variable, goType)
	return variable
}

func (b *builder) define(hint string, c *code) *code {
	variable := newLocal(hint)
	b.add(&stmt{line: c, defines: []*code{variable}})
	return variable
}

// defineTwo takes the results of c, which may change the variables in writes.
func (b *builder) defineTwo(hint, secondHint string, c *code, writes ...*code) (first, second *code) {
	first, second = newLocal(hint), newLocal(secondHint)
	b.add(&stmt{line: c, defines: []*code{first, second}, writes: writes})
	return first, second
}

// once returns code that can be repeated.
func (b *builder) once(hint string, c *code) *code {
	if c.cheap() {
		return c
	}
	return b.define(hint, c)
}

func (b *builder) onlyIf(cond *code, then func()) { b.branch(cond, then, func() {}) }

func (b *builder) branch(cond *code, then, orElse func()) {
	switch cond {
	case yes:
		then()
	case no:
		orElse()
	default:
		b.add(&stmt{kind: ifStmt, line: cond, body: b.aside(then), orElse: b.aside(orElse)})
	}
}

// breakable gives fill a function that writes a jump to the end of what fill writes.
func (b *builder) breakable(fill func(leave func())) {
	label := newLocal("search")
	leave := func() { b.add(&stmt{kind: breakStmt, line: label}) }
	b.add(&stmt{kind: groupStmt, line: label, body: b.aside(func() { fill(leave) })})
}

func (b *builder) failing(header, err *code) {
	fail := b.env.Fail
	leave := foreign(func(args []jen.Code) jen.Code { return fail(args[0]) }, err)
	b.add(&stmt{kind: failStmt, line: primary("if %s {\n%s\n}", header, leave)})
}

func (b *builder) failIf(cond, err *code) {
	switch cond {
	case no:
	case yes: // a bare return would make the code after it unreachable, which vet refuses
		b.failing(primary("err := %s; err != nil", err), primary("err"))
	default:
		b.failing(cond, err)
	}
}

// placed gives an operator's error the pointer of the expression at hand.
func (b *builder) placed(err *code) *code { return queryCall("At", quote(b.place), err) }

// check fails with the error that c gives, if any.
func (b *builder) check(c *code) {
	b.failing(primary("err := %s; err != nil", c), b.placed(primary("err")))
}

// try returns the first result of c, after failing with its second.
func (b *builder) try(hint string, c *code) *code {
	result, err := b.defineTwo(hint, "err", c)
	b.failIf(binary(err, "!=", null), b.placed(err))
	return result
}

// faultCode spells a code by its name in package query, if it has one.
func faultCode(c fault.Code) *code {
	if name, ok := faultNames[c]; ok {
		return queryName(name)
	}
	return quote(string(c))
}

var faultNames = map[fault.Code]string{
	query.WrongType: "WrongType", query.NoTruthValue: "NoTruthValue", query.BadName: "BadName",
	query.BadSortKey: "BadSortKey", query.Unbound: "Unbound",
}
