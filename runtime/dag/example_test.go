package dag_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
)

// The diamond gives its input to two tasks at once, and joins their results.
func Example() {
	diamond := fixture.NewDiamond(&fixture.Tasks{
		Left: func(_ context.Context, input value.Value) (value.Value, error) {
			n, _ := input.Float()
			return value.Float(2 * n), nil
		},
	})
	result, err := diamond.Run(context.Background(), value.Int(21))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	// Output: {"left":42,"right":21}
}
