// Package telemetry reports workflows to OpenTelemetry: a span for each attempt at a task, and
// metrics of runs, tasks, events, timers and commits. It exports no data of a run, and no error's text.
package telemetry

import (
	"cmp"
	"context"
	"errors"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const scope = "github.com/jarengen/jarengen/runtime/telemetry"

// The values of these come from documents or from short lists, so metrics may carry them.
const (
	workflowKey  = attribute.Key("jarengen.workflow")
	taskKey      = attribute.Key("jarengen.task")
	statusKey    = attribute.Key("jarengen.run.status")
	outcomeKey   = attribute.Key("jarengen.event.outcome")
	errorTypeKey = attribute.Key("error.type")
)

// Config says where telemetry goes. The zero value uses OpenTelemetry's global providers.
type Config struct {
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
	// ErrorText adds the text of a task's error to its span. That may quote the run's data.
	ErrorText bool
}

// Option returns the workflow option that reports to the global providers.
func Option() workflow.Option { return Config{}.Option() }

// Option returns the option that makes a workflow report. Any number of workflows may share it.
// An instrument that cannot be made is reported to [otel.Handle].
func (c Config) Option() workflow.Option {
	meter := cmp.Or(c.MeterProvider, otel.GetMeterProvider()).Meter(scope)
	var trouble error
	counter := func(name, unit, description string) metric.Int64Counter {
		instrument, err := meter.Int64Counter(name, metric.WithUnit(unit), metric.WithDescription(description))
		trouble = errors.Join(trouble, err)
		return instrument
	}
	seconds := func(name, description string) metric.Float64Histogram {
		instrument, err := meter.Float64Histogram(name, metric.WithUnit("s"), metric.WithDescription(description),
			metric.WithExplicitBucketBoundaries(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 3600))
		trouble = errors.Join(trouble, err)
		return instrument
	}
	o := &observer{
		tracer:    cmp.Or(c.TracerProvider, otel.GetTracerProvider()).Tracer(scope),
		errorText: c.ErrorText,
		started:   counter("jarengen.runs.started", "{run}", "Runs that have started."),
		ended:     counter("jarengen.runs.ended", "{run}", "Runs that are done, have failed or were canceled."),
		failures:  counter("jarengen.task.failures", "{attempt}", "Attempts at tasks that have failed."),
		events:    counter("jarengen.events", "{event}", "Events that runs have handled."),
		tasks:     seconds("jarengen.task.duration", "How long an attempt at a task took."),
		lateness:  seconds("jarengen.timer.lateness", "How long after its deadline a timer fired."),
		commits:   seconds("jarengen.commit.duration", "How long the store took to keep a run's progress."),
	}
	if trouble != nil {
		otel.Handle(trouble)
	}
	return workflow.WithObserver(o)
}

type observer struct {
	tracer    trace.Tracer
	errorText bool

	started, ended, failures, events metric.Int64Counter
	tasks, lateness, commits         metric.Float64Histogram
}

// Notice implements [stepper.Observer].
func (o *observer) Notice(ctx context.Context, notice stepper.Notice) {
	name := workflowKey.String(notice.Workflow)
	switch notice.Type {
	case stepper.RunStarted:
		o.started.Add(lasting(ctx), 1, metric.WithAttributes(name))
	case stepper.RunEnded:
		o.ended.Add(lasting(ctx), 1, metric.WithAttributes(name, statusKey.String(notice.Outcome)))
	case stepper.EventHandled:
		o.events.Add(lasting(ctx), 1, metric.WithAttributes(name, outcomeKey.String(notice.Outcome)))
	case stepper.TimerFired:
		o.lateness.Record(lasting(ctx), notice.Duration.Seconds(), metric.WithAttributes(name))
	case stepper.Committed:
		o.commits.Record(lasting(ctx), notice.Duration.Seconds(), metric.WithAttributes(name))
	}
}

// lasting is for older SDKs, which drop a measurement whose context has ended.
func lasting(ctx context.Context) context.Context { return context.WithoutCancel(ctx) }
