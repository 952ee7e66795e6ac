package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/asl"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/validate"
	"github.com/jarengen/jarengen/runtime/value"
)

// Format is a kind of document.
type Format string

// The formats.
const (
	FSM        Format = "fsm"
	Statechart Format = "statechart"
	DAG        Format = "dag"
	Workflow   Format = "workflow"
	ASL        Format = "asl"
	ASL2016    Format = "asl-2016"
)

// formats are those of Jaren. Package asl checks the others.
var formats = map[Format]struct {
	schema func() *validate.Schema
	check  func(*checker, doc.Node) model.Document
}{
	FSM:        {validate.Lazy(FSM.SchemaName()), (*checker).fsm},
	Statechart: {validate.Lazy(Statechart.SchemaName()), (*checker).statechart},
	DAG:        {validate.Lazy(DAG.SchemaName()), (*checker).standaloneDAG},
	Workflow:   {validate.Lazy(Workflow.SchemaName()), (*checker).workflow},
}

// Formats returns the formats that can be checked, sorted.
func Formats() []Format { return append([]Format{ASL, ASL2016}, slices.Sorted(maps.Keys(formats))...) }

// SchemaName returns the name of the format's schema in package schemas.
func (f Format) SchemaName() string {
	switch f {
	case ASL:
		return asl.Schema
	case ASL2016:
		return asl.Schema2016
	default:
		return "jaren-" + string(f)
	}
}

// Detect tells a document's format from its members.
func Detect(root doc.Node) Format {
	version, _ := root.Member("$fsm").Value.Text()
	switch {
	case root.Member("$workflow").Exists():
		return Workflow
	case root.Member("$dag").Exists():
		return DAG
	case root.Member("StartAt").Exists(), root.Member("States").Exists():
		return ASL
	case version == "0.2":
		return Statechart
	default:
		return FSM
	}
}

// markerHint is for a document that was taken for a flat machine only because it does not say what it is.
func markerHint(root doc.Node) string {
	switch {
	case Detect(root) != FSM || root.Member("$fsm").Exists() || root.Member("transitions").Exists():
		return ""
	case root.Member("nodes").Exists():
		return `; if this is a DAG, add "$dag": "0.1"`
	case root.Member("states").Value.Kind() == value.KindObject:
		return `; if this is a workflow, add "$workflow": "0.2"`
	}
	return ""
}

func unsupported(format Format) string {
	return fmt.Sprintf("there is no format %q; the formats are %v", format, Formats())
}
