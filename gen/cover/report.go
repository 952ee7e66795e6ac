package cover

import (
	"fmt"
	"strings"

	"github.com/jarengen/jarengen/gen"
)

// Report tells which of a document's transitions were never taken.
type Report struct {
	Document string
	Total    int
	Missed   []gen.Transition // in the order of the text
}

// Percent returns the share of the transitions that were taken, which is 100 if there are none.
func (r Report) Percent() float64 {
	if r.Total == 0 {
		return 100
	}
	return 100 * float64(r.Total-len(r.Missed)) / float64(r.Total)
}

// String returns a line of counts, and one for each transition that was missed.
func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %d of %d transitions taken", r.Document, r.Total-len(r.Missed), r.Total)
	if len(r.Missed) > 0 {
		text.WriteString("; never taken:")
	}
	for _, missed := range r.Missed {
		fmt.Fprintf(&text, "\n    %s", missed)
	}
	return text.String()
}
