package chart_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/charts"
	"github.com/jarengen/jarengen/runtime/value"
)

func TestEverySnapshotOfAWalkSurvivesJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	events := []string{"pay", "pay", "refund", "resume"}
	payload := value.MustParse(`{"amount":5,"card":{"number":1},"reason":""}`)
	s, out := paidKiosk(t)
	for range 300 {
		var err error
		if now := s.Time() + random.Float64()*200; random.IntN(3) == 0 {
			s, err = s.Advance(prices, now, out)
		} else {
			s, err = s.Deliver(events[random.IntN(len(events))], payload, prices, now, out)
		}
		require.NoError(t, err)

		text, err := json.Marshal(s)
		require.NoError(t, err)
		var restored charts.KioskSnapshot
		require.NoError(t, json.Unmarshal(text, &restored))
		require.Equal(t, s, restored, "%s", text)
	}
}

func TestRestoreNamesWhatIsWrong(t *testing.T) {
	s, _ := paidKiosk(t)
	for _, test := range []struct{ member, value, want string }{
		{"extra", `1`, `unknown member "extra"`},
		{"time", `"10"`, "time: not a finite number"},
		{"serial", `9007199254740992`, "serial: not an integer"},
		{"active", `[]`, "active: not a list of one or more states"},
		{"active", `["paid"]`, `region "lamp" is missing`},
		{"active", `["paid","lit","lit"]`, `"lit" is listed twice`},
		{"active", `["paid","lit","dark"]`, `"dark" and "lit" cannot both be active`},
		{"active", `["sale","lit"]`, `"sale" is not an atomic or final state`},
		{"active", `["paid",7]`, "7 is not a state"},
		{"history", `[]`, "history: not an object"},
		{"history", `{"open":["idle","dark"]}`, `history "open": not a history state`},
		{"history", `{"last":["audit"]}`, `"audit" is outside "open"`},
		{"timers", `{}`, "timers: not an array"},
		{"timers", `[{"transition":2,"at":1}]`, `timer 0: missing member "token"`},
		{"timers", `[{"transition":1,"at":1,"token":1}]`, "1 is not the index of a delayed transition"},
		{"timers", `[{"transition":2,"at":1,"token":3}]`, "from 1 to serial"},
		{"timers", `[{"transition":2,"at":1,"token":1},{"transition":3,"at":1,"token":1}]`, "timer 1: token 1 is taken"},
		{"timers", `[{"transition":2,"at":1,"token":1},{"transition":2,"at":1,"token":2}]`, "has a timer already"},
		{"active", `["paid","dark"]`, `its source "lit" is not active`},
	} {
		kept := s
		err := kept.UnmarshalJSON(s.Portable().With(test.member, value.MustParse(test.value)).Append(nil))
		require.ErrorIs(t, err, fault.BadSnapshot, test.want)
		require.ErrorContains(t, err, test.want)
		assert.Equal(t, s, kept)
	}
}
