package shape

import (
	"slices"

	"github.com/jarengen/jarengen/runtime/value"
)

// ArrayOf returns the type of arrays with the given items.
func ArrayOf(item *Type) *Type { return &Type{Form: Array, Elem: item} }

// TupleOf returns the type of arrays that have exactly these items.
func TupleOf(items ...*Type) *Type { return &Type{Form: Array, Elem: Join(items...), Items: items} }

// ObjectOf returns the type of objects with the given members and no others.
func ObjectOf(members ...Member) *Type { return &Type{Form: Object, Members: members} }

// Of returns the type of a constant.
func Of(v value.Value) *Type {
	switch v.Kind() {
	case value.KindNull:
		return NullType
	case value.KindBool:
		return BoolType
	case value.KindNumber:
		return NumberType
	case value.KindString:
		return StringType
	case value.KindArray:
		items := NeverType
		for _, item := range v.Items() {
			items = join(items, Of(item))
		}
		return ArrayOf(items)
	case value.KindObject:
		var members []Member
		for name, member := range v.Members() {
			members = append(members, Member{Name: name, Type: Of(member)})
		}
		return ObjectOf(members...)
	}
	return NeverType
}

// May reports whether some value of t has the form.
func (t *Type) May(form Form) bool {
	return slices.ContainsFunc(t.Alternatives(), func(option *Type) bool {
		return option.Form == form || option.Form == Any
	})
}

// Member returns the type of a member, Never when no value of t has it,
// and whether some value of t lacks it.
func (t *Type) Member(name string) (member *Type, optional bool) {
	member = NeverType
	for _, option := range t.Alternatives() {
		i := slices.IndexFunc(option.Members, func(m Member) bool { return m.Name == name })
		if i >= 0 {
			member = join(member, option.Members[i].Type)
			optional = optional || option.Members[i].Optional
			continue
		}
		optional = true
		if option.Form == Any {
			member = AnyType
		} else if option.Form == Object && option.Elem != nil {
			member = join(member, option.Elem)
		}
	}
	return member, optional
}

// MemberNames returns the sorted names of the members that t lists.
func (t *Type) MemberNames() []string {
	var names []string
	for _, option := range t.Alternatives() {
		for _, m := range option.Members {
			names = append(names, m.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Item returns the type of the items of t's arrays.
func (t *Type) Item() *Type {
	return t.Filter(func(option *Type) bool { return option.Form != Object }).Child()
}

// ItemAt is like [Type.Item] for one index. A negative one counts from the end.
func (t *Type) ItemAt(index int64) *Type {
	item := NeverType
	for _, option := range t.Alternatives() {
		if n := int64(len(option.Items)); index >= -n && index < n {
			item = join(item, option.Items[(index+n)%n])
		} else {
			item = join(item, option.Item())
		}
	}
	return item
}

// Child returns the type of any item or member of t.
func (t *Type) Child() *Type {
	return Join(t.children()...)
}

func (t *Type) children() []*Type {
	var children []*Type
	for _, option := range t.Alternatives() {
		if option.Form == Any {
			return []*Type{AnyType}
		}
		if option.Elem != nil {
			children = append(children, option.Elem)
		}
		for _, m := range option.Members {
			children = append(children, m.Type)
		}
	}
	return children
}

// Containers returns the arrays and objects among t and everything inside it, each once.
// It returns only Any when one of them is unknown.
func (t *Type) Containers() []*Type {
	var found []*Type
	seen := map[*Type]bool{}
	for queue := []*Type{t}; len(queue) > 0; queue = queue[1:] {
		for _, option := range queue[0].Alternatives() {
			if option.Form == Any {
				return []*Type{AnyType}
			}
			if !seen[option] && (option.Form == Array || option.Form == Object) {
				seen[option] = true
				found = append(found, option)
				queue = append(queue, option.children()...)
			}
		}
	}
	return found
}
