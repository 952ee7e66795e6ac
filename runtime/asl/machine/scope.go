package machine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jarengen/jarengen/runtime/query/chance"
	"github.com/jarengen/jarengen/runtime/value"
)

// purpose tells apart the evaluations of one attempt, so that each has random numbers of its own.
type purpose string

const (
	forArguments purpose = "arguments"
	forChoice    purpose = "choice"
	forItems     purpose = "items"
	forExit      purpose = "exit"
	forJitter    purpose = "jitter"
)

// Scope is what a [Query] can read. It is valid only during the call.
type Scope struct {
	run     *run
	thread  *thread
	purpose purpose
	now     float64
	result  value.Value
	item    value.Value // absent outside an ItemSelector
	index   int

	ctx    scopeContext
	random *rand.ChaCha8 // nil until it is needed
}

// scopeContext lends the scope to the operators that draw on chance.
type scopeContext struct {
	context.Context
	scope *Scope
}

func (c *scopeContext) Value(key any) any {
	if key == (chance.Key{}) {
		return c.scope
	}
	return c.Context.Value(key)
}

// open readies the scope for an evaluation, and returns the context for it.
func (s *Scope) open(ctx context.Context, t *thread, why purpose, now float64) context.Context {
	if inner, ok := ctx.(*scopeContext); ok && inner.scope == s {
		ctx = inner.Context
	}
	*s = Scope{run: s.run, thread: t, purpose: why, now: now, ctx: scopeContext{ctx, s}}
	return &s.ctx
}

// Uint64 implements [chance.Source].
func (s *Scope) Uint64() uint64 {
	if s.random == nil {
		s.random = rand.NewChaCha8(s.run.secret(s.thread, s.purpose))
	}
	return s.random.Uint64()
}

// secret is the same for one attempt and purpose, and cannot be guessed without the run's seed.
// Runs in flight depend on it across a deploy, so its recipe is part of the stored format.
func (r *run) secret(t *thread, why purpose) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%x/%x/%d/%d/%s", r.seed, r.States[t.state].Name, t.visit, t.attempt(), why))
}

// Now implements [chance.Source].
func (s *Scope) Now() time.Time { return time.UnixMilli(int64(s.now)).UTC() }

// Input returns the state's raw input.
func (s *Scope) Input() value.Value { return s.thread.input }

// Result returns the state's result, or in a catcher the error output.
func (s *Scope) Result() value.Value { return s.result }

// Variable returns a variable, which is absent if it is not set.
func (s *Scope) Variable(name string) value.Value {
	for t := s.thread; t != nil; t = t.parent {
		if variable := t.variables.Member(name); variable.Exists() {
			return variable
		}
	}
	return value.Value{}
}

// Variables returns all that are set, as an object.
func (s *Scope) Variables() value.Value {
	var all value.ObjectBuilder
	for t := s.thread; t != nil; t = t.parent {
		for name, variable := range t.variables.Members() {
			all.Set(name, variable)
		}
	}
	return all.Value()
}

// Setting returns the string that fills a placeholder.
func (s *Scope) Setting(name string) value.Value { return value.String(s.run.Settings[name]) }

// Settings returns all of them, as an object.
func (s *Scope) Settings() value.Value {
	var all value.ObjectBuilder
	for _, name := range slices.Sorted(maps.Keys(s.run.Settings)) {
		all.Set(name, s.Setting(name))
	}
	return all.Value()
}

var (
	contextShape   = value.NewShape("Execution", "StateMachine", "State", "Task", "Map")
	executionShape = value.NewShape("Id", "Input", "Name", "RoleArn", "StartTime", "RedriveCount")
	machineShape   = value.NewShape("Id", "Name")
	stateShape     = value.NewShape("Name", "EnteredTime", "RetryCount")
	taskShape      = value.NewShape("Token")
	mapShape       = value.NewShape("Item")
	itemShape      = value.NewShape("Index", "Value")
	emptyObject    = value.Object()
)

// Context returns the whole context object.
func (s *Scope) Context() value.Value {
	return contextShape.Of(s.ContextMember("Execution"), s.ContextMember("StateMachine"), s.ContextMember("State"),
		s.ContextMember("Task"), s.ContextMember("Map"))
}

// ContextMember returns a member of the context object, which may be absent.
func (s *Scope) ContextMember(name string) value.Value {
	// Documents take ids apart at their colons, so these have as many as AWS's.
	const arn = "arn:jarengen:states:local:0:"
	r, t := s.run, s.thread
	switch state := &r.States[t.state]; {
	case name == "Execution":
		return executionShape.Of(value.String(arn+"execution:"+r.Name+":"+r.id), r.input, value.String(r.id),
			value.String("arn:jarengen:iam::0:role/"+r.Name), timestamp(r.started), value.Int(0))
	case name == "StateMachine":
		return machineShape.Of(value.String(arn+"stateMachine:"+r.Name), value.String(r.Name))
	case name == "State" && (state.Type == Task || state.Type == Parallel || state.Type == Map):
		return stateShape.Of(value.String(state.Name), timestamp(t.entered), value.Int(t.attempt()))
	case name == "State":
		return stateShape.Of(value.String(state.Name), timestamp(t.entered), value.Value{})
	case name == "Task" && state.hasToken():
		return taskShape.Of(value.String(r.tokenFor(t)))
	case name == "Map" && s.item.Exists():
		return mapShape.Of(itemShape.Of(value.Int(int64(s.index)), s.item))
	}
	return value.Value{}
}

func timestamp(milliseconds float64) value.Value {
	return value.String(time.UnixMilli(int64(milliseconds)).UTC().Format("2006-01-02T15:04:05.000Z"))
}
