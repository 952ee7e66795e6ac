package goexpr

import (
	"go/types"
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// form is the Go type of an item's code.
type form uint8

const (
	asValue form = iota
	asBool
	asFloat
	asInt  // any signed integer type
	asUint // any unsigned integer type
	asText
	asNative // a bound Go type; the code is addressable
	asObject // an Object binding, which has no code
)

var basicTypes = map[form]types.Type{
	asBool: types.Typ[types.Bool], asFloat: types.Typ[types.Float64], asText: types.Typ[types.String],
	asInt: types.Typ[types.Int64], asUint: types.Typ[types.Uint64],
}

// item is a sequence of at most one item.
type item struct {
	form form
	code *code // pure, and not to be evaluated unless when holds
	when *code // there is no item unless this holds

	mayLack  bool        // asValue: the code may give an absent value, which is no item either
	known    value.Kind  // asValue: its kind, if that is known
	constant value.Value // the item, if it is known
	integer  types.Type  // asInt and asUint
	raw      bool        // asText: it may not be UTF-8
	zeroed   bool        // an unboxed scalar: the code is the zero value unless when holds
	goType   *shape.Go   // asNative
	binding  *Binding    // if it may bind members by themselves
	built    bool        // the query made it, so it counts against the limits
}

var nothing = item{code: primary("%s{}", valueName("Value")), when: no, mayLack: true}

func newItem(f form, c *code) item { return item{form: f, code: c, when: yes, integer: basicTypes[f]} }

func maybeValue(c *code) item { return item{code: c, when: yes, mayLack: true} }

func container(kind value.Kind, c *code) item {
	return item{code: c, when: yes, known: kind, built: true}
}

// position is a number in an int.
func position(c *code) item {
	return item{form: asInt, code: c, when: yes, integer: types.Typ[types.Int]}
}

func (b *builder) constant(v value.Value) item {
	it := item{code: lazy(func() *jen.Statement { return b.file.Constant(v) }), when: yes, known: v.Kind(), constant: v}
	if truth, ok := v.Bool(); ok {
		it.form, it.code = asBool, boolean(truth)
	} else if text, ok := v.Text(); ok {
		it.form, it.code = asText, quote(text)
	} else if n, ok := v.Float(); ok && value.Float(n).String() == v.String() && value.Same(v, value.Float(n)) {
		it.form, it.code = asFloat, float(n)
	} else if !v.Exists() {
		return nothing
	}
	return it
}

func float(n float64) *code {
	if math.IsNaN(n) || math.IsInf(n, 0) || n == 0 && math.Signbit(n) {
		return lazy(func() *jen.Statement { return gofile.Float(n) })
	}
	return literal(value.Float(n).String())
}

// kind returns the item's JSON type, or absent if only the running program can tell.
// A Go slice or map must be known not to be nil.
func (it item) kind() value.Kind {
	switch it.form {
	case asBool:
		return value.KindBool
	case asFloat, asInt, asUint:
		return value.KindNumber
	case asText:
		return value.KindString
	case asObject:
		return value.KindObject
	case asNative:
		return nativeKinds[it.goType.Kind]
	default:
		return it.known
	}
}

func (it item) isConstant() bool { return it.constant.Exists() }

func (it item) onlyWhen(cond *code) item {
	it.when, it.zeroed = and(cond, it.when), false
	return it
}

// exists returns the condition that there is an item.
func (it item) exists() *code {
	if it.mayLack {
		return and(it.when, it.code.method("Exists"))
	}
	return it.when
}

// certain returns the item for where it is known to exist.
func (it item) certain() item {
	it.when, it.mayLack = yes, false
	return it
}

func (it item) isCertain() bool { return it.when == yes && !it.mayLack }

// repaired returns a string as JSON has it.
func (it item) repaired() item {
	if it.raw {
		it.code, it.raw = queryCall("Text", it.code), false
	}
	return it
}

// plain returns a scalar's code in exactly the basic type of its form.
func (it item) plain() *code {
	if (it.form == asInt || it.form == asUint) && it.integer != basicTypes[it.form] {
		return primary(basicTypes[it.form].String()+"(%s)", it.code)
	}
	return it.repaired().code
}

var boxes = map[form]string{asBool: "Bool", asFloat: "Float", asInt: "Int", asUint: "Uint", asText: "String"}

// box returns the item as a value.Value.
func (b *builder) box(it item) item {
	if it.when == no {
		return nothing
	}
	switch it = unwrap(it); it.form {
	case asValue:
		return it
	case asNative:
		return b.encode(it)
	case asObject:
		return b.buildObject(it)
	}
	it.raw = false // value.String repairs it
	it.form, it.known, it.code = asValue, it.kind(), call(valueName(boxes[it.form]), it.plain())
	return it
}

// value returns a value.Value that is absent if there is no item, and can always be evaluated.
func (b *builder) value(it item) *code {
	if it = b.box(it); it.when == yes || it.when == no {
		return it.code
	}
	v := b.declare("item", valueName("Value"))
	b.onlyIf(it.when, func() { b.assign(v, it.code) })
	return v
}

// maxRepeated is the size of the largest constant that is copied to each use. Without a limit,
// variables that each hold the last one twice would make the generator itself build an enormous value.
const maxRepeated = 256

// pin returns an item whose code can be repeated.
func (b *builder) pin(hint string, it item) item {
	if it.when == no {
		return nothing
	}
	it.when = b.once("ok", it.when)
	if it.constant.Size() > maxRepeated {
		it.constant, it.code, it.built = value.Value{}, b.define(hint, it.code), true
	}
	switch {
	case it.form == asNative || it.form == asObject || it.binding != nil || it.isConstant() || it.code.cheap():
	case it.when == yes:
		it.code = b.define(hint, it.code)
	default:
		l := layoutOf(it)
		v := b.declare(hint, b.goType(l))
		b.onlyIf(it.when, func() { b.assign(v, b.put(l, it.certain())) })
		pinned := l.get(v).onlyWhen(it.when)
		pinned.mayLack = it.mayLack
		return pinned
	}
	return it
}

// whenPresent has use write code for where the item exists.
func (b *builder) whenPresent(it item, use func(item)) {
	if it.mayLack {
		b.onlyIf(it.when, func() {
			it.when = yes
			it = b.pin(it.hint(), it)
			b.onlyIf(it.exists(), func() { use(it.certain()) })
		})
		return
	}
	b.onlyIf(it.when, func() { use(it.certain()) })
}

// hint names a variable for the item: after the member that it is, if it is one.
func (it item) hint() string {
	if c := it.code; c != nil && len(c.args) == 2 && c.args[0].format == "%s.Member" {
		args := c.args[1].args
		return args[len(args)-1].format
	}
	return "item"
}

// truth returns the item's effective boolean value.
func (b *builder) truth(it item) *code {
	it, _ = b.open(it)
	switch {
	case it.isConstant():
		return and(it.when, boolean(query.Truth(it.constant)))
	case it.form == asValue:
		return and(it.when, queryCall("Truth", it.code))
	case it.form == asBool:
		return and(it.when, it.code)
	case it.form == asFloat:
		return and(it.when, queryCall("Nonzero", it.code))
	case it.form == asInt || it.form == asUint:
		return and(it.when, binary(it.code, "!=", zero))
	case it.form == asText:
		return and(it.when, binary(it.code, "!=", quote("")))
	}
	return it.when
}

// isKind returns the condition that there is an item of that kind.
func (b *builder) isKind(it item, kind value.Kind) *code {
	it, isNull := b.open(it)
	cond := and(it.exists(), boolean(it.kind() == kind))
	if it.kind() == value.KindAbsent {
		cond = and(it.when, binary(it.code.method("Kind"), "==", kindName(kind)))
	}
	if kind == value.KindNull {
		return or(isNull, cond)
	}
	return cond
}

func kindName(kind value.Kind) *code {
	return valueName("Kind" + [...]string{"Absent", "Null", "Bool", "Number", "String", "Array", "Object", "Function"}[kind])
}
