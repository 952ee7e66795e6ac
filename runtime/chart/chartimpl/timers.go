package chartimpl

import (
	"math"

	"github.com/jarengen/jarengen/runtime/fault"
)

// maxSerial is the largest integer that every JSON reader keeps.
const maxSerial = 1<<53 - 1

// Clock is a snapshot's time and the token of its latest timer.
type Clock struct {
	Time   float64
	Serial uint64
}

// NewClock returns a clock that allows every finite time.
func NewClock() Clock { return Clock{Time: -math.MaxFloat64} }

// Timer is a delayed transition that is waiting. The zero Timer is not running.
type Timer struct {
	At         float64
	Token      uint64
	Transition int
}

func (t *Timer) before(other *Timer) bool {
	return t.At < other.At || t.At == other.At && t.Transition < other.Transition
}

// Allows reports whether now is finite and not before the clock's time.
func (c Clock) Allows(now float64) bool { return c.Time <= now && now <= math.MaxFloat64 }

// Refuse explains why the clock does not allow now.
func (c Clock) Refuse(now float64) error {
	if math.IsNaN(now) || math.IsInf(now, 0) {
		return fault.New(fault.BadTime, "", "time must be finite, not %v", now)
	}
	return fault.New(fault.BadTime, "", "time cannot move back from %s to %s", number(c.Time), number(now))
}

// Arm starts a timer, and reports whether its deadline and its token are in range.
func (c *Clock) Arm(timer *Timer, transition int, delay float64) bool {
	c.Serial++
	*timer = Timer{At: c.Time + delay, Token: c.Serial, Transition: transition}
	return timer.At <= math.MaxFloat64 && c.Serial <= maxSerial
}

// CanArm reports whether [Clock.Arm] is sure to succeed count times at now, with delays up to longest.
func (c Clock) CanArm(count uint64, now, longest float64) bool {
	return now+longest <= math.MaxFloat64 && c.Serial+count <= maxSerial
}

// Expire consumes the first timer that is due by now, and moves the clock up to its deadline.
// It returns the timer's transition, or [None].
func (c *Clock) Expire(timers []Timer, now float64) int {
	timer := earliest(timers)
	if timer == nil || timer.At > now {
		return None
	}
	if timer.At > c.Time {
		c.Time = timer.At
	}
	transition := timer.Transition
	*timer = Timer{}
	return transition
}

// Deadline returns when the first timer is due, if any is running.
func Deadline(timers []Timer) (at float64, ok bool) {
	if timer := earliest(timers); timer != nil {
		return timer.At, true
	}
	return 0, false
}

func earliest(timers []Timer) (first *Timer) {
	for i := range timers {
		if timer := &timers[i]; timer.Token != 0 && (first == nil || timer.before(first)) {
			first = timer
		}
	}
	return first
}
