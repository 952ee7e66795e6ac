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

func TestRowFindsMembersInAnyOrder(t *testing.T) {
	shape := value.NewShape("a", "x", "c", "b")
	for _, object := range []value.Value{
		value.MustParse(`{"a":1,"b":2,"c":3}`), value.Array(), shape.Of(value.Int(1), value.Int(2), value.Int(3), value.Int(4)),
	} {
		row := shape.Row(object, nil)
		for i := range 4 {
			assert.True(t, value.Equal(object.Member(shape.Name(i)), row.At(i)), "%s of %s", shape.Name(i), object)
		}
	}
}

func TestArenaSharesOnlyWhatIsUnchanged(t *testing.T) {
	row, table := value.NewShape("n", "note"), value.NewShape("rows")
	build := func(earlier value.Value, numbers ...int64) value.Value {
		var arena value.Arena
		arena.Follow(earlier)
		arena.Reserve(len(numbers), row)
		rows := value.NewArrayBuilder(len(numbers))
		for _, n := range numbers {
			rows.Add(arena.Object(row, value.Int(n), value.Value{}))
		}
		return arena.Object(table, arena.Array(&rows))
	}
	earlier := build(value.Value{}, 1, 2, 3)
	assert.JSONEq(t, `{"rows":[{"n":1},{"n":5},{"n":3}]}`, build(earlier, 1, 5, 3).String())
	assert.JSONEq(t, `{"rows":[{"n":1}]}`, build(earlier, 1).String())
	assert.JSONEq(t, `{"rows":[{"n":1},{"n":2},{"n":3},{"n":4},{"n":5},{"n":6}]}`, build(earlier, 1, 2, 3, 4, 5, 6).String())
	assert.JSONEq(t, `{"rows":[{"n":1},{"n":2},{"n":3}]}`, earlier.String())

	unchanged := testing.AllocsPerRun(10, func() { build(earlier, 1, 2, 3) })
	assert.Less(t, unchanged, testing.AllocsPerRun(10, func() { build(earlier, 1, 5, 3) }))
}
