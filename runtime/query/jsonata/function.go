package jsonata

import (
	"context"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// The limits on recursion. Beyond them is the error U1001.
const (
	MaxCallDepth = 25_000     // calls that have not returned
	MaxTailCalls = 10_000_000 // tail calls in a row, which take no depth
)

// Function is a lambda, a library function, a regular expression or a transform, as a value.
type Function struct {
	Arity int // how many arguments a higher-order function should offer it
	// Body is that of a function which the library makes. It may be given any number of arguments.
	Body func(ctx context.Context, args Arguments) (value.Value, error)
	Data any // for the package that made it, such as the compiled form of a regular expression

	compiled  Compiled
	signature *Signature
	calls     *Calls

	partial bool // [Partial] made it
	passed  bool // it has been an argument of an ordinary call, which cuts it off from the context item
}

// library returns the function's name in the library, or "".
func (f *Function) library() string {
	if f.signature == nil {
		return ""
	}
	return f.signature.Name
}

// unprepared changes the arguments of a function of the library to [Unprepared] ones.
func (f *Function) unprepared(args Arguments) Arguments {
	if f.library() != "" && f.signature.CallsArgument() {
		for i, arg := range args {
			args[i] = Unprepared(arg, f.library())
		}
	}
	return args
}

// Compiled is the body of a function of the expression. Focus is the caller's context item.
type Compiled func(focus value.Value, args Arguments) (value.Value, error)

// Arguments are those of one call.
type Arguments []value.Value

// At returns an argument, or undefined. From the library it may be a sequence that is not collapsed.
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

// Calls watches over the functions of one evaluation. The zero Calls is ready for use.
type Calls struct {
	depth int
	pace  query.Pace
}

// Lambda returns a function.
func (c *Calls) Lambda(arity int, body Compiled) value.Value { return c.Checked(nil, arity, body) }

// Checked returns a function whose arguments must fit a signature.
func (c *Calls) Checked(signature *Signature, arity int, body Compiled) value.Value {
	return (&Function{Arity: arity, compiled: body, signature: signature, calls: c}).Value()
}

// Call applies the function for the library, which passes on any error as it is. The result may be
// a [Sequence] that is not collapsed. Call notices cancellation and runaway recursion, and does not keep args.
func (f *Function) Call(ctx context.Context, args ...value.Value) (value.Value, error) {
	return f.apply(ctx, value.Null(), args)
}

// tailCall is what a body returns in place of making its last call.
type tailCall struct {
	function *Function
	args     Arguments
}

func (f *Function) apply(ctx context.Context, focus value.Value, args Arguments) (value.Value, error) {
	for range MaxTailCalls {
		if f.passed {
			focus = value.Null()
		}
		result, err := f.enter(ctx, focus, args)
		next, ok := result.Function().(*tailCall)
		if !ok {
			return result, err
		}
		f, args = next.function, next.args
	}
	return value.Value{}, Errorf("U1001", "a function makes more than %d tail calls in a row", MaxTailCalls)
}

func (f *Function) enter(ctx context.Context, focus value.Value, args Arguments) (result value.Value, err error) {
	if f.compiled == nil {
		return f.Body(ctx, args)
	}
	if f.calls.depth >= MaxCallDepth {
		return result, Errorf("U1001", "calls nest more than %d deep", MaxCallDepth)
	}
	if err := f.calls.pace.Step(ctx); err != nil {
		return result, err
	}
	for _, arg := range args { // through its arguments a function can double a value at each call
		if err := query.Check(arg); err != nil {
			return result, err
		}
	}
	if f.signature != nil {
		if args, err = f.signature.Bind(focus, args...); err != nil {
			return result, err
		}
	}
	f.calls.depth++
	result, err = f.compiled(focus, args)
	f.calls.depth--
	return result, err
}

func notCallable(v value.Value) error {
	return Errorf("T1006", "expected a function to call, got %s", v.Kind())
}

// Apply is a call in an expression.
func Apply(ctx context.Context, function, focus value.Value, args ...value.Value) (value.Value, error) {
	if f := FunctionOf(function); f != nil {
		for i, arg := range args {
			if given := FunctionOf(arg); given != nil && !given.passed {
				passed := *given
				passed.passed, args[i] = true, passed.Value()
			}
		}
		return f.apply(ctx, focus, args)
	}
	return value.Value{}, notCallable(function)
}

// Tail is a call that ends a lambda, which must return the result as it is.
func Tail(function value.Value, args ...value.Value) (value.Value, error) {
	if f := FunctionOf(function); f != nil {
		return value.Function(&tailCall{f, f.unprepared(args)}), nil
	}
	return value.Value{}, notCallable(function)
}

// callsOf returns the watch over the first of the functions that has one.
func callsOf(functions ...*Function) *Calls {
	for _, f := range functions {
		if f.calls != nil {
			return f.calls
		}
	}
	return new(Calls)
}

// Partial applies a function in part. Places has a `?` for each argument that is left open.
func Partial(ctx context.Context, function value.Value, places string, args ...value.Value) (value.Value, error) {
	f := FunctionOf(function)
	if f == nil {
		return value.Value{}, Errorf("T1008", "expected a function to apply in part, got %s", function.Kind())
	}
	unchecked, name := *f, f.library()
	switch unchecked.signature = nil; {
	case f.passed:
		return value.Value{}, Unsupported("applying in part a function that was an argument")
	case name == "string" || name == "zip":
		return value.Value{}, Unsupported("applying in part $%s", name)
	case name == "" && f.compiled != nil:
		places = places[:min(len(places), f.Arity)]
	}
	partial := callsOf(f).Lambda(strings.Count(places, "?"), func(_ value.Value, rest Arguments) (value.Value, error) {
		all, next := slices.Clone(args[:len(places)]), 0
		for i := range all {
			if places[i] == '?' {
				all[i] = Collapse(rest.At(next))
				next++
			}
		}
		if name != "" && !f.signature.leaves(all) { // npm's skips the signature, on which the library relies
			return value.Value{}, Unsupported("applying in part $%s to (%s)", name, kinds(all))
		}
		return unchecked.Call(ctx, f.unprepared(all)...)
	})
	FunctionOf(partial).partial = true
	return partial, nil
}

// Chain is `~>` before anything but a call. It applies the right side to the left, or composes two functions.
func Chain(ctx context.Context, left, right value.Value) (value.Value, error) {
	first, second := FunctionOf(left), FunctionOf(right)
	switch {
	case second == nil:
		return value.Value{}, Errorf("T2006", "expected a function after ~>, got %s", right.Kind())
	case first == nil:
		return second.Call(ctx, left)
	}
	return callsOf(first, second).Lambda(1, func(_ value.Value, args Arguments) (value.Value, error) {
		between, err := first.Call(ctx, Collapse(args.At(0)))
		if err != nil {
			return between, err
		}
		return Tail(right, Collapse(between))
	}), nil
}
