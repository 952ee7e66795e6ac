package jaren

import (
	"strconv"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// checkTypes refuses to go on with stored JSON that the application's Go types no longer describe.
// A guard would otherwise take a renamed field for a missing one, and choose wrongly.
func (r *run) checkTypes() error {
	if r.state().Kind == Final {
		return nil
	}
	if r.ReadsInput {
		if err := fits(r.CheckInput, r.input, "the stored input"); err != nil {
			return err
		}
	}
	if name, ok := r.event.Member("type").Text(); ok && r.ReadsEvent {
		payload := r.event.Member("payload").OrNull()
		if err := fits(r.CheckEvents[name], payload, "the stored event "+strconv.Quote(name)); err != nil {
			return err
		}
	}
	for i, result := range r.results {
		if state := &r.States[i]; state.ResultRead && result.Exists() {
			if err := fits(state.CheckResult, result, "the stored result of "+state.ID); err != nil {
				return err
			}
		}
	}
	if r.work.input.Exists() {
		for node, saved := range r.work.saved {
			if saved.Exists() {
				if err := r.state().Graph.Nodes[node].Fits(saved); err != nil {
					return err
				}
			}
		}
	}
	return r.checkData()
}

// checkData checks the current data. A snapshot does not say where that came from,
// so it has to fit the type of one of the places that hold the same value.
func (r *run) checkData() error {
	var err error
	worked := false
	for i, result := range r.results {
		worked = worked || result.Exists()
		if value.Equal(result, r.data) {
			if err = fits(r.States[i].CheckResult, result, "the stored result of "+r.States[i].ID); err == nil {
				return nil
			}
		}
	}
	if !worked {
		return fits(r.CheckInput, r.data, "the stored input")
	}
	return err
}

func fits(check func(value.Value) error, v value.Value, what string) error {
	if check != nil {
		if err := check(v); err != nil {
			return fault.Wrap(err, fault.TypeMismatch, "", "%s does not fit its Go type", what)
		}
	}
	return nil
}
