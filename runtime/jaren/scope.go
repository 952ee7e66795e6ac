package jaren

import "github.com/jarengen/jarengen/runtime/value"

// Scope is what guards and input queries read. Each part is built only when it is asked for.
type Scope struct {
	Event   string      // the type of the event being delivered, if any
	Payload value.Value // its payload
	run     *run
}

var (
	eventShape      = value.NewShape("payload", "type")
	activationShape = value.NewShape("runId", "state", "visit", "key")
	contextShape    = value.NewShape("data", "event", "input", "results", "visits")
)

// Data returns `$.context.data`.
func (s *Scope) Data() value.Value { return s.run.data }

// Input returns `$.context.input`.
func (s *Scope) Input() value.Value { return s.run.input }

// LastEvent returns `$.context.event`.
func (s *Scope) LastEvent() value.Value { return s.run.event }

// LoweredEvent returns `$.event` at a wait.
func (s *Scope) LoweredEvent() value.Value { return value.String("event:" + s.Event) }

// Active returns `$.state`.
func (s *Scope) Active() value.Value { return value.Array(value.String(s.run.state().ID)) }

// Result returns a state's entry in `$.context.results`.
func (s *Scope) Result(state int) value.Value { return s.run.results[state] }

// Visit returns a state's entry in `$.context.visits`.
func (s *Scope) Visit(state int) value.Value {
	if s.run.visits[state] == 0 {
		return value.Value{}
	}
	return value.Int(s.run.visits[state])
}

// Results returns `$.context.results`.
func (s *Scope) Results() value.Value { return s.byState(s.Result) }

// Visits returns `$.context.visits`.
func (s *Scope) Visits() value.Value { return s.byState(s.Visit) }

func (s *Scope) byState(entry func(state int) value.Value) value.Value {
	catalog := s.run.catalog()
	entries := make([]value.Value, len(catalog.sorted))
	for i, state := range catalog.sorted {
		entries[i] = entry(state)
	}
	return catalog.byState.Of(entries...)
}

// Activation returns `$.context.activation`.
func (s *Scope) Activation() value.Value {
	id, state, visit := value.String(s.run.id), value.String(s.run.state().ID), s.Visit(s.run.active)
	return activationShape.Of(id, state, visit, value.String(value.Array(id, state, visit).String()))
}

func (s *Scope) context() value.Value {
	return contextShape.Of(s.Data(), s.LastEvent(), s.Input(), s.Results(), s.Visits())
}
