package temporal

import (
	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/converter"
	sdk "go.temporal.io/sdk/workflow"
)

// unwatched computes with the deadlock detector paused: it would take a second of a document's query
// for a blocked workflow. The SDK offers that pause only around the methods of a data converter.
func unwatched(ctx sdk.Context, compute func() error) (err error) {
	paused := sdk.DataConverterWithoutDeadlockDetection(computation{run: func() { err = compute() }})
	if aware, ok := paused.(sdk.ContextAware); ok {
		paused = aware.WithWorkflowContext(ctx)
	}
	paused.ToString(nil)
	return err
}

type computation struct {
	converter.DataConverter
	run func()
}

func (c computation) ToString(*commonpb.Payload) string {
	c.run()
	return ""
}
