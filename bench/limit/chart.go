// Package limit is what a careful programmer would write by hand for each workload.
// It marks how fast generated code could hope to be.
package limit

// Step is what one event did to a chart. The caller reuses it.
type Step[S ~uint8, E any] struct {
	Changed         bool
	Exited, Entered []S
	Transitions     []int
	Effects         []E
}

func (s *Step[S, E]) reset() {
	s.Changed = false
	s.Exited, s.Entered = s.Exited[:0], s.Entered[:0]
	s.Transitions, s.Effects = s.Transitions[:0], s.Effects[:0]
}

// move records a transition between two leaves and returns its target.
func (s *Step[S, E]) move(transition int, from, to S) S {
	s.Changed = true
	s.Exited, s.Entered = append(s.Exited, from), append(s.Entered, to)
	s.Transitions = append(s.Transitions, transition)
	return to
}

// Event is an event of any of the charts.
type Event uint8

// The events.
const (
	Next Event = iota

	Submit
	Approve
	Pay
	Ship
	Reset

	Power
	Play
	Pause
	Stop
	Mute
)

// Ring is a state of the ring: its number.
type Ring uint8

// RingSize is the number of the ring's states.
const RingSize = 50

// Send returns the state after an event.
//
//go:noinline
func (s Ring) Send(event Event, out *Step[Ring, string]) Ring {
	out.reset()
	switch {
	case event != Next:
		return s
	case s == RingSize-1:
		return out.move(int(s), s, 0)
	default:
		return out.move(int(s), s, s+1)
	}
}
