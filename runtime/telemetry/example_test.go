package telemetry_test

import (
	"context"
	"fmt"
	"log"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/telemetry"
	"github.com/jarengen/jarengen/runtime/value"
)

func Example() {
	spans := tracetest.NewInMemoryExporter()
	traces := sdktrace.NewTracerProvider(sdktrace.WithSyncer(spans))

	review := fixture.NewReview(&fixture.Tasks{}, telemetry.Config{TracerProvider: traces}.Option())
	if _, err := review.Run(context.Background(), "essay-7", value.String("text")); err != nil {
		log.Fatal(err)
	}
	for _, span := range spans.GetSpans() {
		fmt.Println(span.Name)
	}
	// Unordered output:
	// review draft
	// review left
	// review right
	// review join
}
