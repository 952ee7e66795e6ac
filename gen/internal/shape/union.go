package shape

import "slices"

const (
	// maxOptions bounds a union. A type that only grows by [Join] therefore settles,
	// even in a loop that wraps its own data.
	maxOptions = 32
	// maxParts bounds the walks over types that queries built, which may share parts
	// and so be exponentially larger than their queries.
	maxParts = 4096
)

// Alternatives returns the options of a union, none for Never, and otherwise t alone.
func (t *Type) Alternatives() []*Type {
	switch t.Form {
	case Union:
		return t.Options
	case Never:
		return nil
	}
	return []*Type{t}
}

// Join returns a type that has the values of all the given ones. It returns the first of them
// itself when the rest add nothing, and a type that covers the others keeps its Go type.
func Join(types ...*Type) *Type {
	joined := NeverType
	for _, t := range types {
		joined = join(joined, t)
	}
	return joined
}

func join(a, b *Type) *Type {
	switch {
	case a == b, b.Form == Never, a.Form == Any && a.Go == nil:
		return a
	case a.Form == Never:
		return b
	case a.Form == Any || b.Form == Any:
		return AnyType
	}
	have := a.Alternatives()
	options := slices.Clip(have)
	for _, option := range b.Alternatives() {
		if !slices.ContainsFunc(have, option.same) {
			options = append(options, option)
		}
	}
	switch len(options) {
	case len(have):
		return a
	case len(b.Alternatives()):
		return b
	}
	if len(options) > maxOptions || slices.ContainsFunc(options, func(t *Type) bool { return t.Form == Any }) {
		return AnyType
	}
	return &Type{Form: Union, Options: options}
}

// Filter returns the part of t whose alternatives keep accepts.
func (t *Type) Filter(keep func(*Type) bool) *Type {
	all := t.Alternatives()
	kept := slices.DeleteFunc(slices.Clone(all), func(option *Type) bool { return !keep(option) })
	if len(kept) == len(all) {
		return t
	}
	return Join(kept...)
}

// NonNull returns t without null.
func (t *Type) NonNull() *Type {
	return t.Filter(func(option *Type) bool { return option.Form != Null })
}

// Widen returns t, or Any when a walk over what queries built of it would take too long.
func Widen(t *Type) *Type {
	budget := maxParts
	if !t.within(&budget) {
		return AnyType
	}
	return t
}

func (t *Type) within(budget *int) bool {
	if t == nil || t.Go != nil {
		return true
	}
	if *budget--; *budget < 0 {
		return false
	}
	return t.Elem.within(budget) &&
		!slices.ContainsFunc(t.Items, func(item *Type) bool { return !item.within(budget) }) &&
		!slices.ContainsFunc(t.Members, func(m Member) bool { return !m.Type.within(budget) }) &&
		!slices.ContainsFunc(t.Options, func(option *Type) bool { return !option.within(budget) })
}

// same reports whether two types are known to be equal. It gives up on very large or cyclic ones.
func (t *Type) same(other *Type) bool {
	budget := maxParts
	return t.equal(other, &budget)
}

func (t *Type) equal(other *Type, budget *int) bool {
	switch {
	case t == other:
		return true
	case t == nil || other == nil || t.Form != other.Form:
		return false
	case t.Form == Null:
		return true
	case t.Go != nil || other.Go != nil:
		return t.Go == other.Go
	}
	if *budget--; *budget < 0 {
		return false
	}
	return t.Elem.equal(other.Elem, budget) &&
		slices.EqualFunc(t.Items, other.Items, func(a, b *Type) bool { return a.equal(b, budget) }) &&
		slices.EqualFunc(t.Options, other.Options, func(a, b *Type) bool { return a.equal(b, budget) }) &&
		slices.EqualFunc(t.Members, other.Members, func(a, b Member) bool {
			return a.Name == b.Name && a.Optional == b.Optional && a.Type.equal(b.Type, budget)
		})
}
