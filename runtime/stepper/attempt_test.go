package stepper_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/runtime/stepper"
)

// Runs in flight depend on this recipe: it must never change.
func TestTheRecipeOfAnIdempotencyKey(t *testing.T) {
	attempt := stepper.Attempt{
		Origin: &stepper.Origin{Workflow: "review", RunID: "r", Incarnation: "ABC"},
		Place:  stepper.Place{State: "/states/draft", Visit: 1, Node: "task"},
		Number: 2,
	}
	assert.Equal(t, "8d4f24a01135f6240714bc4373722ad9", attempt.IdempotencyKey())
}
