package stepper

import (
	"errors"
	"fmt"
)

// ErrLate is the error of an event that answers a wait which is over.
var ErrLate = errors.New("the run has left the wait that the event answers")

// CheckAnswer refuses an event for a visit to a wait, unless the run is there or may yet come there.
func CheckAnswer(run Run, wait string, visit int64) error {
	visits, isWait := run.Visits(wait)
	switch {
	case !isWait || visit < 1:
		return fmt.Errorf("an event cannot answer visit %d to %q: it must name the id of a wait, and a visit from 1", visit, wait)
	case visit < visits, visit == visits && run.Position().State != wait:
		return fmt.Errorf("%w: visit %d to %s", ErrLate, visit, wait)
	}
	return nil
}
