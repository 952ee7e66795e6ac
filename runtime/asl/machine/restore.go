package machine

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

func (p *program) Import(runID string, snapshot, input value.Value) (stepper.Run, error) {
	snapshot, err := value.Storable(snapshot)
	if err != nil {
		return nil, stepper.Malformed("%v", err)
	}
	state := snapshot.Member("state")
	err = cmp.Or(stepper.CheckEnvelope(snapshot, snapshotFormat), stepper.CheckIdentity(snapshot, runID, p.Info(), state.Member("input"), input))
	if err != nil {
		return nil, err
	}
	r, err := p.restore(runID, state)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (p *program) Resume(runID string, state value.Value) (stepper.Run, error) {
	r, err := p.restore(runID, state)
	if err != nil {
		return nil, err
	}
	r.track()
	return r, nil
}

// reader reads the members of a stored object, and remembers the first that is wrong.
type reader struct {
	object value.Value
	wrong  *string
}

func (r reader) check(name string, ok bool) {
	if !ok && *r.wrong == "" {
		*r.wrong = name
	}
}

func (r reader) in(name string) reader { return reader{r.object.Member(name), r.wrong} }

func (r reader) has(name string) bool { return r.object.Member(name).Exists() }

func (r reader) value(name string) value.Value {
	r.check(name, r.has(name))
	return r.object.Member(name)
}

func (r reader) number(name string) float64 {
	n, ok := r.object.Member(name).Float()
	r.check(name, ok)
	return n
}

func (r reader) count(name string, most int64) int64 {
	n, ok := r.object.Member(name).Int()
	ok = ok && n >= 0 && n <= most
	if r.check(name, ok); !ok {
		return 0
	}
	return n
}

func (r reader) text(name string) string {
	text, ok := r.object.Member(name).Text()
	r.check(name, ok)
	return text
}

func (r reader) failure() *failure {
	if !r.has("failure") {
		return nil
	}
	stored := r.in("failure")
	return &failure{name: stored.object.Member("error"), cause: stored.object.Member("cause"), state: stored.text("state")}
}

func (p *program) restore(runID string, state value.Value) (*run, error) {
	var wrong string
	r, stored := p.newRun(runID), reader{state, &wrong}
	control := stored.in("control")
	r.input, r.started, r.time = stored.value("input"), stored.number("started"), control.number("time")
	r.lastThread, r.output, r.failure = control.count("lastThread", stepper.MaxCount), control.object.Member("output"), control.failure()
	r.ended = r.output.Exists() || r.failure != nil
	seed, err := hex.DecodeString(stored.text("seed"))
	stored.check("seed", err == nil && len(seed) == len(r.seed))
	copy(r.seed[:], seed)
	for name := range stored.value("visits").Members() {
		stored.check("visits", p.layout().byName[name] != 0)
		r.visits[p.layout().byName[name]] = stored.in("visits").count(name, stepper.MaxCount)
	}

	var ids []int64
	for key := range stored.value("threads").Members() {
		id, err := strconv.ParseInt(key, 10, 64)
		stored.check("threads", err == nil && id >= 0 && id <= r.lastThread && key == strconv.FormatInt(id, 10))
		ids = append(ids, id)
	}
	slices.Sort(ids)
	if stored.check("threads", len(ids) > 0 && ids[0] == 0 && (!r.ended || len(ids) == 1)); wrong != "" {
		return nil, stepper.Malformed("%q is missing or wrong", wrong)
	}
	threads := make(map[int64]*thread, len(ids))
	for _, id := range ids {
		t := &r.top
		if id != 0 {
			t = &thread{id: id}
		}
		if r.restoreThread(t, stored.in("threads").in(t.key()), threads, len(ids)); wrong != "" {
			return nil, stepper.Malformed("%q of thread %d is missing or wrong", wrong, id)
		}
		threads[id] = t
	}
	for _, id := range ids {
		if err := r.revive(threads[id]); err != nil {
			return nil, err
		}
	}
	if status, _ := control.object.Member("status").Text(); stepper.Status(status) == stepper.Waiting {
		r.dormant = len(r.ready.items)
	}
	return r, nil
}

func (r *run) restoreThread(t *thread, stored reader, threads map[int64]*thread, threadCount int) {
	at := stored.in("at")
	t.state, t.phase = r.layout().byName[at.text("state")], phase(at.text("phase"))
	state, home := &r.States[t.state], r.layout().home[t.state]
	t.visit, t.entered, t.began = at.count("visit", r.visits[t.state]), at.number("entered"), at.number("began")
	t.input, t.variables = stored.value("input"), stored.object.Member("variables")
	stored.check("variables", !t.variables.Exists() || t.variables.Kind() == value.KindObject)
	at.check("state", t.state != 0 && (t.id == 0) == (home.parent == 0))

	if t.id != 0 {
		t.parent = threads[at.count("parent", t.id)]
		if at.check("parent", t.parent != nil && t.parent.fork != nil && t.parent.state == home.parent); *at.wrong != "" {
			return
		}
		f := t.parent.fork
		t.slot = int(at.count("slot", int64(f.next-1)))
		at.check("slot", *at.wrong == "" && f.children[t.slot] == nil && !f.results[t.slot].Exists() &&
			(r.States[home.parent].Type == Map || t.slot == home.branch))
		f.children[t.slot] = t
	}
	if retries := at.object.Member("retries"); retries.Exists() {
		for _, count := range retries.Items() {
			n, ok := count.Int()
			at.check("retries", ok && n >= 0 && n <= stepper.MaxCount)
			t.retries = append(t.retries, n)
		}
		at.check("retries", len(t.retries) == len(state.Retry))
	}
	if at.has("expiry") {
		t.expiry, t.heartbeat = at.number("expiry"), at.number("heartbeat")
	}
	if t.resolved = at.has("outcome"); t.resolved {
		outcome := at.in("outcome")
		if t.failure = outcome.failure(); t.failure == nil {
			t.result = outcome.value("result")
		} else {
			t.failure.silent, _ = outcome.object.Member("silent").Bool()
		}
	}
	if at.has("wake") {
		r.setTimer(t, at.number("wake"))
	}
	if at.has("next") {
		at.check("next", len(state.Branches) > 0 && t.phase == working && !t.resolved)
		t.fork = restoreFork(stored, threadCount)
		stored.check("read", t.fork.next == 0 || t.fork.read.Exists() == (state.Map != nil && state.Map.Reader != nil))
	}
	at.check("phase", r.ended || t.fits(state))
}

// fits reports whether a thread's phase and timer are possible in its state.
func (t *thread) fits(state *State) bool {
	hasTimer := t.timer != 0
	switch {
	case t.resolved, t.phase == working:
		return !hasTimer
	case t.phase == sleeping:
		return hasTimer && state.Type == Wait
	case t.phase == backingOff:
		return hasTimer && len(state.Retry) > 0
	}
	return t.phase == handing && state.hasToken() || t.phase == awaiting && state.Callback
}

func restoreFork(stored reader, threadCount int) *fork {
	at, results := stored.in("at"), stored.value("results")
	f := &fork{children: map[int]*thread{}, read: stored.object.Member("read"), failed: int(at.count("failed", 1<<31-1))}
	f.next = int(at.count("next", int64(results.Len()+threadCount)))
	f.results = make([]value.Value, f.next)
	for key, result := range results.Members() {
		slot, err := strconv.Atoi(key)
		if stored.check("results", err == nil && slot >= 0 && slot < f.next); *stored.wrong == "" {
			f.results[slot] = result
		}
	}
	return f
}

// revive queues what a restored thread has to do again. A parent comes before its children,
// so that its plan is there when one of them ends.
func (r *run) revive(t *thread) error {
	if r.ended {
		return nil
	}
	if t.fork != nil {
		for slot, result := range t.fork.results {
			if !result.Exists() && t.fork.children[slot] == nil {
				return stepper.Malformed("branch or iteration %d of thread %d is missing", slot, t.id)
			}
		}
	}
	if !t.resolved && (t.phase == handing || t.phase == awaiting) {
		r.listen(t)
	}
	if t.resolved || t.phase == working || t.phase == handing {
		r.wakeUp(t)
	}
	return nil
}
