package stepper_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/testdata/mutate"
)

func FuzzRestoreWorkflow(f *testing.F) {
	program, err := fixture.NewReview(nil).Program()
	require.NoError(f, err)
	fuzzRestore(f, program, `{"text":"a"}`, 8)
}

func FuzzRestoreStateMachine(f *testing.F) {
	program, err := machines.NewTangle(nil).Program()
	require.NoError(f, err)
	fuzzRestore(f, program, `[[0, 2], [], [1], [3, 0]]`, 24)
}

// fuzzRestore damages the stored state or the portable snapshot of a run, and plays on with what is accepted.
func fuzzRestore(f *testing.F, program stepper.Program, input string, length uint8) {
	f.Helper()
	for i, script := range mutate.Seeds() {
		f.Add(uint8(i+1), false, script)
		f.Add(uint8(2*i+1), true, script)
	}
	var states, snapshots []string
	for steps := range length {
		run, err := machine.StartSeeded(program, "r", value.MustParse(input), 0, machine.Seed{})
		require.NoError(f, err)
		playOn(f, run, steps)
		states, snapshots = append(states, run.State().String()), append(snapshots, run.Export(1).String())
	}
	f.Fuzz(func(t *testing.T, steps uint8, portable bool, script []byte) {
		var (
			run stepper.Run
			err error
		)
		if portable {
			run, err = program.Import("r", value.MustParse(mutate.JSON(t, snapshots[steps%length], script)), value.Value{})
		} else {
			run, err = program.Resume("r", value.MustParse(mutate.JSON(t, states[steps%length], script)))
		}
		if err != nil {
			require.NotEmpty(t, script, "an intact run is refused: %v", err)
			return
		}
		playOn(t, run, 2*length)
		run.Edits(nil)
		for _, stored := range []value.Value{run.State(), run.Export(2)} {
			_, err = value.Parse(stored.String())
			require.NoError(t, err)
		}
	})
}

// playOn settles a call, fires a timer or delivers an event at each step, until the run stops at an error.
func playOn(tb testing.TB, run stepper.Run, steps uint8) {
	tb.Helper()
	var calls []stepper.Call
	err := run.Advance(tb.Context())
	for step := uint8(0); step < steps && err == nil; step++ {
		calls = append(calls, run.Plan().Calls...)
		run.Plan().Reset()
		switch at := run.Position(); {
		case len(calls) > 0:
			var failure error
			if step%7 == 6 {
				failure = errors.New("broken")
			}
			run.Settle(calls[0].ID, value.MustParse(`[1, 2, 3]`), failure, 0)
			calls = calls[1:]
		case at.Listening && step%2 == 0:
			_, err = run.Deliver(tb.Context(), stepper.Event{Type: "approve", Payload: value.MustParse(`{"accept":true}`)})
		case at.HasTimer:
			err = run.Fire()
		}
		if err == nil {
			err = run.Advance(tb.Context())
		}
	}
}
