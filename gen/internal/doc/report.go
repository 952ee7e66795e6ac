package doc

import "fmt"

// Diagnostic is one fault of a document.
type Diagnostic struct {
	Code    string
	Cause   string // the JQ or JT code, when a query is at fault
	Message string
	Pointer string // where the format says that the fault is
	At      string // the pointer whose position is shown, when it is more exact than Pointer
	AtName  bool   // the position shown is that of the member's name, not of its value
	After   string // the position shown is inside a string, after this beginning of it
	OfFlag  bool   // the fault is not in the text, and has no position

	WantsText bool // the value shown is of the wrong type, and a string would be of the right one
}

// Report collects the faults of one document.
type Report struct {
	Diagnostics []Diagnostic
}

// Add records a fault.
func (r *Report) Add(d Diagnostic) { r.Diagnostics = append(r.Diagnostics, d) }

// Errorf records a fault at a pointer.
func (r *Report) Errorf(code, pointer, format string, args ...any) {
	r.Add(Diagnostic{Code: code, Pointer: pointer, Message: fmt.Sprintf(format, args...)})
}

// Failed reports whether the document is refused.
func (r *Report) Failed() bool { return len(r.Diagnostics) > 0 }
