package typecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

// history is the type of a workflow's `results` and `visits`. Building them for each step would take
// quadratic time, so a query sees their outlines, and an entry is worked out when the query names it.
type history struct {
	graph          *graph
	steps          map[string]*model.Step
	resultOutline  []shape.Member
	visitOutline   []shape.Member
	results        map[*model.Step]*shape.Type
	resultsReaders map[*model.Step][]*model.Step
	orders         map[*model.Step]order
}

func newHistory(w *model.Workflow, g *graph) *history {
	h := &history{
		graph:          g,
		steps:          map[string]*model.Step{},
		results:        map[*model.Step]*shape.Type{},
		resultsReaders: map[*model.Step][]*model.Step{},
		orders:         map[*model.Step]order{},
	}
	for _, step := range w.Steps {
		h.steps[step.ID] = step
		h.visitOutline = append(h.visitOutline, shape.Member{Name: step.ID, Type: shape.NumberType, Optional: true})
		if step.Kind == model.WorkStep {
			h.results[step] = shape.NeverType
			h.resultOutline = append(h.resultOutline, shape.Member{Name: step.ID, Type: shape.AnyType, Optional: true})
		}
	}
	return h
}

// addResult widens a step's result, and returns the steps that have read a narrower one.
func (h *history) addResult(step *model.Step, result *shape.Type) []*model.Step {
	old := h.results[step]
	if h.results[step] = shape.Join(old, result); h.results[step] == old {
		return nil
	}
	return h.resultsReaders[step]
}

func (h *history) orderOf(step *model.Step) order {
	if _, ok := h.orders[step]; !ok {
		h.orders[step] = h.graph.orderOf(step)
	}
	return h.orders[step]
}

// view is the history as one step's query sees it.
type view struct {
	*history
	reader          *model.Step
	results, visits *shape.Type
}

func (h *history) from(reader *model.Step) *view {
	return &view{h, reader, shape.ObjectOf(h.resultOutline...), shape.ObjectOf(h.visitOutline...)}
}

// owns reports whether t is the view's `results` or `visits`.
func (v *view) owns(t *shape.Type) bool { return v != nil && (t == v.results || t == v.visits) }

// entry returns a member of `results` or `visits`.
func (v *view) entry(t *shape.Type, id string) sequence {
	step := v.steps[id]
	if step == nil || t == v.results && step.Kind != model.WorkStep {
		return nothing
	}
	o := v.orderOf(step)
	later, bypassed := o.later[v.reader.Index], o.bypassed[v.reader.Index]
	if t == v.visits {
		return sequence{item: shape.NumberType, empty: bypassed && step != v.reader}
	}
	if !later && !bypassed { // the reader cannot be reached at all
		return optional(shape.AnyType)
	}
	if !later {
		return nothing
	}
	if !slices.Contains(v.resultsReaders[step], v.reader) {
		v.resultsReaders[step] = append(v.resultsReaders[step], v.reader)
	}
	return sequence{item: v.history.results[step], empty: bypassed}
}

// explain says why `results` or `visits` never has the member.
func (v *view) explain(t *shape.Type, id string) string {
	switch step := v.steps[id]; {
	case step == nil:
	case step.Kind != model.WorkStep:
		return fmt.Sprintf("state %q has no work, and so no result", id)
	default:
		return fmt.Sprintf("state %q never finishes before this query runs, and so has no result yet", id)
	}
	ids := t.MemberNames()
	hint := doc.Suggest(id, ids)
	if i := slices.IndexFunc(ids, func(full string) bool { return strings.HasSuffix(full, "/states/"+value.EscapePointer(id)) }); i >= 0 {
		hint = didYouMean(ids[i])
	}
	return fmt.Sprintf("no state has the id %q%s", id, hint)
}
