package jsonata

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/jarengen/jarengen/runtime/value"
)

// Ordered returns an object with its members as JavaScript lists them: first those whose name is
// an array index, by number, and then the rest in their order. Other values stay as they are.
func Ordered(v value.Value) value.Value {
	if v.Kind() != value.KindObject {
		return v
	}
	for i := 1; i < v.Len(); i++ {
		if rank(v.Name(i)) < rank(v.Name(i-1)) {
			return reordered(v)
		}
	}
	return v
}

func reordered(object value.Value) value.Value {
	members := make([]value.Member, 0, object.Len())
	for name, member := range object.Members() {
		members = append(members, value.Member{Name: name, Value: member})
	}
	slices.SortStableFunc(members, func(a, b value.Member) int { return cmp.Compare(rank(a.Name), rank(b.Name)) })
	return value.Object(members...)
}

func rank(name string) uint64 {
	if name == "0" || name != "" && '1' <= name[0] && name[0] <= '9' {
		if index, err := strconv.ParseUint(name, 10, 32); err == nil {
			return index
		}
	}
	return math.MaxUint32
}
