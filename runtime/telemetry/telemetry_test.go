package telemetry_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/telemetry"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var (
	private    = value.String("private")
	errPrivate = errors.New("private trouble")
	accept     = value.MustParse(`{"accept": true, "note": "private"}`)
)

// rig collects spans, metrics and the log, on a fake clock.
type rig struct {
	*testing.T
	ctx     context.Context
	config  telemetry.Config
	spans   *tracetest.SpanRecorder
	metrics *sdkmetric.ManualReader
	store   *sqlite.Store
	log     bytes.Buffer
}

func bubble(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, ctx: t.Context(), spans: tracetest.NewSpanRecorder(), metrics: sdkmetric.NewManualReader()}
		r.config.TracerProvider = sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(r.spans))
		r.config.MeterProvider = sdkmetric.NewMeterProvider(sdkmetric.WithReader(r.metrics))
		var err error
		r.store, err = sqlite.Open(filepath.Join(t.TempDir(), "runs.db"))
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, r.store.Close()) })
		test(r)
	})
}

func (r *rig) engine(workflows ...workflow.Revision) *engine.Engine {
	logger := slog.New(slog.NewTextHandler(&r.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	e, err := engine.Config{Logger: logger}.New(r.store, workflows...)
	require.NoError(r, err)
	r.Cleanup(func() { require.NoError(r, e.Shutdown(context.WithoutCancel(r.ctx))) })
	return e
}

// measured returns each counter's value and each histogram's count and sum, by name and label values.
func (r *rig) measured() (counts map[string]int64, sums map[string]float64) {
	synctest.Wait()
	var all metricdata.ResourceMetrics
	require.NoError(r, r.metrics.Collect(r.ctx, &all))
	counts, sums = map[string]int64{}, map[string]float64{}
	series := func(name string, labels attribute.Set) string {
		words := []string{strings.TrimPrefix(name, "jarengen.")}
		for _, label := range labels.ToSlice() {
			words = append(words, label.Value.AsString())
		}
		return strings.Join(words, " ")
	}
	for _, m := range all.ScopeMetrics[0].Metrics {
		switch data := m.Data.(type) {
		case metricdata.Sum[int64]:
			for _, point := range data.DataPoints {
				counts[series(m.Name, point.Attributes)] = point.Value
			}
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				key := series(m.Name, point.Attributes)
				counts[key], sums[key] = int64(point.Count), point.Sum
			}
		}
	}
	return counts, sums
}

func (r *rig) exported() string {
	counts, _ := r.measured()
	text := fmt.Sprint(counts, r.log.String())
	for _, span := range r.spans.Ended() {
		text += fmt.Sprint(span.Name(), span.Attributes(), span.Status(), span.Events(), span.Links())
	}
	return text
}

func failingOnce() fixture.Task {
	failed := false
	return func(_ context.Context, input value.Value) (value.Value, error) {
		if time.Sleep(time.Second); !failed {
			failed = true
			return input, errPrivate
		}
		return input, nil
	}
}

func TestTheEngineReportsARunsLife(t *testing.T) {
	bubble(t, func(r *rig) {
		review := fixture.NewReview(&fixture.Tasks{Publish: failingOnce()}, r.config.Option())
		e := r.engine(review)
		start := func(id string) fixture.ReviewRun {
			run, err := review.Start(r.ctx, e, id, private)
			require.NoError(r, err)
			synctest.Wait()
			return run
		}
		approved, canceled := start("approved"), start("canceled")
		start("expired")
		start("expired")
		require.NoError(r, errors.Join(canceled.Cancel(r.ctx), canceled.Cancel(r.ctx)))
		require.NoError(r, errors.Join(approved.SendApprove(r.ctx, private), approved.SendApprove(r.ctx, accept)))
		_, err := approved.Wait(r.ctx)
		require.ErrorIs(r, err, workflow.ErrFailed)
		require.NoError(r, e.Retry(r.ctx, approved.Key()))
		time.Sleep(2 * time.Minute)

		counts, sums := r.measured()
		assert.Greater(r, counts["commit.duration review"], int64(9))
		delete(counts, "commit.duration review")
		assert.Equal(r, map[string]int64{
			"runs.started review":    3,
			"runs.ended done review": 2, "runs.ended failed review": 1, "runs.ended canceled review": 1,
			"events accepted review": 1, "events ignored review": 1,
			"task.duration draft review": 3, "task.duration left review": 3, "task.duration right review": 3, "task.duration join review": 3,
			"task.duration publish review": 1, "task.duration error publish review": 1, "task.failures error publish review": 1,
			"timer.lateness review": 1,
		}, counts)
		assert.Equal(r, 1.0, sums["task.duration publish review"])
		assert.Equal(r, 0.001, sums["timer.lateness review"])

		for _, record := range []string{
			`level=DEBUG msg="a run started" workflow=review run=approved state=/states/draft`,
			`level=DEBUG msg="a run waits" workflow=review run=expired state=/states/review`,
			`level=DEBUG msg="an event was handled" workflow=review run=approved state=/states/review outcome=accepted`,
			`level=WARN msg="a run failed" workflow=review run=approved state=/states/publish node=task code=JF2006 retryable=true`,
			`level=DEBUG msg="a run was retried" workflow=review run=approved state=/states/publish`,
			`level=DEBUG msg="a run ended" workflow=review run=approved state=/states/done status=done`,
			`level=DEBUG msg="a run ended" workflow=review run=canceled state=/states/review status=canceled`,
			`level=DEBUG msg="a timer fired" workflow=review run=expired state=/states/review late=1ms`,
		} {
			assert.Equal(r, 1, strings.Count(r.log.String(), record), "%s in\n%s", record, &r.log)
		}
		assert.NotContains(r, r.exported(), "private")
	})
}

func TestARunsAttemptsShareATraceAcrossEngines(t *testing.T) {
	bubble(t, func(r *rig) {
		var received []trace.SpanContext
		publish := failingOnce()
		review := fixture.NewReview(&fixture.Tasks{Publish: func(ctx context.Context, input value.Value) (value.Value, error) {
			received = append(received, trace.SpanContextFromContext(ctx))
			return publish(ctx, input)
		}}, r.config.Option(), workflow.WithRetry(workflow.Retry{Attempts: 2}))
		first := r.engine(review)
		for _, id := range []string{"a", "b"} {
			_, err := review.Start(r.ctx, first, id, private)
			require.NoError(r, err)
			synctest.Wait()
		}
		require.NoError(r, first.Shutdown(r.ctx))
		run := review.Handle(r.engine(review), "a")
		require.NoError(r, run.SendApprove(r.ctx, accept))
		_, err := run.Wait(r.ctx)
		require.NoError(r, err)

		spans, perTrace := r.spans.Ended(), map[trace.TraceID]int{}
		for _, span := range spans {
			perTrace[span.SpanContext().TraceID()]++
			assert.False(r, span.Parent().IsValid())
		}
		assert.Equal(r, map[trace.TraceID]int{spans[0].SpanContext().TraceID(): 6, spans[4].SpanContext().TraceID(): 4}, perTrace)
		failed, retried := spans[8], spans[9]
		assert.Equal(r, []trace.SpanContext{failed.SpanContext(), retried.SpanContext()}, received)
		assert.Equal(r, sdktrace.Status{Code: codes.Error}, failed.Status())
		assert.Equal(r, "review publish", retried.Name())
		assert.Subset(r, retried.Attributes(), []attribute.KeyValue{
			attribute.String("jarengen.run.id", "a"), attribute.String("jarengen.state", fixture.ReviewStatePublish), attribute.Int("jarengen.attempt", 2),
		})
		assert.NotContains(r, r.exported(), "private")
	})
}

func TestARatioSamplerKeepsOrDropsWholeRuns(t *testing.T) {
	bubble(t, func(r *rig) {
		const runs = 40
		r.config.TracerProvider = sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(r.spans),
			sdktrace.WithSampler(sdktrace.ParentBased(sdktrace.TraceIDRatioBased(0.5))))
		review := fixture.NewReview(&fixture.Tasks{}, r.config.Option())
		e := r.engine(review)
		for n := range runs {
			_, err := review.Start(r.ctx, e, fmt.Sprint(n), private)
			require.NoError(r, err)
		}
		synctest.Wait()
		kept := map[trace.TraceID]bool{}
		for _, span := range r.spans.Ended() {
			kept[span.SpanContext().TraceID()] = true
		}
		assert.InDelta(r, runs/2, len(kept), runs/2-1)
		assert.Len(r, r.spans.Ended(), 4*len(kept))
	})
}

func TestRunReportsUnderTheCallersSpan(t *testing.T) {
	bubble(t, func(r *rig) {
		review := fixture.NewReview(&fixture.Tasks{Publish: failingOnce()}, r.config.Option(), workflow.WithStore(r.store))
		ctx, request := r.config.TracerProvider.Tracer("test").Start(r.ctx, "request")
		call := func(id string, options ...workflow.RunOption) error {
			_, err := review.Run(ctx, id, private, options...)
			return err
		}
		require.NoError(r, errors.Join(call("a"), call("a"), call("b"), call("b", workflow.At(62_000)), call("b")))
		require.ErrorIs(r, call("a", workflow.WithEvent(workflow.Event{Type: "approve", Payload: accept})), errPrivate)
		require.NoError(r, call("a"))

		counts, sums := r.measured()
		assert.Subset(r, counts, map[string]int64{
			"runs.started review": 2, "runs.ended done review": 2, "runs.ended failed review": 1,
			"events accepted review": 1, "task.failures error publish review": 1,
		})
		assert.Positive(r, counts["commit.duration review"])
		assert.Equal(r, 2.0, sums["timer.lateness review"])
		require.Len(r, r.spans.Ended(), 10)
		for _, span := range r.spans.Ended() {
			assert.Equal(r, request.SpanContext(), span.Parent())
		}
		assert.NotContains(r, r.exported(), "private")
	})
}

func TestAFailureHasOneOfAFewTypes(t *testing.T) {
	for want, draft := range map[string]fixture.Task{
		"error": func(context.Context, value.Value) (value.Value, error) { return private, errPrivate },
		"panic": func(context.Context, value.Value) (value.Value, error) { panic("private") },
		"timeout": func(ctx context.Context, _ value.Value) (value.Value, error) {
			<-ctx.Done()
			return private, nil
		},
	} {
		bubble(t, func(r *rig) {
			_, err := fixture.NewReview(&fixture.Tasks{Draft: draft}, r.config.Option(), workflow.WithTimeout(time.Second)).Run(r.ctx, "r", private)
			require.Error(r, err)
			counts, _ := r.measured()
			assert.EqualValues(r, 1, counts["task.failures "+want+" draft review"], counts)
			assert.NotContains(r, r.exported(), "private")
		})
	}
}

func TestACanceledTaskHasNotFailed(t *testing.T) {
	bubble(t, func(r *rig) {
		review := fixture.NewReview(&fixture.Tasks{Draft: func(ctx context.Context, _ value.Value) (value.Value, error) {
			<-ctx.Done()
			return private, ctx.Err()
		}}, r.config.Option())
		run, err := review.Start(r.ctx, r.engine(review), "r", private)
		require.NoError(r, err)
		synctest.Wait()
		require.NoError(r, run.Cancel(r.ctx))
		counts, _ := r.measured()
		assert.Equal(r, map[string]int64{
			"runs.started review": 1, "commit.duration review": 1, "runs.ended canceled review": 1, "task.duration canceled draft review": 1,
		}, counts)
	})
}

func TestAnErrorsTextIsExportedOnlyOnRequestAndNeverWithAToken(t *testing.T) {
	for _, wanted := range []bool{false, true} {
		bubble(t, func(r *rig) {
			var token asl.Token
			r.config.ErrorText = wanted
			callback := machines.NewCallback(machines.Task(func(ctx context.Context, _ value.Value) (value.Value, error) {
				token = asl.TokenOf(ctx)
				return private, &asl.Error{Name: "private", Cause: string(token)}
			}), r.config.Option())
			_, err := callback.Start(r.ctx, r.engine(callback), "r", private)
			require.NoError(r, err)
			exported := r.exported()
			assert.Contains(r, exported, "runs.ended failed callback:1")
			assert.Equal(r, wanted, strings.Contains(exported, "private"))
			assert.NotContains(r, exported, token)
		})
	}
}

type panicking struct{}

func (panicking) Attempt(context.Context, graph.Task, stepper.Attempt) (context.Context, func(error)) {
	panic("attempt")
}

func (panicking) Notice(context.Context, stepper.Notice) { panic("notice") }

func TestAnObserversPanicChangesNothing(t *testing.T) {
	bubble(t, func(r *rig) {
		review := fixture.NewReview(&fixture.Tasks{}, workflow.WithObserver(panicking{}))
		run, err := review.Start(r.ctx, r.engine(review), "r", private)
		require.NoError(r, err)
		result, err := run.Wait(r.ctx)
		require.NoError(r, err)
		assert.Equal(r, private.String(), result.String())
	})
}

func TestOnlyThisPackageLinksOpenTelemetryAndOnlyItsAPI(t *testing.T) {
	imports := func(packages ...string) string {
		listed, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, packages...)...).Output()
		require.NoError(t, err)
		return string(listed)
	}
	assert.NotContains(t, imports("../engine", "../inspector", "../store/sqlite", "../store/postgres"), "opentelemetry")
	assert.NotContains(t, imports("."), "otel/sdk")
}
