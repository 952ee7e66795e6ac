package telemetry

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/internal/crew"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/stepper"
)

// Attempt implements [stepper.Observer].
func (o *observer) Attempt(ctx context.Context, task graph.Task, attempt stepper.Attempt) (context.Context, func(error)) {
	labels := []attribute.KeyValue{workflowKey.String(attempt.Workflow), taskKey.String(task.Name)}
	began := time.Now()
	ctx, span := o.tracer.Start(inTraceOf(ctx, attempt.Origin), attempt.Workflow+" "+task.Name,
		trace.WithAttributes(labels...),
		trace.WithAttributes(
			attribute.String("jarengen.run.id", attempt.RunID),
			attribute.String("jarengen.state", attempt.State),
			attribute.Int64("jarengen.visit", attempt.Visit),
			attribute.String("jarengen.node", attempt.Node),
			attribute.String("jarengen.task.version", task.Version),
			attribute.Int("jarengen.attempt", attempt.Number),
		))
	return ctx, func(err error) {
		defer span.End()
		if err != nil {
			kind := errorTypeKey.String(errorType(ctx, err))
			labels = append(labels, kind)
			span.SetAttributes(kind)
			if kind.Value.AsString() != canceled {
				span.SetStatus(codes.Error, o.describe(err))
				o.failures.Add(lasting(ctx), 1, metric.WithAttributes(labels...))
			}
		}
		o.tasks.Record(lasting(ctx), time.Since(began).Seconds(), metric.WithAttributes(labels...))
	}
}

// inTraceOf puts all attempts of an engine's run into one trace, whichever process makes them.
// With no span id there is no parent, so the sampler decides as it does for a root.
func inTraceOf(ctx context.Context, run *stepper.Origin) context.Context {
	if run.Incarnation == "" || trace.SpanContextFromContext(ctx).IsValid() {
		return ctx
	}
	sum := sha256.Sum256([]byte("trace/" + run.Incarnation))
	return trace.ContextWithSpanContext(ctx, trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID(sum[:16])}))
}

func (o *observer) describe(err error) string {
	if !o.errorText {
		return ""
	}
	return machine.HideTokens(storable.Text(err.Error()))
}

// canceled is no failure of the task: its run, or its branch, no longer wants the result.
const canceled = "canceled"

func errorType(ctx context.Context, err error) string {
	if _, panicked := errors.AsType[*crew.PanicError](err); panicked {
		return "panic"
	}
	switch code := graph.FailureCode(err); {
	case errors.Is(ctx.Err(), context.Canceled):
		return canceled
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	case code != fault.NodeFailed:
		return string(code)
	}
	return "error"
}
