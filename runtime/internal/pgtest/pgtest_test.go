package pgtest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClusterKeepsItsDataThroughACrashAndLeavesNothing(t *testing.T) {
	var dir string
	t.Run("cluster", func(t *testing.T) {
		c := New(t)
		dir = c.dir
		url := c.URL(t)
		pool := Pool(t, url)
		_, err := pool.Exec(t.Context(), "CREATE TABLE kept AS SELECT 7 AS n")
		require.NoError(t, err)

		c.Crash(t)
		require.Error(t, pool.Ping(t.Context()))
		c.Start(t)

		var n int
		require.NoError(t, Pool(t, url).QueryRow(t.Context(), "SELECT n FROM kept").Scan(&n))
		assert.Equal(t, 7, n)
		require.Error(t, Pool(t, c.URL(t)).QueryRow(t.Context(), "SELECT n FROM kept").Scan(&n))
	})
	assert.NoDirExists(t, dir)
}
