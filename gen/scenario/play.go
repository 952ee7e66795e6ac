package scenario

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
)

// Play builds one program from the scenarios' documents and returns a result for each scenario.
// It needs the go command, but no network and no module. The error means that nothing was played.
func Play(ctx context.Context, scenarios []*Scenario) ([]Result, error) {
	units, unitOf := generate(scenarios)
	return play(ctx, scenarios, units, unitOf)
}

func play(ctx context.Context, scenarios []*Scenario, units []*unit, unitOf map[*Scenario]*unit) ([]Result, error) {
	dir, err := os.MkdirTemp("", "jarengen-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a leftover in the temporary folder changes no result
	w := workspace(dir)
	if len(units) > 0 {
		if err := w.build(ctx, units); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	return playOn(ctx, w.program(), scenarios, unitOf)
}

func playOn(ctx context.Context, program string, scenarios []*Scenario, unitOf map[*Scenario]*unit) (_ []Result, err error) {
	results := make([]Result, len(scenarios))
	var queue []request
	for i, s := range scenarios {
		results[i] = Result{Scenario: s}
		if u := unitOf[s]; u != nil && u.broken != nil {
			results[i].Err = u.broken
		} else if u != nil {
			queue = append(queue, request{s.request(u), &results[i]})
		}
	}
	for len(queue) > 0 {
		if queue, err = serve(ctx, program, queue); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// request is a line for the player, and where its answer goes.
type request struct {
	line   value.Value
	result *Result
}

func (s *Scenario) request(u *unit) value.Value {
	var steps value.ArrayBuilder
	for _, step := range s.steps {
		steps.Add(value.Array(value.String(step.action), step.argument))
	}
	return value.Object().With("document", value.String(u.name)).With("tasks", s.tasks).With("steps", steps.Value())
}

// serve runs the program once. If that crashes, the first request without an answer is to
// blame, and those after it are returned.
func serve(ctx context.Context, program string, queue []request) ([]request, error) {
	var in, out, stderr bytes.Buffer
	for _, r := range queue {
		fmt.Fprintln(&in, r.line)
	}
	cmd := exec.CommandContext(ctx, program)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = &in, &out, &stderr
	err := cmd.Run()
	if _, crashed := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !crashed {
		return nil, fmt.Errorf("running the generated code: %w", cmp.Or(ctx.Err(), err))
	}
	for line := range strings.Lines(out.String()) {
		answer, err := value.Parse(line)
		result := queue[0].result
		result.outcomes, result.taken, result.Err = answer.Member("outcomes"), answer.Member("taken"), err
		queue = queue[1:]
	}
	if len(queue) == 0 {
		return nil, nil
	}
	const shown = 20
	trace := strings.Split(strings.TrimSpace(stderr.String()), "\n")
	queue[0].result.Err = fmt.Errorf("the generated code crashed, which is a bug in jarengen: %w\n%s",
		err, strings.Join(trace[:min(len(trace), shown)], "\n"))
	return queue[1:], nil
}
