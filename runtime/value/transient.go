package value

import (
	"errors"
	"unsafe"
)

var errFunction = errors.New("JSON cannot hold a function")

// Function returns a value that stands for one of a query's functions. It equals only its own
// copies, and neither it nor a container that holds it can be stored or marshaled.
func Function(function any) Value {
	return Value{ptr: unsafe.Pointer(&function), bits: uint64(KindFunction)<<kindShift | transient}
}

// Function returns what was given to [Function], or nil for another kind of value.
func (v Value) Function() any {
	if v.Kind() != KindFunction {
		return nil
	}
	return *(*any)(v.ptr)
}

// Marks are three bits that a query may put on an array. They play no part in equality or in JSON.
type Marks uint8

const allMarks = 7

// Marks returns an array's marks, and none for other values.
func (v Value) Marks() Marks {
	if v.Kind() != KindArray {
		return 0
	}
	return Marks(v.bits >> markShift & allMarks)
}

// Marked returns an array with these marks in place of its own. Other values stay as they are.
func (v Value) Marked(marks Marks) Value {
	if v.Kind() == KindArray {
		v.bits = v.bits&^(allMarks<<markShift) | uint64(marks&allMarks)<<markShift | transient
	}
	return v
}

// Plain returns v without marks at any depth, and fails if it is or holds a function.
// It takes constant time when there are neither.
func Plain(v Value) (Value, error) { return mend(v, transient) }

// Sparse is like [Array], but an absent item keeps its place. It is null once the array is [Plain] or stored.
func Sparse(items []Value) Value {
	return seal(append(make([]Value, 1, len(items)+1), items...), nil)
}

// Place is like [ArrayBuilder.Add], but an absent item keeps its place, as in [Sparse].
func (b *ArrayBuilder) Place(item Value) {
	if b.cells == nil {
		b.cells = make([]Value, 1, 4)
	}
	b.cells = append(b.cells, item)
}

// Identity tells one array or object from all others, however equal. It can be a map's key.
type Identity struct{ cells unsafe.Pointer }

// Identity returns that of an array or object, and the zero Identity for other values.
func (v Value) Identity() Identity {
	if !v.isContainer() {
		return Identity{}
	}
	return Identity{v.ptr}
}
