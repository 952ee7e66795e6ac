package scenario

import (
	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/runtime/value"
)

// formats are the names that a scenario's "format" may give.
var formats = []string{
	string(check.FSM), string(check.Statechart), string(check.DAG), string(check.Workflow),
	string(check.ASL), string(check.ASL2016),
}

// action is the members of its argument; nil for a snapshot, which may be any value. What the formats have an
// error code for, such as an event that is no string, is left for the step to find.
type action = members

// actionsOf has the actions that the player offers for each format.
var actionsOf = map[check.Format]map[string]action{
	check.Statechart: {
		"start":   {"now": anyKind, "payload": anyKind, "context": anyKind},
		"send":    {"event": anyKind, "now": anyKind, "payload": anyKind, "context": anyKind},
		"advance": {"now": anyKind, "one": value.KindBool, "payload": anyKind, "context": anyKind},
		"restore": nil,
	},
	check.FSM: {
		"start": {"state": anyKind},
		"send":  {"event": anyKind, "payload": anyKind, "context": anyKind},
	},
	check.DAG: {
		"run": {"input": anyKind},
	},
	check.ASL: {
		"run": {"input": anyKind},
	},
	check.ASL2016: {
		"run": {"input": anyKind},
	},
	check.Workflow: {
		"run":     {"input": anyKind, "runId": value.KindString, "now": anyKind, "event": value.KindObject},
		"restore": nil,
		"export":  {"runId": value.KindString},
		"lower":   {},
	},
}
