package goexpr

import (
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goconv"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	nativeForms = map[shape.GoKind]form{
		shape.GoBool: asBool, shape.GoInt: asInt, shape.GoUint: asUint, shape.GoFloat64: asFloat, shape.GoString: asText,
	}
	// nativeKinds are the Go types whose parts are read in place.
	nativeKinds = map[shape.GoKind]value.Kind{
		shape.GoSlice: value.KindArray, shape.GoArray: value.KindArray,
		shape.GoStruct: value.KindObject, shape.GoMap: value.KindObject,
	}
)

func native(t *shape.Go, c *code) item { return item{form: asNative, code: c, when: yes, goType: t} }

// bound returns the item of a binding.
func (b *builder) bound(binding Binding) item {
	if binding.members != nil {
		return item{form: asObject, when: yes, binding: &binding}
	}
	c := lazy(func() jen.Code {
		if binding.Native != nil {
			b.conv.Assert(binding.Native)
		}
		return asOperand(binding.Code())
	})
	it := maybeValue(c)
	switch {
	case binding.Native == nil:
		c.costly = true
	case binding.Pointer:
		it = native(binding.Native, unary("*", c))
	default:
		it = native(binding.Native, c)
	}
	if binding.Member != nil {
		it.binding = &binding
	}
	return it
}

// boundMember returns a member that the item's binding knows by itself.
func (b *builder) boundMember(it item, name string) (item, bool) {
	if it.binding == nil {
		return nothing, false
	}
	if it.binding.Member != nil {
		if member, ok := it.binding.Member(name); ok {
			return b.bound(member).onlyWhen(it.when), true
		}
	}
	for _, member := range it.binding.members {
		if member.Name == name {
			return b.bound(member.Binding).onlyWhen(it.when), true
		}
	}
	return nothing, it.form == asObject
}

func (b *builder) buildObject(it item) item {
	return b.under(it.when, func() item {
		var (
			names []string
			items []item
		)
		for _, member := range it.binding.members {
			names, items = append(names, member.Name), append(items, b.bound(member.Binding))
		}
		return b.objectOf(names, items)
	})
}

// unwrap gives a bound scalar the form that operators work on.
func unwrap(it item) item {
	if it.form != asNative {
		return it
	}
	f, ok := nativeForms[it.goType.Kind]
	if !ok {
		return it
	}
	scalar := item{form: f, code: it.code, when: it.when, integer: types.Unalias(it.goType.Type), raw: f == asText, built: it.built}
	if f != asInt && f != asUint && scalar.integer != basicTypes[f] {
		scalar.code = primary(basicTypes[f].String()+"(%s)", it.code)
	}
	return scalar
}

// follow goes through pointers, and converts what cannot be read in place.
// Where a pointer is nil the result is no item, and isNull holds instead.
func (b *builder) follow(it item) (target item, isNull *code) {
	start, pointers := it.when, yes
	for it.form == asNative && it.goType.Kind == shape.GoPointer {
		pointers = and(pointers, binary(it.code, "!=", null))
		it = native(it.goType.Elem, unary("*", it.code))
	}
	it.when = and(start, pointers)
	if it = unwrap(it); it.form == asNative && it.kind() == value.KindAbsent {
		it = b.encode(it)
	}
	return it, and(start, not(pointers))
}

// open is like follow, and also takes a nil slice or map for null.
func (b *builder) open(it item) (opened item, isNull *code) {
	it, isNull = b.follow(it)
	if it.isNative(shape.GoSlice) || it.isNative(shape.GoMap) {
		isNull = or(isNull, and(it.when, binary(it.code, "==", null)))
		it.when = and(it.when, binary(it.code, "!=", null))
	}
	return it, isNull
}

func (it item) isNative(kind shape.GoKind) bool { return it.form == asNative && it.goType.Kind == kind }

// nullable is the type of a pointer of our own making. It has no JSON, so goconv must not meet it.
func nullable(t *shape.Go) *shape.Go {
	return &shape.Go{Kind: shape.GoPointer, Elem: t, Type: types.NewPointer(t.Type)}
}

func (b *builder) encode(it item) item {
	t := it.goType
	if t.JSON == nil {
		return b.under(it.when, func() item {
			v := b.define("item", call(valueName("Null")))
			b.onlyIf(binary(it.code, "!=", null), func() { b.assign(v, b.value(native(t.Elem, unary("*", it.code)))) })
			return newItem(asValue, v)
		})
	}
	encode, operand := b.conv.Encode, it.code
	if operand.isUnary("*") && t.Kind == shape.GoStruct && operand.args[0].prec == precPrimary {
		encode, operand = b.conv.EncodePointer, operand.args[0]
	}
	return b.encoded(t, it.when, operand.above(precPrimary), func(x jen.Code) (jen.Code, bool) { return encode(t, x) })
}

func (b *builder) encoded(t *shape.Go, when, operand *code, encode func(jen.Code) (jen.Code, bool)) item {
	c := foreign(func(args []jen.Code) jen.Code {
		encoded, _ := encode(args[0])
		return encoded
	}, operand)
	c.costly = true
	return b.under(when, func() item {
		it := newItem(asValue, c)
		if b.conv.CanFail(t) {
			it.code = b.try("item", c)
		}
		return it
	})
}

// field returns a member of a struct.
func (b *builder) field(it item, name string) item {
	i := slices.IndexFunc(it.goType.Fields, func(f shape.Field) bool { return f.Name == name })
	if i < 0 {
		return nothing
	}
	f, owner, when := it.goType.Fields[i], it.code.owner(), it.when
	if f.Optional() {
		present := foreign(func(args []jen.Code) jen.Code { return b.conv.Present(f, args[0]) }, owner)
		present.prec = precAnd
		when = and(when, present)
	}
	if f.Quoted {
		return b.encoded(f.Type, when, owner, func(x jen.Code) (jen.Code, bool) { return b.conv.EncodeField(f, x) })
	}
	selected := foreign(func(args []jen.Code) jen.Code { return goconv.Select(f, args[0]) }, owner)
	return native(f.Type, selected).onlyWhen(when)
}

// entry returns a member of a map.
func (b *builder) entry(it item, name string) item {
	// Keys that are not UTF-8 are written with U+FFFD, so many keys may have a name with one.
	if it.goType.Key.Kind != shape.GoString || strings.ContainsRune(name, utf8.RuneError) {
		return b.member(b.box(it), name)
	}
	return b.under(it.when, func() item {
		entry, ok := b.defineTwo(name, "ok", it.code.index(quote(name)))
		return native(it.goType.Elem, entry).onlyWhen(ok)
	})
}

// nativeLength returns the length of a slice or array.
func nativeLength(it item) *code {
	if array, ok := it.goType.Type.Underlying().(*types.Array); ok {
		return integer(array.Len())
	}
	return length(it.code)
}

// element returns an item of a slice or array.
func element(it item, i int) item {
	at := integer(i)
	within := binary(length(it.code), ">", at)
	if i < 0 {
		at, within = binary(length(it.code), "-", integer(-i)), binary(length(it.code), ">=", integer(-i))
	}
	if array, ok := it.goType.Type.Underlying().(*types.Array); ok {
		if n := int(array.Len()); i >= n || i < -n {
			return nothing
		}
		within = yes
	}
	return native(it.goType.Elem, it.code.index(at)).onlyWhen(and(it.when, within))
}
