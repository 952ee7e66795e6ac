package workflowtest

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/jarengen/jarengen/runtime/stepper/simulate"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// CrashAtEveryWrite runs a test once undisturbed, and then in two subtests for each write that its runs
// made: with a crash just before that write is stored, and just after. The run recovers from what was stored.
// A subtest fails unless each run ends with the status, state, result and error that it had undisturbed.
//
// The test gets an empty host each time. It should make its workflows and fakes anew, and register them.
func CrashAtEveryWrite(t *testing.T, test func(t *testing.T, host *Host)) {
	t.Helper()
	undisturbed := newHost(t, simulate.Crash{})
	if test(t, undisturbed); t.Failed() {
		return
	}
	writes := undisturbed.simulated.Writes()
	if writes == 0 {
		t.Fatal("the test started no run on the host that it was given")
	}
	for write := 1; write <= writes; write++ {
		for _, moment := range []string{"before", "after"} {
			t.Run(fmt.Sprintf("crash %s write %d", moment, write), func(t *testing.T) {
				t.Helper()
				host := newHost(t, simulate.Crash{Write: write, Landed: moment == "after"})
				test(t, host)
				if made := host.simulated.Writes(); made < write {
					t.Errorf("the test does not repeat itself: it made %d writes at first, and now %d", writes, made)
				}
				for _, difference := range differences(undisturbed.endings(), host.endings()) {
					t.Error(difference)
				}
			})
		}
	}
}

func (h *Host) endings() map[workflow.Key]string {
	endings := map[workflow.Key]string{}
	for _, run := range h.simulated.Runs() {
		ending := fmt.Sprintf("%s in %s", run.Status, run.State)
		switch {
		case run.Err != nil:
			ending += ": " + run.Err.Error()
		case run.Result.Exists():
			ending += " with " + run.Result.String()
		case !run.Deadline.IsZero():
			ending += " until " + run.Deadline.Format(time.RFC3339Nano)
		}
		endings[run.Key] = ending
	}
	return endings
}

func differences(want, got map[workflow.Key]string) []string {
	describe := func(endings map[workflow.Key]string, key workflow.Key) string {
		if ending, ok := endings[key]; ok {
			return ending
		}
		return "never started"
	}
	all := maps.Clone(want)
	maps.Copy(all, got)
	var found []string
	for key := range all {
		if want[key] != got[key] {
			found = append(found, fmt.Sprintf("run %q of %q ends differently\n  undisturbed: %s\n  after the crash: %s",
				key.RunID, key.Workflow, describe(want, key), describe(got, key)))
		}
	}
	slices.Sort(found)
	return found
}
