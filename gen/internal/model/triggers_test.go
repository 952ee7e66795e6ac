package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

func TestOccasionsOfEntryAndExitEffects(t *testing.T) {
	effects := value.MustParse(`[{"run": "e", "with": "$.event"}]`)
	states := value.NewArrayBuilder(0)
	for _, state := range value.MustParse(`[
		{"id": "off"}, {"id": "on", "type": "parallel"},
		{"id": "left", "parent": "on", "initial": "a"}, {"id": "a", "parent": "left"}, {"id": "b", "parent": "left"},
		{"id": "right", "parent": "on", "initial": "c"}, {"id": "c", "parent": "right"}, {"id": "d", "parent": "right"},
		{"id": "lost"}, {"id": "end"}
	]`).Items() {
		states.Add(state.With("entry", effects).With("exit", effects))
	}
	states.Add(value.MustParse(`{"id": "deep", "parent": "on", "history": "deep"}`))
	states.Add(value.MustParse(`{"id": "shallow", "parent": "on", "history": "shallow"}`))
	document := value.MustParse(`{"$fsm": "0.2", "initial": "off", "transitions": [
		{"from": "off", "event": "aim", "to": "b"},
		{"from": "off", "event": "deep", "to": "deep"},
		{"from": "off", "event": "shallow", "to": "shallow"},
		{"from": "on", "event": "reset", "to": "a", "type": "internal"},
		{"from": "b", "event": "quit", "to": "off"},
		{"from": "c", "after": 1, "to": "d"},
		{"from": "end", "always": true, "to": "end"}
	]}`).With("states", states.Value())

	var report doc.Report
	checked := check.Document(doc.Node{Value: document}, "", &report)
	require.Empty(t, report.Diagnostics)
	occasions := checked.Chart.Occasions()
	got := map[string][2]model.Occasions{}
	for _, state := range checked.Chart.States {
		if len(state.Entry) > 0 {
			got[state.ID] = [2]model.Occasions{occasions[state.Entry[0].With], occasions[state.Exit[0].With]}
		}
	}

	on := func(events ...string) model.Occasions { return model.Occasions{Events: events} }
	orNone := func(events ...string) model.Occasions { return model.Occasions{Events: events, NoEvent: true} }
	always := model.Occasions{AnyEvent: true, NoEvent: true}
	assert.Equal(t, map[string][2]model.Occasions{
		"off":   {orNone("quit"), on("aim", "deep", "shallow")},
		"on":    {on("aim", "deep", "shallow"), on("quit")},
		"left":  {on("aim", "deep", "reset", "shallow"), on("quit", "reset")},
		"a":     {on("deep", "reset", "shallow"), on("reset")},
		"b":     {on("aim", "deep"), on("quit", "reset")},
		"right": {on("aim", "deep", "reset", "shallow"), on("quit", "reset")},
		"c":     {on("aim", "deep", "reset", "shallow"), orNone("quit", "reset")},
		"d":     {orNone("deep"), on("quit", "reset")},
		"lost":  {},
		"end":   {always, always},
	}, got)
}
