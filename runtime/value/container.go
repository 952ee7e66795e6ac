package value

import (
	"iter"
	"math"
	"unsafe"
)

// A container is one allocation: a header cell and then its children. The header's ptr is an
// object's shape, and its bits are the container's size and depth.
const (
	depthBits = 16
	maxDepth  = 1<<depthBits - 1
	maxSize   = 1<<47 - 1
	// scalarSize stands for the text of a number, boolean or null.
	scalarSize = 8
)

// seal completes a container from cells that nobody else holds. The first is for the header.
func seal(cells []Value, shape *Shape) Value {
	bits, size, depth := arrayBits, uint64(2), uint64(0)
	if shape != nil {
		bits, size = objectBits, shape.size
		if shape.order != nil {
			bits |= unsorted
		}
	}
	for _, child := range cells[1:] {
		switch child.Kind() {
		case KindString:
			size += child.bits&lengthMask + 3
		case KindArray, KindObject:
			header := child.header().bits
			size = min(size+header>>depthBits, maxSize)
			depth = max(depth, header&maxDepth)
			bits |= child.bits & untidy
		case KindNumber:
			size += scalarSize
			if !child.tidyNumber() {
				bits |= oddNumber
			}
		default:
			size += scalarSize
			if bits |= child.bits & transient; !child.Exists() {
				bits |= transient
			}
		}
	}
	cells[0] = Value{ptr: unsafe.Pointer(shape), bits: min(size, maxSize)<<depthBits | min(depth+1, maxDepth)}
	return Value{ptr: unsafe.Pointer(&cells[0]), bits: bits | uint64(len(cells)-1)}
}

// tidyNumber reports whether writing the number and reading it again is sure to give it back.
func (v Value) tidyNumber() bool {
	const negativeZero = 1 << 63
	return v.tag() != floatTag || math.Abs(v.float()) <= maxExact && v.bits != negativeZero
}

func (v Value) header() *Value { return (*Value)(v.ptr) }

func (v Value) shape() *Shape { return (*Shape)(v.header().ptr) }

func (v Value) children() []Value { return unsafe.Slice(v.header(), v.length()+1)[1:] }

func (v Value) isContainer() bool { return v.Kind()-KindArray <= KindObject-KindArray }

// Array returns an array of the items that are not absent.
func Array(items ...Value) Value {
	b := NewArrayBuilder(len(items))
	for _, item := range items {
		b.Add(item)
	}
	return b.Value()
}

// ArrayBuilder makes an array without copying it. The zero builder is empty.
// A builder that is in use must not be copied.
type ArrayBuilder struct{ cells []Value }

// NewArrayBuilder returns a builder with room for n items.
func NewArrayBuilder(n int) ArrayBuilder { return ArrayBuilder{make([]Value, 1, n+1)} }

// Add appends an item, unless it is absent.
func (b *ArrayBuilder) Add(item Value) {
	if b.cells == nil {
		b.cells = make([]Value, 1, 4)
	}
	if item.Exists() {
		b.cells = append(b.cells, item)
	}
}

// Len returns the number of items so far.
func (b *ArrayBuilder) Len() int { return max(len(b.cells)-1, 0) }

// Value returns the array and empties the builder.
func (b *ArrayBuilder) Value() Value {
	cells := b.cells
	b.cells = nil
	if cells == nil {
		cells = make([]Value, 1)
	}
	return seal(cells, nil)
}

// Len returns the number of an array's items or an object's members, and 0 for other values.
func (v Value) Len() int {
	if !v.isContainer() {
		return 0
	}
	return v.length()
}

// Child returns an array's item or an object's member by position, or an absent value.
func (v Value) Child(i int) Value {
	if uint(i) >= uint(v.Len()) {
		return Value{}
	}
	return v.child(i)
}

func (v Value) child(i int) Value { return *(*Value)(unsafe.Add(v.ptr, uintptr(i+1)*unsafe.Sizeof(v))) }

// Index returns an array's item, or an absent value. A negative index counts from the end.
func (v Value) Index(i int) Value {
	if v.Kind() != KindArray {
		return Value{}
	}
	if i < 0 {
		i += v.length()
	}
	return v.Child(i)
}

// Items yields an array's items with their indexes, and nothing for other values.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != KindArray {
			return
		}
		for i, item := range v.children() {
			if !yield(i, item) {
				return
			}
		}
	}
}

// AppendChildren appends an array's items or the values of an object's members to dst.
func (v Value) AppendChildren(dst []Value) []Value {
	if !v.isContainer() {
		return dst
	}
	return append(dst, v.children()...)
}

// Size estimates the length of the value's JSON in constant time. What is shared counts each time.
func (v Value) Size() int64 {
	switch v.Kind() {
	case KindAbsent:
		return 0
	case KindString:
		return int64(v.length()) + 2
	case KindArray, KindObject:
		return int64(v.header().bits >> depthBits)
	default:
		return scalarSize
	}
}

// Depth returns how deeply containers nest in the value, up to 65535, in constant time.
func (v Value) Depth() int {
	if !v.isContainer() {
		return 0
	}
	return int(v.header().bits & maxDepth)
}
