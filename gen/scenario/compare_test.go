package scenario

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/runtime/value"
)

func TestCompareOutcome(t *testing.T) {
	for _, c := range []struct{ name, want, got, differences string }{
		{"only named members", `{"a":1}`, `{"b":2,"a":1.0}`, ``},
		{"a named member is whole", `{"a":{"x":1}}`, `{"a":{"y/z":2,"x":1}}`, `/a/y~1z: want nothing, got 2`},
		{"null is not absent", `{"a":null}`, `{}`, `/a: want null, got nothing`},
		{"a boolean is no number", `{"a":[0,1]}`, `{"a":[0,true]}`, `/a/1: want 1, got true`},
		{"lists of other lengths", `{"a":[1]}`, `{"a":[1,2]}`, `/a: want [1], got [1,2]`},
		{"exact integers", `{"a":9007199254740993}`, `{"a":9007199254740992}`, `/a: want 9007199254740993, got 9007199254740992`},
		{"doubles", `{"a":[0.1,-0,1e30]}`, `{"a":[0.10000000000000001,0,1000000000000000000000000000001]}`, ``},
		{"part of an error", `{"error":{"code":"X"}}`, `{"error":{"code":"X","nodeId":"n"}}`, ``},
		{"an unexpected error", `{"a":1,"b":2}`, `{"error":{"code":"X"}}`, `/error: want nothing, got {"code":"X"}`},
		{"calls in any order", `{"calls":{"t":[1,2,1]}}`, `{"calls":{"t":[1,1,2]}}`, ``},
		{"calls are counted", `{"calls":{"t":[1,1]}}`, `{"calls":{"t":[1,2]}}`, "/calls/t: missing call 1\n/calls/t: unexpected call 2"},
		{"calls in any spelling", `{"calls":{"t":[{"a":-0,"b":[9007199254740993]}]}}`, `{"calls":{"t":[{"b":[9007199254740993],"a":0.0}]}}`, ``},
		{"calls with exact integers", `{"calls":{"t":[9007199254740993,9007199254740992]}}`, `{"calls":{"t":[9007199254740992,9007199254740993]}}`, ``},
		{"calls are whole", `{"calls":{}}`, `{"calls":{"t":[1]}}`, `/calls/t: want nothing, got [1]`},
		{"any generation", `{"snapshot":{"generation":1,"a":1}}`, `{"snapshot":{"generation":9,"a":2}}`, `/snapshot/a: want 1, got 2`},
	} {
		differences := compareOutcome(value.MustParse(c.want), value.MustParse(c.got))
		assert.Equal(t, c.differences, strings.Join(differences, "\n"), c.name)
	}
}

func TestManyCallsAreNotComparedInPairs(t *testing.T) {
	const calls = 500
	var want, got value.ArrayBuilder
	for i := range int64(calls) {
		want.Add(value.Object().With("id", value.Int(i)))
		got.Add(value.Object().With("id", value.Int(calls-1-i)))
	}
	forward, backward := want.Value(), got.Value()
	assert.Less(t, testing.AllocsPerRun(1, func() { assert.Empty(t, anyOrder("", forward, backward)) }), 20.0*calls)
}
