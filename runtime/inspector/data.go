package inspector

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const branchesPerPage = 20

// work is something that a run has begun and not finished: a Jaren work state,
// or the present state of a machine, of a branch or of an iteration.
type work struct {
	State   string
	Visit   int64
	Within  string // the Parallel or Map state that it belongs to
	Slot    int64  // its index there
	Phase   string
	Retries int64
	Wake    time.Time
	Values  []excerpt
}

// viewable returns the part of a run's state that a visitor may see. It names what it keeps,
// so that a machine's seed, or any secret that a later format adds, stays out.
func viewable(state value.Value) value.Value {
	var kept value.ObjectBuilder
	for _, name := range []string{"context", "pending", "input", "threads"} {
		if member := state.Member(name); member.Exists() {
			kept.Set(name, member)
		}
	}
	return kept.Value()
}

func member(v value.Value, path ...string) value.Value {
	for _, name := range path {
		v = v.Member(name)
	}
	return v
}

// addData adds a run's values and pending work. Of a machine's branches it leaves out the first few.
func (p *runPage) addData(ctx context.Context, skip int64) error {
	state, err := p.Data(ctx)
	if err != nil {
		return err
	}
	if state = viewable(state); state.Member("threads").Exists() {
		p.addMachine(state, skip)
	} else {
		p.addJaren(state)
	}
	return nil
}

// part returns an excerpt of a run's state.
func (p *runPage) part(label string, state value.Value, path ...string) *excerpt {
	return p.json(label, member(state, path...), append([]string{"state"}, path...)...)
}

// filled is like part, for a member that is not worth showing while it is null or empty.
func (p *runPage) filled(label string, state value.Value, path ...string) *excerpt {
	if member(state, path...).Len() == 0 {
		return nil
	}
	return p.part(label, state, path...)
}

func (p *runPage) addJaren(state value.Value) {
	if len(p.Values) == 0 { // a result is the last data
		p.Values = appendExcerpt(p.Values, p.part("Current", state, "context", "data"))
	}
	p.Values = appendExcerpt(p.Values, p.part("Input", state, "context", "input"),
		p.filled("Results by state", state, "context", "results"), p.filled("Last event", state, "context", "event"))
	if p.Status == workflow.Waiting {
		p.SendTo = p.SendTo.With("wait", p.State).withNumber("visit", p.Visit)
	}
	pending := state.Member("pending")
	if name, ok := pending.Member("state").Text(); ok && !p.Ended {
		visit, _ := pending.Member("visit").Int()
		p.Work.Items = []work{{State: name, Visit: visit, Values: appendExcerpt(nil, p.part("Input", state, "pending", "input"),
			p.filled("Checkpoints", state, "pending", "values"), p.part("Result", state, "pending", "result"))}}
	}
}

var phases = map[string]string{
	"sleeping": "sleeps", "backoff": "waits to retry", "handing": "hands out a task token", "awaiting": "waits for its callback",
}

func (p *runPage) addMachine(state value.Value, skip int64) {
	if len(p.Values) == 0 && p.Ended {
		p.Values = appendExcerpt(p.Values, p.part("Input of the last state", state, "threads", "0", "input"))
	}
	p.Values = appendExcerpt(p.Values, p.part("Input", state, "input"), p.filled("Variables", state, "threads", "0", "variables"))
	if p.Ended {
		return
	}
	var ids []string
	for id := range state.Member("threads").Members() {
		ids = append(ids, id)
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	if ids = ids[min(skip, int64(len(ids))):]; len(ids) > branchesPerPage {
		ids, p.Work.Next = ids[:branchesPerPage], p.Self.withNumber("branch", skip+branchesPerPage)
	}
	if skip > 0 {
		p.Work.First = p.Self
	}
	for _, id := range ids {
		p.Work.Items = append(p.Work.Items, p.thread(state, id))
	}
}

func (p *runPage) thread(state value.Value, id string) work {
	at := member(state, "threads", id, "at")
	phase, _ := at.Member("phase").Text()
	w := work{Phase: phases[phase], Values: appendExcerpt(nil,
		p.part("Input", state, "threads", id, "input"), p.filled("Finished, by index", state, "threads", id, "results"))}
	w.State, _ = at.Member("state").Text()
	w.Visit, _ = at.Member("visit").Int()
	if parent, ok := at.Member("parent").Int(); ok {
		w.Within, _ = member(state, "threads", strconv.FormatInt(parent, 10), "at", "state").Text()
		w.Slot, _ = at.Member("slot").Int()
		w.Values = appendExcerpt(w.Values, p.filled("Variables", state, "threads", id, "variables"))
	}
	for _, count := range at.Member("retries").Items() {
		n, _ := count.Int()
		w.Retries += n
	}
	if wake, ok := at.Member("wake").Float(); ok {
		w.Wake = time.UnixMilli(int64(wake))
	}
	return w
}
