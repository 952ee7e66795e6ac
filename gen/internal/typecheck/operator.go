package typecheck

import (
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

func (in *inference) call(e *expr.Call) sequence {
	if e.Op.Name == "$not" {
		// This is how a filter spells !=.
		if equality, ok := e.Args[0].(*expr.Compare); ok && equality.InFilter && equality.Relation == expr.Equal {
			in.compare(equality, expr.NotEqual)
			return one(shape.BoolType)
		}
	}
	args := make([]sequence, len(e.Args))
	empty := e.Op.Card != expr.One
	for i, arg := range e.Args {
		args[i] = in.expr(arg)
		in.checkOperand(e, i, args[i])
		empty = empty || e.Op.Param(i).Propagates() && args[i].empty
	}
	if slices.Contains([]string{"$min", "$max", "$sort"}, e.Op.Name) {
		in.refuseTimeAsText(e.Pointer, e.Op.Name, args[0])
	}
	if slices.ContainsFunc(args, in.fails) {
		return failing
	}
	return sequence{item: resultOfCall(e, args), empty: empty}
}

func resultOfCall(e *expr.Call, args []sequence) *shape.Type {
	switch e.Op.Name {
	case "$get":
		return args[0].item.Child()
	case "$entries":
		objects := args[0].item.Filter(func(t *shape.Type) bool { return t.May(shape.Object) })
		return shape.ObjectOf(
			shape.Member{Name: "key", Type: shape.StringType},
			shape.Member{Name: "value", Type: orAny(objects.Child())},
		)
	case "$date-add", "$date-sub", "$start-of", "$end-of":
		// They keep the offset, so their results are as unfit to be ordered as text.
		if t := args[0].item.NonNull(); isTime(t) {
			return t
		}
	}
	if e.Op.Infer != nil {
		types := make([]*shape.Type, len(args))
		for i, arg := range args {
			types[i] = arg.item
		}
		return e.Op.Infer(e, types)
	}
	if e.Op.Result == nil {
		return args[0].item
	}
	return e.Op.Result
}

func orAny(t *shape.Type) *shape.Type {
	if t.Form == shape.Never {
		return shape.AnyType
	}
	return t
}

// checkOperand refuses an argument for which the operator fails whenever there is one.
func (in *inference) checkOperand(e *expr.Call, i int, arg sequence) {
	var want *shape.Type
	switch param := e.Op.Param(i); {
	case param == expr.Number, param == expr.NumberIfAny, e.Op.Name == "$sum", e.Op.Name == "$avg":
		want = shape.NumberType
	case param == expr.Text, param == expr.TextIfAny:
		want = shape.StringType
	}
	if want == nil || arg.none() || arg.item.May(want.Form) {
		return
	}
	message := fmt.Sprintf("%s needs %s, but this is always %s", e.Op.Name, want.Describe(), arg.item.Describe())
	switch {
	case holdsTime(arg):
		message += epochAdvice
	case e.Op.Param(i) == expr.Items && arg.item.May(shape.Array):
		message += "; select its items with [*]"
	}
	in.refuse(codeBadOperand, e.Args[i].About().Pointer, message)
}

func (in *inference) compare(e *expr.Compare, relation expr.Relation) {
	left, right := in.expr(e.Left), in.expr(e.Right)
	if relation == expr.NotEqual || left.none() || right.none() {
		return
	}
	both := func(form shape.Form) bool { return left.item.May(form) && right.item.May(form) }
	ordered := both(shape.Number) || both(shape.String)
	equal := ordered || slices.ContainsFunc([]shape.Form{shape.Null, shape.Bool, shape.Array, shape.Object}, both) ||
		e.InFilter && left.empty && right.empty
	holds := ordered
	if relation == expr.Equal || e.InFilter && (relation == expr.LessOrEqual || relation == expr.GreaterOrEqual) {
		holds = equal
	}
	if holds {
		if relation != expr.Equal && both(shape.String) {
			in.refuseTimeAsText(e.Pointer, "this comparison", left, right)
		}
		return
	}
	message := fmt.Sprintf("this comparison can never hold: %s is never equal to %s", left.item.Describe(), right.item.Describe())
	if relation != expr.Equal {
		message = fmt.Sprintf("this comparison can never hold: it orders %s and %s, but only two numbers or two strings have an order",
			left.item.Describe(), right.item.Describe())
	}
	if !in.definite { // the advice is in Jaren's words
		message += compareAdvice(left, right)
	}
	in.refuse(codeNeverHolds, e.Pointer, message)
}

func compareAdvice(left, right sequence) string {
	for _, sides := range [][2]sequence{{left, right}, {right, left}} {
		a, b := sides[0], sides[1]
		switch {
		case holdsTime(a) && b.item.May(shape.Number):
			return epochAdvice
		case a.empty && b.item.Form == shape.Null:
			return "; a member that is left out is not null, so test it with $exists"
		case a.item.Form != shape.Any && b.item.Form != shape.Any && a.item.Item().May(b.item.Form):
			return "; select the array's items with [*]"
		}
	}
	return ""
}

const epochAdvice = "; $epoch gives a time's instant in milliseconds"

func (in *inference) refuseTimeAsText(pointer, what string, operands ...sequence) {
	// A filter of the States Language has no other way to order times.
	if !in.definite && slices.ContainsFunc(operands, holdsTime) {
		in.refuse(codeTimeAsText, pointer,
			what+" orders time.Time values as text, which goes wrong across offsets and fractions of a second; order their $epoch instead")
	}
}

func holdsTime(s sequence) bool { return slices.ContainsFunc(s.item.Alternatives(), isTime) }

func isTime(t *shape.Type) bool { return t.Go != nil && t.Go.Kind == shape.GoTime }
