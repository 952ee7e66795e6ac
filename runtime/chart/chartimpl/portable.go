package chartimpl

import (
	"cmp"
	"slices"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Parts points into a generated snapshot. A flat machine has only Active.
type Parts[S ID] struct {
	Active []S
	// Memory holds a copy of the parent's slots for each history state: all of them if it is deep,
	// and the first if it is shallow. A parallel parent with nothing to copy writes its own number.
	Memory []S
	Timers []Timer
	Clock  *Clock
}

var (
	snapshotMembers = []string{"active", "history", "timers", "serial", "time"}
	timerMembers    = []string{"transition", "at", "token"}

	snapshotShape = value.NewShape(snapshotMembers...)
	timerShape    = value.NewShape(timerMembers...)
	flatShape     = value.NewShape("state")
	callShape     = value.NewShape("run", "with")
)

// Portable returns a snapshot as the format's JSON, or an absent value for a zero snapshot.
func (t *Tables[S]) Portable(p Parts[S]) value.Value {
	switch {
	case p.Active[0] == 0:
		return value.Value{}
	case t.Flat:
		return flatShape.Of(t.LeafIDs(p.Active))
	}
	return snapshotShape.Of(t.LeafIDs(p.Active), t.portableHistory(p.Memory), portableTimers(p.Timers),
		value.Uint(p.Clock.Serial), value.Float(p.Clock.Time))
}

func (t *Tables[S]) portableHistory(memory []S) value.Value {
	var history value.ObjectBuilder
	if len(memory) == 0 {
		return history.Value()
	}
	for state, row := range t.States {
		if !t.isHistory(S(state)) || memory[row.Slot] == 0 {
			continue
		}
		record, parent := memory[row.Slot:][:row.Width], t.States[row.Parent]
		switch {
		case row.Kind == DeepHistory:
			record = t.appendLeaves(nil, record, parent.Slot, row.Parent)
		case parent.Kind == Parallel:
			record = slices.Collect(t.children(row.Parent))
		}
		history.Set(t.Names.Texts[state], t.ids(record))
	}
	return history.Value()
}

func portableTimers(timers []Timer) value.Value {
	running := slices.DeleteFunc(slices.Clone(timers), func(timer Timer) bool { return timer.Token == 0 })
	slices.SortFunc(running, func(a, b Timer) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Transition, b.Transition))
	})
	list := value.NewArrayBuilder(len(running))
	for _, timer := range running {
		list.Add(timerShape.Of(value.Int(int64(timer.Transition)), value.Float(timer.At), value.Uint(timer.Token)))
	}
	return list.Value()
}

// PortableCall returns an effect as the format's JSON.
func PortableCall(run string, with value.Value) value.Value {
	return callShape.Of(value.String(run), with)
}

// Marshal implements json.Marshaler for a snapshot, given what [Tables.Portable] returned.
func Marshal(portable value.Value) ([]byte, error) {
	if !portable.Exists() {
		return nil, NotStarted()
	}
	return portable.MarshalJSON()
}

// Unmarshal implements json.Unmarshaler for a snapshot, which an error leaves as it was.
func Unmarshal[T any](snapshot *T, data []byte, restore func(value.Value) (T, error)) error {
	portable, err := value.Parse(string(data))
	if err != nil {
		return fault.Wrap(err, fault.BadSnapshot, "", "the snapshot is not JSON")
	}
	restored, err := restore(portable)
	if err == nil {
		*snapshot = restored
	}
	return err
}
