package temporal_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/temporal/internal/devserver"
	"github.com/jarengen/jarengen/runtime/temporal/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// workerVariable makes the test binary a worker. It holds the server's address, the task queue,
// and the call from which on the worker's tasks hang, or 0.
const workerVariable = "JARENGEN_TEST_WORKER"

// serveAsWorker prints the idempotency key of each call, until its standard input ends.
func serveAsWorker(settings string) error {
	var (
		address, queue string
		hangsFrom      int
		calls          journal
	)
	if _, err := fmt.Sscan(settings, &address, &queue, &hangsFrom); err != nil {
		return err
	}
	task := func(ctx context.Context, input value.Value) (value.Value, error) {
		if calls.note("") >= hangsFrom && hangsFrom > 0 {
			fmt.Println(workflow.IdempotencyKey(ctx), "hangs")
			select {}
		}
		fmt.Println(workflow.IdempotencyKey(ctx))
		n, _ := input.Int()
		return value.Int(n - 1000), nil
	}
	c, err := client.Dial(client.Options{HostPort: address, Logger: devserver.Quiet})
	if err != nil {
		return err
	}
	w := worker.New(c, queue, worker.Options{StickyScheduleToStartTimeout: time.Second})
	if err := temporal.Register(w, flows.NewRelay(flows.Step(task)), machines.NewSpread(machines.Task(task))); err != nil {
		return err
	}
	if err := w.Start(); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// spawn starts a worker process, and kills it as soon as a task of its hangs.
func (r *rig) spawn(hangsFrom int, keys, interrupted *journal) (stop func()) {
	cmd := exec.CommandContext(r.ctx, os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), fmt.Sprintf("%s=%s %s %d", workerVariable, r.address, r.id, hangsFrom)), os.Stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(r.t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(r.t, err)
	require.NoError(r.t, cmd.Start())
	var reading sync.WaitGroup
	reading.Go(func() {
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if key, hangs := strings.CutSuffix(lines.Text(), " hangs"); hangs {
				interrupted.note(key)
				_ = cmd.Process.Kill() // it may be dead already
			} else {
				keys.note(key)
			}
		}
	})
	return func() {
		_ = stdin.Close()
		reading.Wait()
		_ = cmd.Wait() // one was killed
	}
}

func TestTwoWorkersFinishEveryRunWhileOneIsKilled(t *testing.T) {
	relay, spread := flows.NewRelay(echo), machines.NewSpread(machines.Task(echo))
	r := newRig(t, temporal.Config{Lease: 3 * time.Second}, relay, spread)
	runs := 200
	if testing.Short() {
		runs = 40
	}
	const callsEach = 3
	var keys, interrupted journal
	stops := []func(){r.spawn(runs/8, &keys, &interrupted), r.spawn(0, &keys, &interrupted)}

	want := map[workflow.Key]string{}
	for i := range runs / 2 {
		id := r.id + strconv.Itoa(i)
		laps, err := relay.Start(r.ctx, r, id, value.Int(int64(i)))
		require.NoError(t, err)
		branches, err := spread.Start(r.ctx, r, id, value.MustParse(fmt.Sprintf("[%d,1]", i)))
		require.NoError(t, err)
		want[laps.Key()], want[branches.Key()] = strconv.Itoa(i-3000), fmt.Sprintf("[[%d,-999],-1000]", i-1000)
	}
	for key, result := range want {
		got, err := r.Wait(r.ctx, key)
		require.NoError(t, err)
		require.Equal(t, result, got.String())
		r.replay(key)
	}
	for _, stop := range stops {
		stop()
	}
	assert.Equal(t, runs*callsEach, distinct(keys.read()), "a repeated call keeps its key")
	require.NotEmpty(t, interrupted.read())
	assert.Subset(t, keys.read(), interrupted.read())
}
