package typecheck

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// ResultsRead returns the work steps whose entry in `results` some query may read.
func ResultsRead(w *model.Workflow) map[*model.Step]bool {
	var readers []*expr.Query
	for _, step := range w.Steps {
		readers = append(readers, step.Input)
		for _, route := range step.Routes {
			readers = append(readers, route.Guard)
		}
	}
	readers = slices.DeleteFunc(readers, func(q *expr.Query) bool {
		return q == nil || !q.Reads("context", "results")
	})
	read := map[*model.Step]bool{}
	for _, step := range w.Steps {
		readsStep := func(q *expr.Query) bool { return q.Reads("context", "results", step.ID) }
		if step.Kind == model.WorkStep && slices.ContainsFunc(readers, readsStep) {
			read[step] = true
		}
	}
	return read
}
