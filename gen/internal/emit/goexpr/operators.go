package goexpr

import (
	"strings"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// The operators that are written out in Go. Any other is a call of its row's function.
var (
	// inlines take checked arguments. One that declines leaves the work to the function.
	inlines map[string]inline
	// consumers fuse with the producer of their only argument.
	consumers map[string]func(*builder, expr.Expr) item
	// aggregates are consumers that can also run for many groups at once.
	aggregates map[string]aggregate
	// streams hand their items over one by one.
	streams map[string]func(*builder, *expr.Call, sink)
)

type inline func(b *builder, args []sequence) (sequence, bool)

// init fills the tables, since their functions lead back to them.
func init() {
	itself := func(_ *builder, args []item) item { return args[0] }
	inlines = map[string]inline{
		"$add": arithmetic("+", func(x, y float64) float64 { return x + y }),
		"$sub": arithmetic("-", func(x, y float64) float64 { return x - y }),
		"$mul": arithmetic("*", func(x, y float64) float64 { return x * y }),
		"$div": arithmetic("/", func(x, y float64) float64 { return x / y }),
		"$neg": onItems((*builder).negate),

		"$idiv": division(func(x, y *code) *code { return queryCall("Truncated", x, y) }),
		"$mod":  division(func(x, y *code) *code { return queryCall("Modulo", x, y) }),

		"$not":           onItems(func(b *builder, args []item) item { return b.fromCondition(not(args[0].code)) }),
		"$boolean":       onItems(itself),
		"value":          onItems(itself),
		"$concat":        onItems((*builder).concat),
		"$string":        onItems(func(b *builder, args []item) item { return b.cast(args[0]) }),
		"$sort":          (*builder).sortScalars,
		"$epoch":         (*builder).epoch,
		"jsonata field":  (*builder).boundField,
		"jsonata itself": (*builder).unmarked,
		"show":           (*builder).showScalar,

		"$is-null": hasKind(value.KindNull), "$is-boolean": hasKind(value.KindBool),
		"$is-number": hasKind(value.KindNumber), "$is-string": hasKind(value.KindString),
		"$is-array": hasKind(value.KindArray), "$is-object": hasKind(value.KindObject),
	}
	consumers = map[string]func(*builder, expr.Expr) item{
		"$exists": func(b *builder, e expr.Expr) item { return b.fromCondition(b.exists(e)) },
		"$empty":  func(b *builder, e expr.Expr) item { return b.fromCondition(not(b.exists(e))) },
		"$head":   (*builder).head,
	}
	aggregates = map[string]aggregate{
		"$count": (*builder).tally, "$sum": (*builder).sum, "$avg": (*builder).average,
		"$min": extreme("Min"), "$max": extreme("Max"),
	}
	streams = map[string]func(*builder, *expr.Call, sink){
		"$distinct": (*builder).distinct,
		"$range":    func(b *builder, e *expr.Call, out sink) { b.numbers(e, true, out.take) },
	}
}

func onItems(write func(*builder, []item) item) inline {
	return func(b *builder, args []sequence) (sequence, bool) {
		items := make([]item, len(args))
		for i, arg := range args {
			items[i] = arg.item
		}
		return sequence{item: write(b, items)}, true
	}
}

func hasKind(kind value.Kind) inline {
	return onItems(func(b *builder, args []item) item { return b.fromCondition(b.isKind(args[0], kind)) })
}

// arithmetic folds constants itself, because Go would do so exactly and not as float64 does.
func arithmetic(op string, fold func(x, y float64) float64) inline {
	return onItems(func(b *builder, args []item) item {
		x, xKnown := args[0].constant.Float()
		if y, yKnown := args[1].constant.Float(); xKnown && yKnown {
			return b.constant(value.Float(fold(x, y)))
		}
		result := binary(args[0].code, op, args[1].code)
		if op == "*" { // the conversion keeps Go from fusing the product with a sum, which rounds differently
			result = primary("float64(%s)", result)
		}
		return newItem(asFloat, result)
	})
}

// division is for a divisor that is known not to be zero.
func division(write func(x, y *code) *code) inline {
	return func(_ *builder, args []sequence) (sequence, bool) {
		divisor, _ := args[1].item.constant.Float()
		return sequence{item: newItem(asFloat, write(args[0].item.code, args[1].item.code))}, divisor != 0
	}
}

func (b *builder) negate(args []item) item {
	if n, ok := args[0].constant.Float(); ok {
		return b.constant(value.Float(-n))
	}
	return newItem(asFloat, unary("-", args[0].code))
}

func (b *builder) concat(args []item) item {
	var (
		parts   []*code
		pending string // constant text that is not yet in parts
		long    int    // the parts that may be as long as the limit allows
	)
	for _, arg := range args {
		// A flow hands results to later queries, which could double a text at every step.
		if arg.built || b.env.Context != nil && !arg.isConstant() {
			long++
		}
		if text, ok := arg.constant.Text(); ok {
			pending += text
			continue
		}
		if pending != "" {
			parts, pending = append(parts, quote(pending)), ""
		}
		parts = append(parts, arg.code.above(precAdd))
	}
	if parts == nil {
		return b.constant(value.String(pending))
	}
	if pending != "" {
		parts = append(parts, quote(pending))
	}
	sum := compose(precAdd, strings.Repeat("%s + ", len(parts)-1)+"%s", parts...)
	sum.costly = true
	b.laborious()
	if long > 1 {
		sum = b.try("text", queryCall("Concat", parts...))
	}
	it := newItem(asText, sum)
	it.built = true
	return it
}

func (b *builder) showScalar(args []sequence) (sequence, bool) {
	if kind := unwrap(args[0].item).kind(); mayNest(kind) {
		return sequence{}, false
	}
	return sequence{item: b.cast(args[0].item)}, true
}

func (b *builder) sortScalars(args []sequence) (sequence, bool) {
	items := args[0].list
	if items == nil || items.layout.form == asBool || basicTypes[items.layout.form] == nil {
		return sequence{}, false
	}
	b.laborious()
	function := "Sorted"
	if items.layout.form == asFloat {
		function = "SortedFloats"
	}
	return sequence{list: &list{b.define("sorted", queryCall(function, items.code)), items.layout}}, true
}

// numbers writes the loop of a `$range`. A bounded one may have only query.MaxRange items.
func (b *builder) numbers(e *expr.Call, bounded bool, take func(item)) {
	take = b.here(take)
	defer b.enter(e)()
	b.arguments(e, func(args []sequence) {
		from, fromKnown := args[0].item.constant.Float()
		to, toKnown := args[1].item.constant.Float()
		start, end, err := query.Range(from, to, bounded)
		first, last := primary("int64(%s)", integer(start)), integer(end)
		if !fromKnown || !toKnown || err != nil {
			var failure *code
			first, last, failure = newLocal("first"), newLocal("last"), newLocal("err")
			b.add(&stmt{
				defines: []*code{first, last, failure},
				line:    queryCall("Range", args[0].item.code, args[1].item.code, boolean(bounded)),
			})
			b.failIf(binary(failure, "!=", null), b.placed(failure))
		}
		n := newLocal("n")
		b.loop(countedLoop, nil, primary("%s := %s; %s <= %s; %s++", n, first, n, last, n), func() { take(newItem(asInt, n)) })
	})
}
