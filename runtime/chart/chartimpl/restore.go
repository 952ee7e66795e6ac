package chartimpl

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Restore checks a portable snapshot and writes it to the parts of a zero snapshot.
func (t *Tables[S]) Restore(p Parts[S], portable value.Value) error {
	if t.Flat {
		return t.restoreFlat(p, portable.Member("state"))
	}
	if err := t.restore(p, portable); err != nil {
		return fault.Wrap(err, fault.BadSnapshot, "", "the snapshot is invalid")
	}
	return nil
}

func (t *Tables[S]) restoreFlat(p Parts[S], state value.Value) error {
	id, ok := state.Text()
	if !ok {
		return fault.New(fault.UnknownState, "", `the snapshot of a flat machine needs a string "state"`)
	}
	if p.Active[0] = t.Names.Find(id); p.Active[0] == 0 {
		return UnknownState(id)
	}
	return nil
}

func (t *Tables[S]) restore(p Parts[S], portable value.Value) error {
	if err := checkMembers(portable, snapshotMembers); err != nil {
		return err
	}
	var ok bool
	if p.Clock.Time, ok = finite(portable.Member("time")); !ok {
		return errors.New("time: not a finite number")
	}
	if p.Clock.Serial, ok = portable.Member("serial").Uint(); !ok || p.Clock.Serial > maxSerial {
		return fmt.Errorf("serial: not an integer from 0 to %d", uint64(maxSerial))
	}
	if err := t.restoreLeaves(p.Active, 0, portable.Member("active")); err != nil {
		return fmt.Errorf("active: %w", err)
	}
	history, timers := portable.Member("history"), portable.Member("timers")
	if history.Kind() != value.KindObject {
		return errors.New("history: not an object")
	}
	for id, record := range history.Members() {
		if err := t.restoreHistory(p.Memory, t.Names.Find(id), record); err != nil {
			return fmt.Errorf("history %q: %w", id, err)
		}
	}
	if timers.Kind() != value.KindArray {
		return errors.New("timers: not an array")
	}
	taken := make(map[uint64]bool, min(timers.Len(), len(p.Timers)))
	for i, timer := range timers.Items() {
		if err := t.restoreTimer(p, timer, taken); err != nil {
			return fmt.Errorf("timer %d: %w", i, err)
		}
	}
	return nil
}

// restoreLeaves fills the slots of root from a list that must be one whole configuration of it.
func (t *Tables[S]) restoreLeaves(slots []S, root S, list value.Value) error {
	leaves, err := t.states(list)
	if err != nil {
		return err
	}
	first := t.States[root].Slot
	for _, leaf := range leaves {
		if !t.isLeaf(leaf) {
			return fmt.Errorf("%q is not an atomic or final state", t.Names.Texts[leaf])
		}
		if !t.contains(root, leaf) {
			return fmt.Errorf("%q is outside %q", t.Names.Texts[leaf], t.Names.Texts[root])
		}
		for state := leaf; state != root; state = t.States[state].Parent {
			parent := &t.States[t.States[state].Parent]
			if parent.Kind != Compound {
				continue
			}
			slot := &slots[parent.Slot-first]
			if *slot != 0 && *slot != state {
				return fmt.Errorf("%q and %q cannot both be active", t.Names.Texts[*slot], t.Names.Texts[state])
			}
			*slot = state
		}
	}
	return t.checkFilled(slots, first, root, leaves)
}

// checkFilled finds a region below state that the sorted leaves do not reach.
func (t *Tables[S]) checkFilled(slots []S, first int32, state S, leaves []S) error {
	if at, _ := slices.BinarySearch(leaves, state); at == len(leaves) || !t.contains(state, leaves[at]) {
		return fmt.Errorf("region %q is missing", t.Names.Texts[state])
	}
	if row := &t.States[state]; row.Kind == Compound {
		return t.checkFilled(slots, first, slots[row.Slot-first], leaves)
	}
	for region := range t.children(state) {
		if err := t.checkFilled(slots, first, region, leaves); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tables[S]) restoreHistory(memory []S, history S, list value.Value) error {
	if !t.isHistory(history) {
		return errors.New("not a history state")
	}
	row := &t.States[history]
	record, parent := memory[row.Slot:][:row.Width], &t.States[row.Parent]
	if row.Kind == DeepHistory {
		if parent.Width == 0 {
			record[0] = row.Parent
		}
		return t.restoreLeaves(record, row.Parent, list)
	}
	children, err := t.states(list)
	switch {
	case err != nil:
		return err
	case parent.Kind == Parallel:
		if !slices.Equal(children, slices.Collect(t.children(row.Parent))) {
			return fmt.Errorf("must list the regions of %q", t.Names.Texts[row.Parent])
		}
		record[0] = row.Parent
	case len(children) != 1 || t.States[children[0]].Parent != row.Parent || t.isHistory(children[0]):
		return fmt.Errorf("must name one child of %q", t.Names.Texts[row.Parent])
	default:
		record[0] = children[0]
	}
	return nil
}

func (t *Tables[S]) restoreTimer(p Parts[S], portable value.Value, taken map[uint64]bool) error {
	if err := checkMembers(portable, timerMembers); err != nil {
		return err
	}
	index, ok := portable.Member("transition").Uint()
	if !ok || index >= uint64(len(t.Transitions)) || !t.Transitions[index].Delayed {
		return fmt.Errorf("%s is not the index of a delayed transition", portable.Member("transition"))
	}
	transition := &t.Transitions[index]
	if !t.In(p.Active, transition.From) {
		return fmt.Errorf("its source %q is not active", t.Names.Texts[transition.From])
	}
	if p.Timers[transition.Timer].Token != 0 {
		return fmt.Errorf("transition %d has a timer already", index)
	}
	timer := Timer{Transition: int(index)}
	if timer.At, ok = finite(portable.Member("at")); !ok {
		return errors.New("its deadline is not a finite number")
	}
	if timer.Token, ok = portable.Member("token").Uint(); !ok || timer.Token == 0 || timer.Token > p.Clock.Serial {
		return errors.New("its token is not an integer from 1 to serial")
	}
	if taken[timer.Token] {
		return fmt.Errorf("token %d is taken", timer.Token)
	}
	p.Timers[transition.Timer], taken[timer.Token] = timer, true
	return nil
}

// states reads a list of distinct ids, and returns their states in tree order.
func (t *Tables[S]) states(list value.Value) ([]S, error) {
	if list.Kind() != value.KindArray || list.Len() == 0 {
		return nil, errors.New("not a list of one or more states")
	}
	states := make([]S, list.Len())
	for i, item := range list.Items() {
		id, ok := item.Text()
		if states[i] = t.Names.Find(id); !ok || states[i] == 0 {
			return nil, fmt.Errorf("%s is not a state", item)
		}
	}
	slices.Sort(states)
	for i, state := range states[1:] {
		if state == states[i] {
			return nil, fmt.Errorf("%q is listed twice", t.Names.Texts[state])
		}
	}
	return states, nil
}

func checkMembers(object value.Value, names []string) error {
	if object.Kind() != value.KindObject {
		return errors.New("not an object")
	}
	for name := range object.Members() {
		if !slices.Contains(names, name) {
			return fmt.Errorf("unknown member %q", name)
		}
	}
	for _, name := range names {
		if !object.Member(name).Exists() {
			return fmt.Errorf("missing member %q", name)
		}
	}
	return nil
}

func finite(v value.Value) (float64, bool) {
	n, ok := v.Float()
	return n, ok && math.Abs(n) <= math.MaxFloat64
}
