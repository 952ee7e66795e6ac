// Package mutate damages JSON for fuzz tests. It keeps the syntax whole, so that the damage reaches what lies behind the parser.
package mutate

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	editSize = 5 // two bytes for the place, one for the kind and two for the replacement
	maxEdits = 6
)

var oddValues = []string{
	`null`, `true`, `false`, `0`, `1`, `2`, `-1`, `0.5`, `255`, `4294967296`, `1e19`, `1e308`, `-1e308`,
	`[]`, `{}`, `[null]`, `[{}]`, `[[]]`, `""`, `"$"`, `"$.a[0]"`, `"func"`, `"9"`, `"a/b~"`, `"*/\n\"\u0000é"`,
}

// Seeds returns one script of each kind of edit, and the empty one.
func Seeds() [][]byte {
	return [][]byte{{}, {0, 3, 0, 0, 0}, {0, 7, 1, 0, 2}, {0, 11, 2, 0, 6}, {0, 5, 3, 0, 9}}
}

// JSON applies the edits of a script, which may be any bytes. An edit removes a value, replaces it
// by another of the same text or by an odd one, or copies it under another name.
func JSON(tb testing.TB, text string, script []byte) string {
	tb.Helper()
	for edit := range slices.Chunk(script[:min(len(script)/editSize, maxEdits)*editSize], editSize) {
		var root any
		require.NoError(tb, json.Unmarshal([]byte(text), &root))
		places := placesIn(root, func(v any) { root = v })
		if len(places) == 0 {
			break
		}
		target, from := pick(places, edit), pick(places, edit[3:])
		switch edit[2] % 4 {
		case 0:
			target.remove()
		case 1:
			target.set(json.RawMessage(encode(tb, from.value)))
		case 2:
			target.set(json.RawMessage(pick(oddValues, edit[3:])))
		default:
			target.copyAs(from.name)
		}
		text = encode(tb, root)
	}
	return text
}

type place struct {
	name   string
	value  any
	set    func(any)
	remove func()
	copyAs func(name string) // in an array, to its end
}

func placesIn(container any, replace func(any)) (places []place) {
	add := func(p place) { places = append(append(places, p), placesIn(p.value, p.set)...) }
	switch c := container.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(c)) {
			add(place{name, c[name], func(v any) { c[name] = v }, func() { delete(c, name) }, func(as string) { c[as] = c[name] }})
		}
	case []any:
		for i, item := range c {
			add(place{"", item, func(v any) { c[i] = v }, func() { replace(slices.Delete(c, i, i+1)) }, func(string) { replace(append(c, item)) }})
		}
	}
	return places
}

func pick[T any](from []T, index []byte) T {
	return from[int(binary.BigEndian.Uint16(index))%len(from)]
}

func encode(tb testing.TB, v any) string {
	tb.Helper()
	text, err := json.Marshal(v)
	require.NoError(tb, err)
	return string(text)
}
