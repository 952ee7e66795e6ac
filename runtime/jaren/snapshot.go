package jaren

import (
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

const snapshotFormat = "jaren-workflow-run/0.1"

// A run's state is its portable snapshot without the envelope, and with `true` for the identity
// of pending work, since the revision fixes that.
var (
	snapshotShape = value.NewShape("context", "control", "format", "generation", "identity", "pending", "runId", "status")
	stateShape    = value.NewShape("context", "control", "pending", "status")
	controlShape  = value.NewShape("active", "history", "serial", "time", "timers")
	timerShape    = value.NewShape("at", "token", "transition")
	pendingShape  = value.NewShape("identity", "input", "result", "state", "values", "visit")

	emptyObject, emptyArray = value.Object(), value.Array()
)

func (r *run) State() value.Value {
	return stateShape.Of(r.scope.context(), r.control(), r.pending(value.Bool(true), r.work.input), r.status())
}

func (r *run) Export(generation int64) value.Value {
	var identity value.Value
	if r.work.input.Exists() {
		identity = r.workIdentity()
	}
	return snapshotShape.Of(r.scope.context(), r.control(), value.String(snapshotFormat), value.Int(generation),
		r.Info().Identity, r.pending(identity, r.work.input), value.String(r.id), r.status())
}

func (r *run) workIdentity() value.Value {
	return r.catalog().provenance[r.active].Identity(r.work.input)
}

func (r *run) status() value.Value {
	status := r.Position().Status
	if r.interrupted && status == stepper.Waiting {
		status = stepper.Running
	}
	return value.String(string(status))
}

func (r *run) control() value.Value {
	timers := emptyArray
	if r.timer.token != 0 {
		transition := int64(r.state().After.Transition)
		timers = value.Array(timerShape.Of(value.Float(r.timer.at), value.Int(r.timer.token), value.Int(transition)))
	}
	return controlShape.Of(r.scope.Active(), emptyObject, value.Int(r.serial), value.Float(r.time), timers)
}

func (r *run) pending(identity, input value.Value) value.Value {
	w := &r.work
	if !w.input.Exists() {
		return value.Null()
	}
	if !w.begun {
		identity = value.Value{}
	}
	var saved value.ObjectBuilder
	for node, v := range w.saved {
		saved.Set(r.state().Graph.Nodes[node].ID, v)
	}
	values, _ := value.Canonical(saved.Value()) // each was canonical, so this only sorts
	return pendingShape.Of(identity, input, w.result, value.String(r.state().ID), values, r.scope.Visit(r.active))
}
