package value_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/value"
)

func TestFunctionsAreNeverStored(t *testing.T) {
	function := value.Function("f")
	assert.True(t, value.Equal(function, function))
	assert.False(t, value.Equal(function, value.Function("f")))
	assert.Zero(t, function.Len())
	for _, v := range []value.Value{function, value.Array(value.NewShape("f").Of(function))} {
		for _, write := range []func(value.Value) (value.Value, error){value.Canonical, value.Storable, value.Plain} {
			_, err := write(v)
			require.EqualError(t, err, "JSON cannot hold a function")
		}
	}
}

func TestMarksAreNotStored(t *testing.T) {
	array := value.MustParse("[1]")
	holder := value.Array(array.Marked(5))
	assert.Equal(t, value.Marks(5), holder.Child(0).Marks())
	assert.True(t, value.Equal(array, holder.Child(0)))
	assert.Equal(t, array.Identity(), holder.Child(0).Identity())
	stored, err := value.Storable(holder)
	require.NoError(t, err)
	assert.Equal(t, "[[1]]", stored.String())
	assert.Zero(t, stored.Child(0).Marks())
}
