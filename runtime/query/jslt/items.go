package jslt

import "github.com/jarengen/jarengen/runtime/value"

// Items is the result of a dispatch. Most have one item, which takes no slice. The zero Items is empty.
type Items struct {
	one  value.Value
	many []value.Value
}

// One returns an item as a result, which is empty if the item is absent.
func One(item value.Value) Items { return Items{one: item} }

// Many returns any number of items as a result.
func Many(items []value.Value) Items { return Items{many: items} }

// Len returns the number of items.
func (s Items) Len() int {
	if s.one.Exists() {
		return 1
	}
	return len(s.many)
}

// At returns an item, or an absent value.
func (s Items) At(i int) value.Value {
	switch {
	case i < len(s.many):
		return s.many[i]
	case i == 0:
		return s.one
	}
	return value.Value{}
}

// size estimates the memory that the items take.
func (s Items) size() int64 {
	size := s.one.Size() + CellSize*int64(s.one.Len())
	for _, item := range s.many {
		size += item.Size() + CellSize*int64(1+item.Len())
	}
	return size
}
