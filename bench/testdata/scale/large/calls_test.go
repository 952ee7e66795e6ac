package large_test

import (
	"encoding/json"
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
	b.Run("step", func(b *testing.B) {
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
		b.Run("reset", send("reset"))
	}
	b.Run("session", send("e0"))
	b.Run("encode", func(b *testing.B) {
		for b.Loop() {
			if _, err := started.MarshalJSON(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("restore", func(b *testing.B) {
		for b.Loop() {
			var s LargeSnapshot
			if err := s.UnmarshalJSON(text); err != nil || s != started {
				b.Fatal("the snapshot differs: ", err)
			}
		}
	})
}
