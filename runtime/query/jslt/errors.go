// Package jslt is what compiled stylesheets call.
//
// Applications need only its error codes and limits; the rest is for generated code, in which
// each mode and each rule is a function.
package jslt

import (
	"cmp"
	"errors"
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
)

// The run-time conditions of a stylesheet.
const (
	TooDeep      fault.Code = "JT2001" // dispatches nest more than MaxDepth deep
	SeveralItems fault.Code = "JT2002" // the built-in rule got several items for one member of an object
	Unmatched    fault.Code = "JT2003" // no rule matches, and the mode's `unmatched` is "error"
	RuleFailed   fault.Code = "JT2004" // a rule's body failed; the cause has the query's code
)

// inRule wraps the error of a rule's own query. That of an inner dispatch, or a cancellation, stays as it is.
func inRule(pointer string, node *Node, err error) error {
	cause, ok := errors.AsType[*fault.Error](err)
	if !ok || !strings.HasPrefix(string(cause.Code), "JQ") {
		return err
	}
	unplaced := *cause // or the message would end with the pointer twice
	unplaced.Pointer = ""
	return fault.Wrap(&unplaced, RuleFailed, cmp.Or(cause.Pointer, pointer), "the rule %s failed on %s", pointer, node.describe())
}
