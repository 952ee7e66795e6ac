package check

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

// ids returns the names of an object of states or nodes in the order that the format visits them.
// Transition numbers and revisions depend on it. As in any JavaScript object, names that are
// array indexes come first, in numeric order.
func (c *checker) ids(object doc.Node) []string {
	ids := memberNames(object.Value)
	if c.canonical {
		slices.SortFunc(ids, value.CompareNames)
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(arrayIndex(a), arrayIndex(b)) })
	return ids
}

// arrayIndex returns the index that name spells, or a number above them all.
func arrayIndex(name string) uint64 {
	if name != "" && name[0] >= '0' && name[0] <= '9' {
		if index, err := strconv.ParseUint(name, 10, 32); err == nil && strconv.FormatUint(index, 10) == name {
			return index
		}
	}
	return math.MaxUint32
}

func memberNames(object value.Value) []string {
	names := make([]string, 0, object.Len())
	for name := range object.Members() {
		names = append(names, name)
	}
	return names
}

// canonical sorts every object's members. It cannot fail on what was read from JSON.
func canonical(v value.Value) value.Value {
	sorted, _ := value.Canonical(v)
	return sorted
}

// sortQuery is canonical for a query: bindings keep their order, since one may use those before it.
func sortQuery(query value.Value) value.Value {
	switch query.Kind() {
	case value.KindArray:
		var items value.ArrayBuilder
		for _, item := range query.Items() {
			items.Add(sortQuery(item))
		}
		return items.Value()
	case value.KindObject:
		var members value.ObjectBuilder
		for _, name := range slices.SortedFunc(slices.Values(memberNames(query)), value.CompareNames) {
			members.Set(name, sortOperand(name, query.Member(name)))
		}
		return members.Value()
	default:
		return canonical(query)
	}
}

func sortOperand(operator string, operand value.Value) value.Value {
	switch operator {
	case "$const":
		return canonical(operand)
	case "$for", "$let", "$some", "$every", "$groupby":
		if operand.Kind() == value.KindObject {
			var bindings value.ObjectBuilder
			for name, binding := range operand.Members() {
				bindings.Set(name, sortQuery(binding))
			}
			return bindings.Value()
		}
	}
	return sortQuery(operand)
}
