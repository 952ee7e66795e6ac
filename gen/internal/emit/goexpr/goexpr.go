// Package goexpr compiles expression trees to plain Go.
//
// An expression of at most one item becomes an [item]: pure Go code in the cheapest form that holds
// it, with the condition under which it is there. A longer sequence is pushed, item by item, into
// the code of its consumer. Whatever can fail is a statement, and statements keep the order of
// evaluation. Those that nothing needs are dropped at the end, so no part has to know what is used.
package goexpr

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goconv"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Compiler compiles the queries of one file.
type Compiler struct {
	Large bool // the file has so many queries that a quick build is worth a call in each

	file  *gofile.File
	conv  *goconv.Converter
	names namer
}

// New returns a compiler whose constants and conversions go to file.
func New(file *gofile.File, conv *goconv.Converter) *Compiler {
	return &Compiler{file: file, conv: conv, names: namer{}}
}

// NewScope says that later fragments share no Go block with earlier ones, so that names are free
// again. Calling it for each function keeps a change to one query from renaming the locals of others.
func (c *Compiler) NewScope() { clear(c.names) }

// Binding says where `$`, or a part of it, is in Go.
type Binding struct {
	// Code gives a pure expression, and is called only if the fragment holds it.
	// It is a value.Value unless Native is set.
	Code    func() jen.Code
	Native  *shape.Go // Code is an addressable expression of this type
	Pointer bool      // Code is a non-nil pointer to Native instead
	// Member, if set, binds a member by itself, so that the object need not be built.
	// When it declines, the member is read from Code.
	Member func(name string) (Binding, bool)

	members []Member // of an Object
}

// Member is a member of an [Object].
type Member struct {
	Name    string
	Binding Binding
}

// Object binds an object that is built only if a query reads it whole.
func Object(members ...Member) Binding { return Binding{members: append([]Member{}, members...)} }

// Env is the Go function that a fragment stands in.
type Env struct {
	Fail    func(err jen.Code) jen.Code // the statement that returns with an error
	Context jen.Code                    // a context.Context that long loops heed, or nil
}

// Fragment is compiled code: run Stmts, and then Code is the result.
// The variables that it declares are named by a lower-case word and a number.
type Fragment struct {
	Stmts   []jen.Code // empty for a simple query
	Code    jen.Code
	CanFail bool
	Type    types.Type // of Code, from [Compiler.Natural]; nil means value.Value
}

// Test compiles a query to a bool: its effective boolean value.
func (c *Compiler) Test(q *expr.Query, root Binding, env Env) Fragment {
	b := c.begin(root, env)
	return b.finish(b.test(q.Expr))
}

// Value compiles a query to a value.Value: absent for no item, and an array for several.
func (c *Compiler) Value(q *expr.Query, root Binding, env Env) Fragment {
	b := c.begin(root, env)
	return b.finish(b.value(b.result(q.Expr)))
}

// Natural is like [Compiler.Value], but a result that is always exactly one bound Go value,
// float64, string or bool stays that.
func (c *Compiler) Natural(q *expr.Query, root Binding, env Env) Fragment {
	b := c.begin(root, env)
	result, t := b.natural(b.result(q.Expr))
	fragment := b.finish(result)
	fragment.Type = t
	return fragment
}

// Whole compiles the binding itself to a value.Value.
func (c *Compiler) Whole(root Binding, env Env) Fragment {
	b := c.begin(root, env)
	return b.finish(b.value(b.root))
}

// builder compiles one fragment.
type builder struct {
	*Compiler
	env    Env
	root   item
	vars   map[*expr.Var]variable
	folded map[*expr.Call]func() item // the aggregates that grouping has worked out
	top    *block
	block  *block     // where statements go
	loops  []openLoop // around block, outermost first
	pace   *code      // the query.Pace of all loops
	calls  *code      // the jsonata.Calls of all lambdas
	cells  map[*expr.Var]bool
	place  string // the pointer of the expression at hand

	rule *applyingRule // set in the body of a stylesheet's rule that has an `$apply`
}

func (c *Compiler) begin(root Binding, env Env) *builder {
	b := &builder{Compiler: c, env: env, vars: map[*expr.Var]variable{}, folded: map[*expr.Call]func() item{}, top: &block{}}
	b.block = b.top
	b.root = b.bound(root)
	b.root.mayLack = false
	b.pace = b.declare("pace", queryName("Pace"))
	b.calls, b.cells = b.declare("calls", jsonataName("Calls")), map[*expr.Var]bool{}
	return b
}

func (b *builder) finish(result *code) Fragment {
	b.top.keepFor(result)
	r := renderer{b.names}
	return Fragment{Stmts: r.block(b.top), Code: r.code(result), CanFail: b.top.canFail()}
}

// enter makes e the expression at hand, until the function that it returns is called.
func (b *builder) enter(e expr.Expr) func() { return b.at(e.About().Pointer) }

func (b *builder) at(place string) func() {
	outer := b.place
	b.place = place
	return func() { b.place = outer }
}

// here returns take for a producer to call, with the expression now at hand still that of its errors.
func (b *builder) here(take func(item)) func(item) {
	place := b.place
	return func(it item) {
		defer b.at(place)()
		take(it)
	}
}

// result gives all the items of e as one.
func (b *builder) result(e expr.Expr) item {
	defer b.enter(e)()
	if !isMany(e) {
		return b.item(e)
	}
	return maybeValue(queryCall("Result", b.array([]expr.Expr{e}).code))
}

func (b *builder) natural(it item) (*code, types.Type) {
	switch {
	case it.when != yes:
	case it.form == asNative && it.goType.JSON != nil:
		return it.code, it.goType.Type
	case it.form == asFloat && it.code.literal:
		return primary("float64(%s)", it.code), types.Typ[types.Float64]
	case it.form == asFloat, it.form == asBool, it.form == asText:
		return it.repaired().code, basicTypes[it.form]
	}
	return b.value(it), nil
}
