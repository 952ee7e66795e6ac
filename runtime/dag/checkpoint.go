package dag

import (
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/crew"
	"github.com/jarengen/jarengen/runtime/value"
)

func (r *run) load() {
	if r.NeedsInput() {
		input, err := value.Canonical(r.input)
		if err != nil {
			r.fail(0, fault.Wrap(err, fault.NotJSON, "", "the input cannot be stored"))
			return
		}
		r.identity = r.provenance.Identity(input)
	}
	r.start(loadJob, 0, value.Value{}, value.Value{})
}

// restore seeds the schedule with what was loaded.
func (r *run) restore() {
	if r.loaded == nil {
		return
	}
	if r.identity.Exists() && !value.Equal(r.identity, r.loaded.Identity) {
		r.fail(0, fault.New(fault.IdentityChanged, "",
			"run %q was saved with another revision, document, input or task version", r.id))
		return
	}
	for i := range r.graph.Nodes {
		node := &r.graph.Nodes[i]
		saved, ok := r.loaded.Values[node.ID]
		if !ok || !node.Checkpoint {
			continue
		}
		if err := node.Fits(saved); err != nil {
			r.fail(i, err)
			return
		}
		r.schedule.Complete(i, saved)
		if r.observer != nil {
			crew.Observe(r.observer, Record{Node: node.ID, Status: Restored})
		}
	}
}

func (r *run) save(node int, v value.Value) {
	if stored, err := r.graph.Nodes[node].Storable(v); err != nil {
		r.fail(node, err)
	} else {
		r.start(saveJob, node, v, stored)
	}
}
