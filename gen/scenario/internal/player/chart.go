package player

import (
	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// Chart plays a generated statechart or flat machine.
func Chart[S chart.Snapshot, R chart.Outcome](machine chart.Machine[S, value.Value, R]) Document {
	// Only this much is generic, for it is compiled once for every chart.
	return func(tasks *script) actions {
		var current S
		out := machine.NewResult()
		p := &chartPlayer{flat: machine.Flat(), result: out, took: tasks.took}
		keep := func(next S, err error) error {
			if err == nil {
				current, p.state, p.final = next, next.Portable(), next.Final()
			}
			return err
		}
		p.start = func(in input) error { return keep(machine.Start(in, out)) }
		p.send = func(event string, in input) error { return keep(machine.Send(current, event, in, out)) }
		p.advance = func(in input, one bool) error { return keep(machine.Advance(current, in, one, out)) }
		p.restore = func(snapshot value.Value) error { return keep(machine.Restore(snapshot)) }
		return p.actions()
	}
}

type input = chart.Input[value.Value]

type chartPlayer struct {
	flat    bool
	start   func(input) error
	send    func(event string, in input) error
	advance func(in input, one bool) error
	restore func(snapshot value.Value) error
	took    func(stepper.Transition)

	// After the last call that succeeded.
	state  value.Value // absent before the first
	final  bool
	result chart.Outcome
}

func (p *chartPlayer) actions() actions {
	return actions{"start": p.onStart, "send": p.onSend, "advance": p.onAdvance, "restore": p.onRestore}
}

func (p *chartPlayer) onStart(argument value.Value) value.Value {
	switch {
	case !p.flat:
		return p.stepped(p.start(inputOf(argument)))
	case argument.Member("state").OrNull().IsNull():
		return p.placed(p.start(inputOf(argument)))
	default:
		return p.placed(p.restore(argument))
	}
}

func (p *chartPlayer) onSend(argument value.Value) value.Value {
	event, ok := argument.Member("event").Text()
	switch {
	case !ok:
		return failure(fault.New(fault.BadEvent, "", "the event's name is not a string"))
	case !p.state.Exists():
		return notStarted()
	default:
		return p.stepped(p.send(event, inputOf(argument)))
	}
}

func (p *chartPlayer) onAdvance(argument value.Value) value.Value {
	if !p.state.Exists() {
		return notStarted()
	}
	one, _ := argument.Member("one").Bool()
	return p.stepped(p.advance(inputOf(argument), one))
}

func (p *chartPlayer) onRestore(snapshot value.Value) value.Value {
	return p.placed(p.restore(snapshot))
}

func notStarted() value.Value {
	return failure(fault.New(fault.BadSnapshot, "", "the chart has not been started"))
}

func inputOf(argument value.Value) input {
	in := input{Payload: argument.Member("payload").OrNull(), Context: argument.Member("context").OrNull()}
	if now := argument.Member("now").OrNull(); !now.IsNull() {
		in.Now = new(milliseconds(now))
	}
	return in
}

// placed is the outcome of a call that only sets the state.
func (p *chartPlayer) placed(err error) value.Value {
	if p.flat {
		return outcome(p.state, err)
	}
	return outcome(value.Object(member("state", p.state)), err)
}

// stepped is the outcome of a call that may take transitions.
func (p *chartPlayer) stepped(err error) value.Value {
	if err != nil {
		return failure(err)
	}
	result, err := p.result.Portable()
	for _, taken := range result.Member("transitions").Items() {
		index, _ := taken.Int()
		p.took(stepper.Transition{Index: int(index)})
	}
	withoutMessage := func(recorded value.Value) value.Value { return recorded.With("message", value.Value{}) }
	result = result.
		With("state", p.placed(nil).Member("state")).
		With("final", value.Bool(p.final)).
		With("errors", array(result.Member("errors").AppendChildren(nil), withoutMessage))
	if p.flat {
		result = result.With("entered", value.Value{}).With("exited", value.Value{}).With("transitions", value.Value{})
	}
	return outcome(result, err)
}
