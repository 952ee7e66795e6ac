package stepper

import (
	"math"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// MaxCount bounds the counters of a snapshot, so that every reader of JSON keeps them exact.
const MaxCount = 1<<53 - 1

// CheckTime refuses a time that a run cannot move to.
func CheckTime(now, before float64) error {
	switch {
	case math.IsNaN(now) || math.IsInf(now, 0):
		return fault.New(fault.BadTime, "", "the time must be finite, not %v", now)
	case now < before:
		return fault.New(fault.BadTime, "", "time cannot move back from %s to %s", value.Float(before), value.Float(now))
	}
	return nil
}

// Malformed returns the error of a snapshot that no run can have left.
func Malformed(format string, args ...any) error {
	return fault.New(fault.BadRun, "", "the snapshot is malformed: "+format, args...)
}

// CheckEnvelope checks the members that a portable snapshot has in every format.
func CheckEnvelope(snapshot value.Value, format string) error {
	if own, _ := snapshot.Member("format").Text(); own != format {
		return Malformed("its format is not %q", format)
	}
	if generation, ok := snapshot.Member("generation").Int(); !ok || generation < 1 || generation > MaxCount {
		return Malformed("its generation is not a positive integer")
	}
	return nil
}

// CheckIdentity refuses a portable snapshot of another run or revision.
// Unless input is absent, it has to equal the stored one.
func CheckIdentity(snapshot value.Value, runID string, info *Info, stored, input value.Value) error {
	switch id, _ := snapshot.Member("runId").Text(); {
	case id != runID:
		return fault.New(fault.IdentityChanged, "", "the snapshot is of run %q, not %q", id, runID)
	case !value.Equal(snapshot.Member("identity"), info.Identity):
		return fault.New(fault.IdentityChanged, "", "run %q began with another document or other task versions", runID)
	case input.Exists() && !value.Equal(stored, input):
		return fault.New(fault.IdentityChanged, "", "run %q began with another input", runID)
	}
	return nil
}
