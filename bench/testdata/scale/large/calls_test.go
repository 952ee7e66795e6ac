package large_test

import (
	"encoding/json"
	"syscall"
	"testing"

	. "example.com/scale/large"
	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/value"
)

// contextFor returns an order in the form that start takes, dynamic or typed.
func contextFor[C any](start func(C, float64, *LargeResult) (LargeSnapshot, error)) C {
	if typed, ok := any(&Order{ID: "o-1", Total: 1}).(C); ok {
		return typed
	}
	return any(value.MustParse(`{"id": "o-1", "total": 1}`)).(C)
}

func BenchmarkCalls(b *testing.B) {
	order := contextFor(StartLarge)
	var out LargeResult
	started, err := StartLarge(order, 0, &out)
	if err != nil {
		b.Fatal(err)
	}
	text, err := json.Marshal(started)
	if err != nil {
		b.Fatal(err)
	}
	run(b, "step", func(b *testing.B) {
		for s := started; b.Loop(); {
			if s, err = s.SendE0(order, 0, &out); err != nil || len(out.Effects) != 1 {
				b.Fatal("no transition fired: ", err)
			}
		}
	})
	session := chart.ResumeSession(LargeMachine{}, nil, order, started)
	send := func(event string) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				if err := session.Send(event, value.Value{}, 0, &out); err != nil || !out.Changed {
					b.Fatal("no transition fired: ", err)
				}
			}
		}
	}
	var reset LargeEvent
	if reset.UnmarshalText([]byte("reset")) == nil {
		run(b, "reset", send("reset"))
	}
	run(b, "session", send("e0"))
	run(b, "encode", func(b *testing.B) {
		for b.Loop() {
			if _, err := started.MarshalJSON(); err != nil {
				b.Fatal(err)
			}
		}
	})
	run(b, "restore", func(b *testing.B) {
		for b.Loop() {
			var s LargeSnapshot
			if err := s.UnmarshalJSON(text); err != nil || s != started {
				b.Fatal("the snapshot differs: ", err)
			}
		}
	})
}

// run reports CPU time, which other work on the machine disturbs less than the clock's.
func run(b *testing.B, name string, calls func(*testing.B)) {
	b.Run(name, func(b *testing.B) {
		before := cpuTime(b)
		calls(b)
		b.ReportMetric(float64(cpuTime(b)-before)/float64(b.N), "ns/op")
	})
}

func cpuTime(b *testing.B) int64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return usage.Utime.Nano() + usage.Stime.Nano()
}
