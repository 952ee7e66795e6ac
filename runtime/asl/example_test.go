package asl_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// A task hands out its token, and the run waits until somebody answers it.
func ExampleToken() {
	ctx := context.Background()
	var token asl.Token
	callback := machines.NewCallback(machines.Task(func(ctx context.Context, _ value.Value) (value.Value, error) {
		token = asl.TokenOf(ctx)
		return value.Null(), nil
	}), workflow.WithStore(&workflow.MemoryStore{}))

	asked, err := callback.Run(ctx, "claim-7", value.Null(), workflow.At(0))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(asked.Status)

	_, err = callback.Resume(ctx, "claim-7", workflow.At(1000), workflow.WithEvent(token.Failure("Declined", "over budget")))
	if failure, ok := errors.AsType[*asl.Error](err); ok {
		fmt.Println(failure.Name, "-", failure.Cause)
	}
	// Output:
	// waiting
	// Declined - over budget
}
