package jaren

import (
	"cmp"
	"context"
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

func (p *program) Import(runID string, snapshot, input value.Value) (stepper.Run, error) {
	snapshot, err := value.Canonical(snapshot)
	if err != nil {
		return nil, stepper.Malformed("%v", err)
	}
	err = cmp.Or(stepper.CheckEnvelope(snapshot, snapshotFormat), checkShape(snapshot),
		stepper.CheckIdentity(snapshot, runID, p.Info(), snapshot.Member("context").Member("input"), input))
	if err != nil {
		return nil, err
	}
	r, err := p.restore(runID, snapshot)
	if err != nil {
		return nil, err
	}
	if err := r.checkWork(snapshot.Member("pending").Member("identity")); err != nil {
		return nil, err
	}
	return r, nil
}

func (p *program) Resume(runID string, state value.Value) (stepper.Run, error) {
	if err := checkShape(state); err != nil {
		return nil, err
	}
	r, err := p.restore(runID, state)
	if err != nil {
		return nil, err
	}
	r.track()
	return r, nil
}

func checkShape(state value.Value) error {
	switch status, _ := state.Member("status").Text(); stepper.Status(status) {
	case stepper.Running, stepper.Waiting, stepper.Done:
	default:
		return stepper.Malformed("its status is not running, waiting or done")
	}
	context := state.Member("context")
	for _, name := range []string{"input", "data", "event"} {
		if !context.Member(name).Exists() {
			return stepper.Malformed("context.%s is missing", name)
		}
	}
	for _, name := range []string{"results", "visits"} {
		if context.Member(name).Kind() != value.KindObject {
			return stepper.Malformed("context.%s is not an object", name)
		}
	}
	event := context.Member("event")
	if name, _ := event.Member("type").Text(); !event.IsNull() && strings.TrimSpace(name) == "" {
		return stepper.Malformed("context.event has no type")
	}
	return nil
}

// count returns an integer from least to the greatest that float64 counts to.
func count(v value.Value, least int64) (int64, bool) {
	n, ok := v.Int()
	return n, ok && n >= least && n <= stepper.MaxCount
}

func (p *program) restore(runID string, state value.Value) (*run, error) {
	r, context := p.newRun(runID), state.Member("context")
	r.input, r.data, r.event = context.Member("input"), context.Member("data"), context.Member("event")
	if err := r.restoreControl(state.Member("control")); err != nil {
		return nil, err
	}
	if err := r.restoreEntries(context); err != nil {
		return nil, err
	}
	status := state.Member("status")
	r.interrupted = r.state().Kind == Wait && !value.Equal(status, r.status())
	if !value.Equal(status, r.status()) {
		return nil, stepper.Malformed("a run at %s cannot be %s", r.state().ID, status)
	}
	if err := r.restoreWork(state.Member("pending")); err != nil {
		return nil, err
	}
	return r, r.checkTypes()
}

func (r *run) restoreControl(control value.Value) error {
	illegal := func(reason string) error {
		return fault.New(fault.BadSnapshot, "", "the snapshot's control is illegal: %s", reason)
	}
	active, history, timers := control.Member("active"), control.Member("history"), control.Member("timers")
	id, _ := active.Index(0).Text()
	r.active = r.catalog().byID[id]
	if r.active == 0 || active.Len() != 1 || r.state().Kind == Flow {
		return illegal("it must have one active state of the workflow")
	}
	var hasTime, hasSerial bool
	r.time, hasTime = control.Member("time").Float()
	r.serial, hasSerial = count(control.Member("serial"), 0)
	if !hasTime || !hasSerial || !value.Equal(history, emptyObject) || timers.Kind() != value.KindArray || control.Len() != 5 {
		return illegal("it must have only active, an empty history, serial, time and timers")
	}
	if timers.Len() > 0 {
		r.timer.at, _ = timers.Index(0).Member("at").Float()
		r.timer.token, _ = timers.Index(0).Member("token").Int()
		if r.state().After.To == 0 || r.timer.token < 1 || r.timer.token > r.serial || !value.Equal(control, r.control()) {
			return illegal("a timer does not belong to the active state")
		}
	}
	return nil
}

func (r *run) restoreEntries(context value.Value) error {
	byID := r.catalog().byID
	for id, entry := range context.Member("visits").Members() {
		state := byID[id]
		visits, ok := count(entry, 1)
		if limit := r.States[state].Limit; state == 0 || !ok || limit != 0 && visits > limit {
			return stepper.Malformed("%q cannot have had %s visits", id, entry)
		}
		r.visits[state] = visits
	}
	for state := r.active; state != 0; state = r.States[state].Parent {
		if r.visits[state] == 0 {
			return stepper.Malformed("%s is active but has had no visit", r.States[state].ID)
		}
	}
	if state := r.state(); state.Kind == Final && state.Parent != 0 {
		return stepper.Malformed("a run cannot rest at %s", state.ID)
	}
	for id, result := range context.Member("results").Members() {
		state := byID[id]
		if r.States[state].Kind != Work {
			return stepper.Malformed("%q is no work state, and cannot have a result", id)
		}
		r.results[state] = result
	}
	return nil
}

func (r *run) restoreWork(pending value.Value) error {
	if pending.IsNull() {
		return nil
	}
	w, state, values := &r.work, r.state(), pending.Member("values")
	if state.Kind != Work || !pending.Member("input").Exists() || values.Kind() != value.KindObject ||
		!value.Equal(pending.Member("state"), value.String(state.ID)) ||
		!value.Equal(pending.Member("visit"), r.scope.Visit(r.active)) {
		return stepper.Malformed("its pending work is not that of this visit to %s", state.ID)
	}
	w.activate(state.Graph, pending.Member("input"))
	w.begun, w.result = pending.Member("identity").Exists(), pending.Member("result")
	for id, saved := range values.Members() {
		node := state.Graph.Find(id)
		if node < 0 || !state.Graph.Nodes[node].Checkpoint {
			return stepper.Malformed("%q is no checkpoint of %s", id, state.ID)
		}
		w.saved[node] = saved
	}
	if !w.begun && (values.Len() > 0 || w.result.Exists()) {
		return stepper.Malformed("its pending work has values but no identity")
	}
	return nil
}

// checkWork makes sure that imported work is what this workflow would have begun.
func (r *run) checkWork(identity value.Value) error {
	if !r.work.input.Exists() {
		return nil
	}
	if input, err := r.workInput(context.Background()); err != nil || !value.Equal(input, r.work.input) {
		return stepper.Malformed("its pending work has another input than %s gives", r.state().ID)
	}
	if r.work.begun && !value.Equal(identity, r.workIdentity()) {
		return fault.New(fault.IdentityChanged, r.state().ID, "the pending work began with another graph, input or task version")
	}
	return nil
}
