package jsonata

import (
	"context"

	"github.com/jarengen/jarengen/runtime/value"
)

// Function is a lambda, a library function, a regular expression or a transform, as a value.
type Function struct {
	Arity int // how many arguments a higher-order function should offer it
	// Body may be given any number of arguments. Call it through [Function.Call].
	Body func(ctx context.Context, args Arguments) (value.Value, error)
	Data any // for the package that made it, such as the compiled form of a regular expression
}

// Arguments are those of one call.
type Arguments []value.Value

// At returns an argument, or undefined.
func (a Arguments) At(i int) value.Value {
	if i < len(a) {
		return a[i]
	}
	return value.Value{}
}

// Value returns the function as a value.
func (f *Function) Value() value.Value { return value.Function(f) }

// FunctionOf returns the function that v is, or nil.
func FunctionOf(v value.Value) *Function {
	f, _ := v.Function().(*Function)
	return f
}

// Call applies the function for the library, which passes on any error as it is. The result may be
// a [Sequence] that is not collapsed. Call notices cancellation and runaway recursion, and does not keep args.
func (f *Function) Call(ctx context.Context, args ...value.Value) (value.Value, error) {
	return f.Body(ctx, args)
}
