package value_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/runtime/value"
)

func TestArenaObjectsOutliveTheReservedRoom(t *testing.T) {
	shape := value.NewShape("b", "a")
	var arena value.Arena
	arena.Reserve(2, shape)
	rows := value.Array(
		arena.Object(shape, value.Value{}, value.Int(1)),
		arena.Object(shape, value.Int(2), value.Int(3)),
		arena.Object(shape, value.Int(4), value.Int(5)),
	)
	assert.Equal(t, `[{"a":1},{"b":2,"a":3},{"b":4,"a":5}]`, rows.String())
}

func TestCursorFindsMembersInAnyOrder(t *testing.T) {
	object := value.MustParse(`{"a":1,"b":2,"c":3}`)
	var cursor value.Cursor
	assert.True(t, cursor.Open(object))
	for _, name := range []string{"a", "x", "c", "c", "a", "b"} {
		assert.True(t, value.Equal(object.Member(name), cursor.Member(name)), name)
	}
	assert.False(t, cursor.Open(value.Array(object)))
	assert.False(t, cursor.Member("a").Exists())
}
