package machine

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// program implements [stepper.Program].
type program struct {
	*Machine
	perform graph.Performer
	info    func() *stepper.Info
	layout  func() *layout
	took    func(stepper.Transition) // nil unless a test watches
}

// layout is what restoring a run needs to know of the states.
type layout struct {
	byName map[string]int
	home   []home // by state
}

// home is the branch that a state belongs to. That of the machine's own states is zero.
type home struct{ parent, branch int }

// Bind implements [stepper.Definition].
func (m *Machine) Bind(perform graph.Performer, nested graph.Nested) (stepper.Program, error) {
	p := &program{Machine: m, perform: perform}
	p.info, p.layout = sync.OnceValue(p.newInfo), sync.OnceValue(p.newLayout)
	for _, name := range slices.Sorted(maps.Keys(m.Settings)) {
		if m.Settings[name] == "" {
			return p, fmt.Errorf("workflow %q needs a value for the placeholder ${%s}", m.Name, name)
		}
	}
	var err error
	if p.Machine, err = m.withNumbers(); err != nil {
		return p, err
	}
	return p, nested.Check(m.Tasks)
}

func (p *program) Info() *stepper.Info { return p.info() }

func (p *program) Watch(took func(stepper.Transition)) { p.took = took }

func (p *program) newInfo() *stepper.Info {
	identity := value.NewShape("document", "language").Of(value.String(p.Document.Canonical()), value.String("asl"))
	digest := sha256.Sum256(identity.Append(nil))
	revision := hex.EncodeToString(digest[:])
	return &stepper.Info{Name: p.Name, Label: revision[:12], Revision: revision, Identity: identity, Tasks: p.Tasks, OwnRetries: true}
}

func (p *program) newLayout() *layout {
	l := &layout{byName: map[string]int{}, home: make([]home, len(p.States))}
	type visit struct {
		state int
		home  home
	}
	for pending := []visit{{state: p.Machine.Start}}; len(pending) > 0; pending = pending[1:] {
		at := pending[0]
		state := &p.States[at.state]
		if at.state == 0 || l.byName[state.Name] != 0 {
			continue
		}
		l.byName[state.Name], l.home[at.state] = at.state, at.home
		pending = append(pending, visit{state.Next, at.home})
		for _, exit := range state.Choices {
			pending = append(pending, visit{exit.Next, at.home})
		}
		for _, catcher := range state.Catch {
			pending = append(pending, visit{catcher.Next, at.home})
		}
		for branch, first := range state.Branches {
			pending = append(pending, visit{first, home{at.state, branch}})
		}
	}
	return l
}

// Input keeps the order of members, which States.JsonToString shows.
func (p *program) Input(input value.Value) (value.Value, error) {
	if !input.Exists() {
		return emptyObject, nil
	}
	return value.Storable(input)
}

func (p *program) Start(runID string, input value.Value, now float64) (stepper.Run, error) {
	var seed Seed
	_, _ = rand.Read(seed[:]) // it never fails
	return p.StartSeeded(runID, input, now, seed)
}

// Seed decides all of a run's random numbers, UUIDs and tokens.
type Seed [16]byte

// seeded is the program of a [Machine]. It lets a test, or a replay, repeat a run exactly.
type seeded interface {
	StartSeeded(runID string, input value.Value, now float64, seed Seed) (stepper.Run, error)
}

// StartSeeded begins a run of any program. Only a state machine has a use for the seed.
func StartSeeded(program stepper.Program, runID string, input value.Value, now float64, seed Seed) (stepper.Run, error) {
	if program, ok := program.(seeded); ok {
		return program.StartSeeded(runID, input, now, seed)
	}
	return program.Start(runID, input, now)
}

func (p *program) StartSeeded(runID string, input value.Value, now float64, seed Seed) (stepper.Run, error) {
	if err := stepper.CheckTime(now, math.Inf(-1)); err != nil {
		return nil, err
	}
	r := p.newRun(runID)
	r.input, r.started, r.time, r.seed = input, now, now, seed
	r.enter(&r.top, p.Machine.Start, input)
	return r, nil
}

func (p *program) Perform(ctx context.Context, task int, input, token value.Value) (value.Value, error) {
	if text, ok := token.Text(); ok {
		ctx = context.WithValue(ctx, tokenKey{}, text)
	}
	return p.perform(ctx, task, input, value.Value{})
}
