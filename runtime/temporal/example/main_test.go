package main

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/temporal/internal/devserver"
)

func TestSettle(t *testing.T) {
	server, err := devserver.Start(t.Context())
	if errors.Is(err, devserver.ErrMissing) {
		t.Skip(err)
	}
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Stop() }) // it may report the signal that ends it

	outcome, err := settle(t.Context(), server.Client(), Claim{Order: 9007199254740993, Cents: 1800})
	require.NoError(t, err)
	assert.Equal(t, "refunded 1800 cents for order 9007199254740993", outcome)
}
