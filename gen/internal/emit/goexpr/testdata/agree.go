package main

import (
	"context"
	"fmt"

	"github.com/jarengen/jarengen/runtime/value"
)

type compiled[T any] = func(context.Context, T) (value.Value, error)

var answered, failed int

// agree prints each value on which the typed and the dynamic code of a query differ.
func agree[T any](query string, values []T, encode, typed compiled[*T], dynamic compiled[value.Value]) {
	ctx := context.Background()
	for i := range values {
		encoded, err := encode(ctx, &values[i])
		if err != nil {
			continue
		}
		got, want := outcome(typed(ctx, &values[i])), outcome(dynamic(ctx, encoded))
		if got != want {
			fmt.Printf("%s\n\ton %T %s\n\ttyped   %s\n\tdynamic %s\n", query, values[i], encoded, got, want)
			return
		}
	}
}

func outcome(result value.Value, err error) string {
	if err != nil {
		failed++
		return err.Error()
	}
	if result.Exists() {
		answered++
	}
	return fmt.Sprintf("%s %q", result.Kind(), result)
}

func main() {
	if failed > 0 && answered > failed {
		fmt.Println("most queries had an answer, and some an error")
	}
}
