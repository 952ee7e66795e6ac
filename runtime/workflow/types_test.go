package workflow_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/evolving"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestAGoTypeChangesWhileARunWaits(t *testing.T) {
	type payer interface {
		SendPay(context.Context, string, ...workflow.RunOption) (workflow.Result[value.Value], error)
	}
	memory := &workflow.MemoryStore{}
	store := workflow.WithStore(memory)
	issued := evolving.Original{ID: 1<<62 + 1, Total: 12.5}
	original := evolving.NewOriginal(&evolving.Books[evolving.Original]{Issued: issued}, store)

	for name, change := range map[string]struct {
		deployed      payer
		result, field string
	}{
		"optional": {
			deployed: evolving.NewOptional(&evolving.Books[evolving.Optional]{}, store),
			result:   `{"id":4611686018427387905,"note":null,"total":12.5}`,
		},
		"removed":  {deployed: evolving.NewRemoved(&evolving.Books[evolving.Removed]{}, store), result: `{"id":4611686018427387905}`},
		"required": {deployed: evolving.NewRequired(&evolving.Books[evolving.Required]{}, store), field: "Required.tax"},
		"renamed":  {deployed: evolving.NewRenamed(&evolving.Books[evolving.Renamed]{}, store), field: "Renamed.amount"},
		"retyped":  {deployed: evolving.NewRetyped(&evolving.Books[evolving.Retyped]{}, store), field: "Retyped.total"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := original.Run(t.Context(), name, value.Null())
			require.NoError(t, err)

			result, err := change.deployed.SendPay(t.Context(), name)
			if change.field != "" {
				require.ErrorIs(t, err, fault.TypeMismatch)
				require.ErrorContains(t, err, change.field)
				result, err = original.SendPay(t.Context(), name) // the code is mended
				change.result = `{"id":4611686018427387905,"total":12.5}`
			}
			require.NoError(t, err)
			assert.Equal(t, evolving.OriginalStateBooked, result.State)
			assert.Equal(t, change.result, result.Value.String())
		})
	}
}
