package goexpr

import (
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// boundTime returns the argument of an `$epoch` as the time.Time that it is, to spare writing and reading its text.
func (b *builder) boundTime(e *expr.Call, o operand) (sequence, bool) {
	it := o.item
	isPointer := it.isNative(shape.GoPointer) && it.goType.Elem.Kind == shape.GoTime
	if e.Op.Name != "$epoch" || !isPointer && !it.isNative(shape.GoTime) {
		return sequence{}, false
	}
	b.refuseSeveral(o.count, query.WrongType, e.Args[0])
	if isPointer {
		text := expectation{value.KindString, query.WrongType, e.Args[0]}
		b.failIf(binary(it.code, "==", null), text.unmet(kindName(value.KindNull)))
		it = native(it.goType.Elem, unary("*", it.code))
	}
	return sequence{item: it}, true
}

// epoch finishes what [builder.boundTime] began.
func (b *builder) epoch(args []sequence) (sequence, bool) {
	it := args[0].item
	if !it.isNative(shape.GoTime) {
		return sequence{}, false
	}
	return sequence{item: newItem(asFloat, call(qualified(gofile.Runtime+"query/dates", "EpochOf"), it.code))}, true
}
