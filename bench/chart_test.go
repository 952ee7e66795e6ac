package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/limit"
)

func BenchmarkChart(b *testing.B) { measure(b, charts) }

func TestChart(t *testing.T) { check(t, charts) }

var charts = []entry{
	{"ring", "jarengen", ring.inGo(generatedRing)},
	{"ring", "limit", ring.inGo(limitRing)},
	{"ring", "stateless", ring.inGo(statelessRing)},
	{"ring", "looplab", ring.inGo(looplabRing)},
	{"ring", "xstate", ring.inNode("xstate")},
	{"ring", "jaren", ring.inNode("jaren")},

	{"player", "jarengen", player.inGo(generatedPlayer)},
	{"player", "limit", player.inGo(limitPlayer)},
	{"player", "xstate", player.inNode("xstate")},
	{"player", "jaren", player.inNode("jaren")},

	{"guarded", "jarengen", guarded.inGo(generatedGuarded)},
	{"guarded", "jarengen-typed", guarded.inGo(typedGuarded)},
	{"guarded", "limit", guarded.inGo(limitGuarded)},
	{"guarded", "stateless", guarded.inGo(statelessGuarded)},
	{"guarded", "looplab", guarded.inGo(looplabGuarded)},
	{"guarded", "xstate", guarded.inNode("xstate")},
	{"guarded", "jaren", guarded.inNode("jaren")},
}

// chartWorkload is a cycle of events. One operation is one event.
type chartWorkload struct {
	name    string
	context *limit.Account
	cycle   []chartEvent
}

// chartEvent is an event, or a passing of time, and what follows it as [describe] puts it.
type chartEvent struct {
	Event   string         `json:"event,omitempty"`
	Payload *limit.Payload `json:"payload,omitempty"`
	Advance float64        `json:"advance,omitempty"`
	want    string
}

var ring = chartWorkload{name: "ring", cycle: func() (cycle []chartEvent) {
	for i := range limit.RingSize {
		cycle = append(cycle, chartEvent{Event: "next", want: ringState(i + 1)})
	}
	return cycle
}()}

func ringState(i int) string { return fmt.Sprint("s", i%limit.RingSize) }

var player = chartWorkload{name: "player", cycle: []chartEvent{
	{Event: "power", want: "audible bright stopped !wake"},
	{Event: "play", want: "audible bright playing !startAudio"},
	{Event: "mute", want: "bright muted playing"},
	{Event: "pause", want: "bright muted paused !stopAudio"},
	{Advance: 5000, want: "dim muted paused"},
	{Event: "power", want: "off !sleep"},
	{Event: "power", want: "dim muted paused !wake"},
	{Event: "play", want: "bright muted playing !startAudio"},
	{Event: "mute", want: "audible bright playing"},
	{Event: "stop", want: "audible bright stopped !stopAudio"},
	{Event: "pause", want: "audible bright stopped"},
	{Event: "power", want: "off !sleep"},
}}

const charged = `paid !charge{"order":"o-1","amount":750}`

var guarded = chartWorkload{
	name:    "guarded",
	context: &limit.Account{ID: "o-1", Limit: 500, Tier: "silver", Total: 750, Currency: "EUR", Stock: 3},
	cycle: []chartEvent{
		{Event: "submit", Payload: &limit.Payload{Amount: 750}, want: "review"},
		{Event: "approve", Payload: &limit.Payload{Role: "clerk"}, want: "review"},
		{Event: "approve", Payload: &limit.Payload{Role: "manager"}, want: "approved"},
		{Event: "pay", Payload: &limit.Payload{Amount: 750, Currency: "USD"}, want: "approved"},
		{Event: "pay", Payload: &limit.Payload{Amount: 750, Currency: "EUR"}, want: charged},
		{Event: "ship", want: "shipped"},
		{Event: "reset", want: "cart"},
		{Event: "submit", Payload: &limit.Payload{Amount: 200}, want: "approved"},
		{Event: "pay", Payload: &limit.Payload{Amount: 750, Currency: "EUR"}, want: charged},
		{Event: "ship", want: "shipped"},
		{Event: "reset", want: "cart"},
	},
}

// machine is a chart in Go.
type machine struct {
	run      func(n int) // takes the next n events of the cycle
	describe func() string
}

// describe lists the active leaves in order of name, then the effects of the last event.
func describe(active []string, effects ...string) string {
	return strings.Join(append([]string{strings.Join(slices.Sorted(slices.Values(active)), " ")}, effects...), " !")
}

// checkedRounds is above one so that the cycle is seen to close.
const checkedRounds = 2

func (w chartWorkload) want() []string {
	return slices.Repeat(each(w.cycle, func(e chartEvent) string { return e.want }), checkedRounds)
}

func (w chartWorkload) inGo(build func(testing.TB) machine) preparer {
	return func(tb testing.TB) timed {
		m := build(tb)
		for i, want := range w.want() {
			m.run(1)
			require.Equal(tb, want, m.describe(), "event %d", i)
		}
		return loop(m.run)
	}
}

func (w chartWorkload) inNode(peer string) preparer {
	return func(tb testing.TB) timed {
		return nodePeer(tb, "chart", peer, map[string]any{
			"workload": w.name, "document": document(tb, w.name),
			"context": w.context, "cycle": w.cycle, "rounds": checkedRounds,
		}, w.want())
	}
}

// cursor goes round the events of a cycle, each in a contender's own form.
type cursor[E any] struct {
	events []E
	at     int
}

func cycle[E any](w chartWorkload, convert func(chartEvent) E) *cursor[E] {
	return &cursor[E]{events: each(w.cycle, convert)}
}

func (c *cursor[E]) next() *E {
	if c.at == len(c.events) {
		c.at = 0
	}
	c.at++
	return &c.events[c.at-1]
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
