package jsonata

import (
	"cmp"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
	run "github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

func isPartial(call *node) bool {
	return slices.ContainsFunc(call.parts, func(n *node) bool { return n.kind == holeNode })
}

// invoke lowers a call, with the left side of a `~>` first among its arguments.
func (l *lowerer) invoke(n *node, args []expr.Expr, s scope, tail expr.Expr) expr.Expr {
	callee := n.parts[0]
	if isPartial(n) {
		return l.partial(n, s)
	}
	focus := tail
	if focus == nil {
		focus = s.focus(nil)
	}
	if namesLibrary(callee, s) {
		row := library[callee.text]
		if args = append(args, l.all(n.parts[1:], s)...); tail != nil && new(row.signature()).CallsArgument() {
			for i := min(len(args)-1, 1); 0 <= i && i < len(args); i++ { // the first of several is data
				if !expr.Constant(args[i]).Exists() && n.parts[i+1].kind != regexpNode {
					args[i] = l.call("Unprepared", args[i], l.text(row.Name))
				}
			}
		}
		return l.libraryCall(n, row, focus, args)
	}
	if name := stepOf(callee); s.top && l.Input == nil && name.kind == nameNode && library[name.text] != nil {
		refuse(NoInput, name.offset, "%s is a field here; the function is $%[1]s", name.text)
	}
	function := l.lower(callee, s)
	if args = append(args, l.all(n.parts[1:], s)...); tail != nil {
		return l.call("Tail", slices.Insert(args, 0, function)...)
	}
	return l.call("Apply", slices.Insert(args, 0, function, focus)...)
}

func namesLibrary(n *node, s scope) bool {
	return n.kind == variableNode && n.isBare() && library[n.text] != nil && !s.frame.has(n.text)
}

// function lowers what is about to be called. The options' variables hold data, and so hide nothing there.
func (l *lowerer) function(n *node, s scope) expr.Expr {
	if namesLibrary(n, s) {
		return l.libraryValue(library[n.text])
	}
	return l.lower(n, s)
}

func (l *lowerer) partial(n *node, s scope) expr.Expr {
	function, places := l.function(n.parts[0], s), ""
	var args []expr.Expr
	for _, arg := range n.parts[1:] {
		if arg.kind == holeNode {
			places, args = places+"?", append(args, l.undefined())
		} else {
			places, args = places+"x", append(args, l.lower(arg, s))
		}
	}
	return l.call("Partial", slices.Insert(args, 0, function, l.text(places))...)
}

func (l *lowerer) chain(n *node, s scope) expr.Expr {
	left, right := l.lower(n.parts[0], s), n.last()
	if right.kind == callNode && !isPartial(right) { // JSONata passes over the predicates of such a call
		return l.invoke(right, []expr.Expr{left}, s, nil)
	}
	return l.call("Chain", left, l.function(right, s))
}

func (l *lowerer) lambda(n *node, s scope) expr.Expr {
	lambda := &expr.Lambda{Info: l.at(), Focus: variableNamed("focus"), Arity: len(n.params)}
	if n.signature != nil {
		lambda.Signature = *n.signature
	}
	s = s.inner()
	for _, name := range n.params {
		param := variableNamed(name)
		lambda.Params, s.frame.fixed[name] = append(lambda.Params, param), l.call("Collapse", l.ref(param))
	}
	lambda.Body = l.block(n.parts, s, l.ref(lambda.Focus))
	return lambda
}

func (l *lowerer) transform(n *node, s scope) expr.Expr {
	subject := variableNamed("subject")
	part := func(i int) func(expr.Expr) expr.Expr {
		return func(item expr.Expr) expr.Expr { return l.block(n.parts[i:i+1], s.on(item), nil) }
	}
	body := l.let("clone", l.call("Clone", l.ref(subject)), func(clone expr.Expr) expr.Expr {
		turns := []expr.Turn{l.turn("Update", part(1))}
		if len(n.parts) > 2 {
			turns = append(turns, l.turn("Delete", part(2)))
		}
		loop := l.loop("transform", l.call("Transform", clone, part(0)(clone)), turns...)
		return l.choose(expr.NewCall(l.Pointer, "$exists", clone), l.call("Bounded", loop), l.undefined())
	})
	return &expr.Lambda{
		Info: l.at(), Params: []*expr.Var{subject}, Focus: variableNamed("focus"), Arity: 1, Body: body,
		Signature: run.Signature{Name: "transform", Parameters: run.Parameters{{Types: "oam"}}},
	}
}

func (l *lowerer) regularExpression(n *node) expr.Expr {
	plan, err := regexps.Compile(n.text, n.flags)
	if err != nil {
		refuse(Unsupported, n.offset, "%v", err)
	}
	op := &expr.Operator{Name: "Regexp", Package: regexps.Package, Func: regexps.Func, Result: shape.AnyType, Hoisted: true}
	return &expr.Call{Info: l.at(), Op: op, Plan: plan}
}

func (row *Function) signature() run.Signature {
	signature, _, err := readSignature(row.Signature)
	if err != nil {
		panic("jsonata: the signature of $" + row.Name + ": " + err.Error())
	}
	signature.Name = row.Name
	return *signature
}

func (row *Function) operator() *expr.Operator {
	return &expr.Operator{
		Params: []expr.Param{expr.Item}, Variadic: true, Result: shape.AnyType, Card: expr.Optional,
		Package: row.Package, Func: row.Func, CanFail: true, Draws: true,
	}
}

func repeats(params run.Parameters) bool {
	return slices.ContainsFunc(params, func(p run.Parameter) bool { return p.Repeats })
}

func (l *lowerer) libraryCall(n *node, row *Function, focus expr.Expr, args []expr.Expr) expr.Expr {
	signature := row.signature()
	params := signature.Parameters
	if len(args) >= len(params) || !slices.ContainsFunc(params, func(p run.Parameter) bool { return p.Context }) {
		focus = l.undefined()
	}
	call := &expr.Call{
		Info: l.at(), Op: row.operator(), Args: slices.Insert(args, 0, focus),
		Signature: &expr.Signature{Plan: signature, Params: len(params), Repeats: repeats(params)},
	}
	if row.Prepare == nil {
		return call
	}
	if literals, computed, ok := literalArguments(params, call.Args[1:]); ok {
		prepared, err := row.Prepare(literals, computed)
		if err != nil {
			refuse(Unsupported, n.offset, "$%s: %v", row.Name, err)
		}
		if prepared != nil {
			call.Op.Func, call.Plan = prepared.Func, prepared.Plan
		}
	}
	return call
}

// literalArguments returns what is known of each parameter's argument, unless the data decide which that is.
// That is only so if the first argument may be for the second parameter, with the context item for the first.
func literalArguments(params run.Parameters, args []expr.Expr) (literals []value.Value, computed []bool, ok bool) {
	fits := func(shift int) bool {
		for i, p := range params[shift:] {
			if i >= len(args) && !p.Optional && !p.Context || i < len(args) && expr.Constant(args[i]).Exists() && !p.Accepts(expr.Constant(args[i])) {
				return false
			}
		}
		return shift+len(args) <= len(params)
	}
	shift := 0
	if len(params) > 0 && params[0].Context && fits(1) {
		if len(args) == 0 || !fits(0) {
			shift = 1
		} else if !expr.Constant(args[0]).Exists() {
			return nil, nil, false
		}
	}
	if !fits(shift) {
		return nil, nil, false
	}
	literals, computed = make([]value.Value, len(params)), make([]bool, len(params))
	for i := range shift {
		computed[i] = true
	}
	for i, arg := range args {
		literals[shift+i], computed[shift+i] = expr.Constant(arg), !expr.Constant(arg).Exists()
	}
	return literals, computed, true
}

// libraryValue is a function of the library that is not called on the spot.
func (l *lowerer) libraryValue(row *Function) expr.Expr {
	signature := row.signature()
	call := &expr.Call{Info: l.at(), Op: row.operator()}
	lambda := &expr.Lambda{
		Info: l.at(), Focus: variableNamed("focus"), Signature: signature, Body: call,
		Arity: max(cmp.Or(row.Arity, len(signature.Parameters)), 0),
	}
	if repeats(signature.Parameters) {
		lambda.Rest = variableNamed("args")
		call.Args = []expr.Expr{l.ref(lambda.Rest)}
		return lambda
	}
	for range signature.Parameters {
		param := variableNamed("arg")
		lambda.Params, call.Args = append(lambda.Params, param), append(call.Args, l.ref(param))
	}
	return lambda
}
