package value

import (
	"cmp"
	"slices"
	"sync/atomic"
	"unicode/utf16"
	"unicode/utf8"
)

// Shape is the ordered member names that objects share. Making objects from one Shape
// saves storing and indexing the names again.
type Shape struct {
	names  []string
	index  map[string]int // only for more than scanLimit names
	size   uint64
	order  []int  // the positions in canonical order; nil when they are in it
	sorted *Shape // the shape in canonical order
	subset atomic.Pointer[subset]
}

// subset is a shape without the members that were absent.
type subset struct {
	present uint64
	shape   *Shape
	next    *subset
}

const (
	// Up to scanLimit names, comparing each is faster than hashing one.
	scanLimit = 12
	// A shape remembers only so many subsets, since data chooses them.
	maxSubsets = 16
)

// NewShape returns the shape of objects with these members. A repeated name counts once.
func NewShape(names ...string) *Shape {
	var set nameSet
	for _, name := range names {
		set.add(String(name).text())
	}
	return set.shape()
}

// nameSet collects distinct names in order.
type nameSet struct {
	names []string
	index map[string]int
}

func find(names []string, index map[string]int, name string) int {
	if index == nil {
		return slices.Index(names, name)
	}
	if i, ok := index[name]; ok {
		return i
	}
	return -1
}

// add returns the position of name.
func (s *nameSet) add(name string) int {
	if i := find(s.names, s.index, name); i >= 0 {
		return i
	}
	s.names = append(s.names, name)
	if len(s.names) > scanLimit {
		if s.index == nil {
			s.index = make(map[string]int, cap(s.names))
		}
		for i := len(s.index); i < len(s.names); i++ {
			s.index[s.names[i]] = i
		}
	}
	return len(s.names) - 1
}

func (s *nameSet) shape() *Shape {
	shape := &Shape{names: s.names, index: s.index, size: 2}
	for _, name := range s.names {
		shape.size += uint64(len(name)) + 3
	}
	shape.sorted = shape
	if !slices.IsSortedFunc(s.names, CompareNames) {
		shape.sorted = NewShape(slices.SortedFunc(slices.Values(s.names), CompareNames)...)
		shape.order = make([]int, len(s.names))
		for i, name := range shape.sorted.names {
			shape.order[i] = shape.find(name)
		}
	}
	return shape
}

func (s *Shape) find(name string) int { return find(s.names, s.index, name) }

// Of returns the object with these values, one for each name. An absent value leaves its member out.
func (s *Shape) Of(values ...Value) Value {
	cells := make([]Value, len(s.names)+1)
	copy(cells[1:], values)
	for _, member := range cells[1:] {
		if !member.Exists() {
			s = s.without(cells[1:])
			kept := slices.DeleteFunc(cells[1:], func(v Value) bool { return !v.Exists() })
			return seal(cells[:len(kept)+1], s)
		}
	}
	return seal(cells, s)
}

// without returns the shape of the values that are not absent.
func (s *Shape) without(values []Value) *Shape {
	var present uint64
	for i, v := range values {
		if v.Exists() {
			present |= 1 << i
		}
	}
	first, known := s.subset.Load(), 0
	for sub := first; sub != nil; sub = sub.next {
		if sub.present == present {
			return sub.shape
		}
		known++
	}
	var set nameSet
	for i, v := range values {
		if v.Exists() {
			set.add(s.names[i])
		}
	}
	shape := set.shape()
	if len(values) <= 64 && known < maxSubsets {
		s.subset.CompareAndSwap(first, &subset{present, shape, first})
	}
	return shape
}

// CompareNames orders member names as RFC 8785 does: by UTF-16 code unit.
func CompareNames(a, b string) int {
	for a != "" && b != "" {
		x, n := utf8.DecodeRuneInString(a)
		y, m := utf8.DecodeRuneInString(b)
		if x != y {
			return cmp.Or(cmp.Compare(firstUnit(x), firstUnit(y)), cmp.Compare(x, y))
		}
		a, b = a[n:], b[m:]
	}
	return cmp.Compare(len(a), len(b))
}

func firstUnit(r rune) rune {
	if utf16.RuneLen(r) == 2 {
		r, _ = utf16.EncodeRune(r)
	}
	return r
}
