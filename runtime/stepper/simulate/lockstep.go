package simulate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// maxSteps ends a run that scripted replies keep in a loop.
const maxSteps = 200_000

// Lockstep makes a program independent of chance and of Go's scheduler. The calls that a run starts
// together are made one after another, in its order, and it then learns all their outcomes together.
func Lockstep(program stepper.Program, seed machine.Seed) stepper.Program {
	return &lockstep{Program: program, seed: seed}
}

type lockstep struct {
	stepper.Program
	seed  machine.Seed
	steps int
}

func (p *lockstep) Start(runID string, input value.Value, now float64) (stepper.Run, error) {
	return p.wrap(machine.StartSeeded(p.Program, runID, input, now, p.seed))
}

func (p *lockstep) Resume(runID string, state value.Value) (stepper.Run, error) {
	return p.wrap(p.Program.Resume(runID, state))
}

func (p *lockstep) Import(runID string, snapshot, input value.Value) (stepper.Run, error) {
	return p.wrap(p.Program.Import(runID, snapshot, input))
}

func (p *lockstep) wrap(run stepper.Run, err error) (stepper.Run, error) {
	if err != nil {
		return nil, err
	}
	return &lockstepRun{Run: run, program: p, current: noCall}, nil
}

const noCall stepper.CallID = -1

type lockstepRun struct {
	stepper.Run
	program  *lockstep
	current  stepper.CallID // the call that the driver has
	held     []stepper.Call
	outcomes []func()
}

func (r *lockstepRun) Settle(call stepper.CallID, result value.Value, err error, took time.Duration) {
	r.outcomes = append(r.outcomes, func() { r.Run.Settle(call, result, err, took) })
	if call == r.current {
		r.current = noCall
	}
}

func (r *lockstepRun) Advance(ctx context.Context) error {
	if r.program.steps++; r.program.steps > maxSteps {
		return fmt.Errorf("the run has not ended after %d steps", maxSteps)
	}
	if r.current == noCall && len(r.held) == 0 {
		for _, settle := range r.outcomes {
			settle()
		}
		r.outcomes = nil
	}
	err, plan := r.Run.Advance(ctx), r.Plan()
	plan.Calls = slices.DeleteFunc(plan.Calls, func(call stepper.Call) bool {
		if call.ID != r.current {
			r.held = append(r.held, call)
		}
		return call.ID != r.current
	})
	if len(plan.Cancel) > 0 {
		r.held = slices.DeleteFunc(r.held, func(call stepper.Call) bool { return slices.Contains(plan.Cancel, call.ID) })
		if slices.Contains(plan.Cancel, r.current) {
			r.current = noCall
		}
	}
	switch {
	case err != nil || r.current != noCall:
	case len(r.held) > 0:
		r.current, plan.Calls, r.held = r.held[0].ID, append(plan.Calls, r.held[0]), r.held[1:]
	case len(r.outcomes) > 0: // the rest of the round was canceled
		return r.Advance(ctx)
	}
	return err
}
