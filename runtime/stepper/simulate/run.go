package simulate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// run is what a store would hold of a run. The host's lock guards it.
type run struct {
	Standing
	host       *Host
	deployment *stepper.Deployment
	program    *lockstep
	input      value.Value
	began      float64
	retries    int

	state    value.Value // absent before the first write
	edits    []stepper.Edit
	position stepper.Position
	inbox    []workflow.Message
	verdicts []error // of the messages that have been handled; nil for one that was accepted

	busy bool
	stop context.CancelFunc // while it is busy
}

var errCrashed = errors.New("the process has crashed")

// wake is work for a cause from outside, which shows that the run is not in an endless loop.
func (r *run) wake(ctx context.Context) error {
	if !r.busy {
		r.program.steps = 0
	}
	return r.work(ctx)
}

// work drives the run until it rests, from what is stored, and lets go of the host's lock meanwhile.
func (r *run) work(ctx context.Context) error {
	for !r.busy && r.hasWork() {
		if err := ctx.Err(); err != nil {
			return err
		}
		// As on the engine, a task sees nothing of the caller's context.
		own, stop := context.WithCancel(context.WithValue(context.Background(), lifetimeKey{}, lifetime{r, r.retries}))
		unlink := context.AfterFunc(ctx, stop)
		r.busy, r.stop = true, stop
		r.host.mu.Unlock()
		p := &process{run: r, origin: stepper.Origin{Workflow: r.Workflow, RunID: r.RunID}}
		_, err := new(drive.Driver).Drive(own, p, drive.Settings{Clock: r.host.Now})
		r.host.mu.Lock()
		r.busy = false
		if err != nil && own.Err() == nil && !errors.Is(err, errCrashed) && !r.Ended {
			r.Status, r.Err = workflow.Failed, err
		}
		unlink()
		stop()
	}
	return nil
}

func (r *run) hasWork() bool {
	return r.Status == workflow.Running ||
		r.Status == workflow.Waiting && (len(r.inbox) > len(r.verdicts) || r.position.HasTimer && r.position.Deadline <= r.host.now)
}

func (r *run) load() (stepper.Run, error) {
	if len(r.edits) > 0 {
		r.state, r.edits = stepper.Apply(r.state, r.edits), nil
	}
	if !r.state.Exists() {
		return r.program.Start(r.RunID, r.input, r.began)
	}
	return r.program.Resume(r.RunID, r.state)
}

// failure is nil unless the run has failed or was canceled.
func (r *run) failure() error {
	switch r.Status {
	case workflow.Failed:
		return hosted.Failed(r.Key, r.Err)
	case workflow.Canceled:
		return fmt.Errorf("%s: %w", hosted.Name(r.Key), workflow.ErrCanceled)
	default:
		return nil
	}
}

// process is what a crash loses. It is the [drive.Host] of its run.
type process struct {
	run      *run
	origin   stepper.Origin
	verdicts []error // not stored yet
}

func (p *process) Open(context.Context) (stepper.Run, error) {
	p.run.host.mu.Lock()
	defer p.run.host.mu.Unlock()
	return p.run.load()
}

// Feed waits until no task is left, since tasks take no time. A timer that is due comes before an event.
func (p *process) Feed(ctx context.Context, active stepper.Run) (bool, error) {
	position := active.Position()
	if position.Status != workflow.Waiting {
		return false, nil
	}
	if position.HasTimer && position.Deadline <= position.Time {
		return true, active.Fire()
	}
	message, ok := p.nextMessage()
	if !ok {
		// Otherwise a run that is tried again, and only waits, would stay stored as running.
		active.Plan().Changed = active.Plan().Changed || p.stored() != workflow.Waiting
		return false, nil
	}
	verdict, err := hosted.Deliver(ctx, p.run.program, active, message)
	if err != nil {
		return true, err
	}
	var refusal error
	if verdict.Outcome != hosted.Accepted {
		refusal = hosted.NotTaken(p.run.Key, verdict.Reason)
	}
	p.verdicts, active.Plan().Changed = append(p.verdicts, refusal), true
	return true, nil
}

func (p *process) stored() workflow.Status {
	p.run.host.mu.Lock()
	defer p.run.host.mu.Unlock()
	return p.run.Status
}

func (p *process) nextMessage() (workflow.Message, bool) {
	p.run.host.mu.Lock()
	defer p.run.host.mu.Unlock()
	if next := len(p.run.verdicts) + len(p.verdicts); next < len(p.run.inbox) {
		return p.run.inbox[next], true
	}
	return workflow.Message{}, false
}

func (p *process) Commit(_ context.Context, active stepper.Run, failure error) error {
	r, h := p.run, p.run.host
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.Ended {
		return hosted.Finished(r.Key)
	}
	h.writes++
	crashes := h.writes == h.crash.Write
	if !crashes || h.crash.Landed {
		r.write(active, failure)
		r.verdicts, p.verdicts = append(r.verdicts, p.verdicts...), nil
	}
	if crashes {
		return errCrashed
	}
	return nil
}

func (r *run) write(active stepper.Run, failure error) {
	at := active.Position()
	r.edits, r.position = active.Edits(r.edits), at
	r.Status, r.State, r.Visit, r.Updated, r.Deadline = at.Status, at.State, at.Visit, Time(r.host.now), time.Time{}
	r.Ended = at.Status == workflow.Done || at.Status == workflow.Failed
	switch {
	case failure != nil:
		r.Status, r.Err = workflow.Failed, failure
	case at.Status == workflow.Done:
		r.Result = active.Result()
	case at.HasTimer:
		r.Deadline = Time(at.Deadline)
	}
}

func (*process) Report([]stepper.Record) {}

func (p *process) Perform(ctx context.Context, call stepper.Call) (value.Value, error) {
	return drive.Perform(ctx, p.run.deployment, &p.origin, call, p)
}

// Pause implements [drive.Pauser]: the delays of a retry policy take no time.
func (*process) Pause(context.Context, stepper.Attempt, error, time.Duration) error { return nil }
