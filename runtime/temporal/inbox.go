package temporal

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// rememberedEvents is how many tickets a run carries from one execution to the next.
const rememberedEvents = 10_000

// The outcomes of an event that was not let into the inbox. Its id stays free.
const (
	late    = "late"
	refused = "refused"
)

// signal is an event on its way to a run.
type signal struct {
	Type    string      `json:"type"`
	Payload value.Value `json:"payload,omitzero"`
	Wait    string      `json:"wait,omitempty"`
	Visit   int64       `json:"visit,omitempty"`
	Ticket  string      `json:"ticket,omitempty"`  // empty if nobody will ask what became of it
	Receipt int64       `json:"receipt,omitempty"` // by the sender's clock: a workflow is not told when a signal came
}

func (s *signal) message() workflow.Message {
	return workflow.Message{Event: workflow.Event{Type: s.Type, Payload: s.Payload}, Wait: s.Wait, Visit: s.Visit}
}

// digest tells a repetition from another event under the same id.
func (s *signal) digest() string {
	payload, _ := value.Canonical(s.Payload) // it came as JSON, or is refused
	// As runes, text that is no UTF-8 reads as it will after its passage.
	return shortHash(fmt.Sprintf("%q %q %d %t %s", []rune(s.Type), []rune(s.Wait), s.Visit, s.Payload.Exists(), payload))
}

func shortHash(text string) string {
	hash := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(hash[:12])
}

// ticket is what a run remembers of an event. It answers the event query, and is zero for an unknown one.
type ticket struct {
	ID      string `json:"id,omitempty"`
	Digest  string `json:"digest,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

func (t ticket) kept() bool { return t.ID != "" && t.Outcome != late && t.Outcome != refused }

// inbox is a run's events.
type inbox struct {
	Pending []signal `json:"pending,omitempty"`
	Tickets []ticket `json:"tickets,omitempty"` // oldest first
	index   map[string]int
}

func (b *inbox) find(id string) ticket {
	if i, ok := b.index[id]; ok {
		return b.Tickets[i]
	}
	return ticket{}
}

func (b *inbox) reindex() {
	b.index = make(map[string]int, len(b.Tickets))
	for i, t := range b.Tickets {
		b.index[t.ID] = i
	}
}

func (b *inbox) record(s *signal, outcome, reason string) {
	if s.Ticket == "" {
		return
	}
	t := ticket{ID: s.Ticket, Digest: s.digest(), Outcome: outcome, Reason: reason}
	if i, ok := b.index[t.ID]; ok {
		b.Tickets[i] = t
		return
	}
	b.index[t.ID], b.Tickets = len(b.Tickets), append(b.Tickets, t)
}

// admit keeps an event, unless its id is taken or it answers a wait that is over. The run is nil if it could not be loaded.
func (b *inbox) admit(s signal, run stepper.Run) {
	if b.find(s.Ticket).kept() {
		return
	}
	var err error
	if run != nil && (s.Wait != "" || s.Visit != 0) {
		err = stepper.CheckAnswer(run, s.Wait, s.Visit)
	}
	switch {
	case errors.Is(err, workflow.ErrLate):
		b.record(&s, late, "")
	case err != nil:
		b.record(&s, refused, hosted.Reason(err.Error()))
	default:
		b.record(&s, hosted.Pending, "")
		b.Pending = append(b.Pending, s)
	}
}

// settle removes the first pending event.
func (b *inbox) settle(verdict hosted.Verdict) {
	b.record(&b.Pending[0], verdict.Outcome, verdict.Reason)
	b.Pending = b.Pending[1:]
}

// recent returns the inbox without its oldest tickets.
func (b *inbox) recent() inbox {
	return inbox{Pending: b.Pending, Tickets: b.Tickets[max(0, len(b.Tickets)-rememberedEvents):]}
}
