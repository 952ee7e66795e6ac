package jaren

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

const loweringVersion = "0.1"

type program struct {
	*Workflow
	perform graph.Performer
	nested  graph.Nested
	took    func(stepper.Transition) // nil unless a test watches
	// A run that is never stored or traced needs no catalog.
	catalog func() *catalog
}

// catalog is what a program needs to read and write snapshots.
type catalog struct {
	info       stepper.Info
	byID       map[string]int
	sorted     []int        // the states in canonical order
	byState    *value.Shape // their ids
	provenance []graph.Provenance
}

// Bind implements [stepper.Definition].
func (w *Workflow) Bind(perform graph.Performer, nested graph.Nested) (stepper.Program, error) {
	w.expanded.Do(w.expand)
	p := &program{Workflow: w, perform: perform, nested: nested}
	p.catalog = sync.OnceValue(p.newCatalog)
	return p, nested.Check(w.Tasks)
}

func (p *program) Info() *stepper.Info { return &p.catalog().info }

func (p *program) Watch(took func(stepper.Transition)) { p.took = took }

func (*program) Input(input value.Value) (value.Value, error) { return value.Canonical(input) }

func (p *program) Perform(ctx context.Context, task int, input, with value.Value) (value.Value, error) {
	return p.perform(ctx, task, input, with)
}

func (p *program) Admit(event stepper.Event) error {
	if strings.TrimSpace(event.Type) == "" {
		return fault.New(fault.BadEvent, "", "an event needs a type")
	}
	if _, err := value.Canonical(event.Payload); err != nil {
		return fault.Wrap(err, fault.NotJSON, "", "the payload of event %q cannot be stored", event.Type)
	}
	return fits(p.CheckEvents[event.Type], event.Payload.OrNull(), "the payload of event "+strconv.Quote(event.Type))
}

func (p *program) newCatalog() *catalog {
	c := &catalog{byID: map[string]int{}, provenance: make([]graph.Provenance, len(p.States))}
	for i := 1; i < len(p.States); i++ {
		c.byID[p.States[i].ID] = i
		c.sorted = append(c.sorted, i)
	}
	slices.SortFunc(c.sorted, func(a, b int) int { return value.CompareNames(p.States[a].ID, p.States[b].ID) })

	var (
		ids, dags    []string
		fingerprints value.ObjectBuilder
		versions     = map[string]string{}
	)
	for _, i := range c.sorted {
		state := &p.States[i]
		ids = append(ids, state.ID)
		if state.Kind != Work {
			continue
		}
		document, ownVersions := p.Documents.DAGs[i].Canonical(), state.Graph.TaskVersions(p.nested)
		fingerprint := fingerprintOf(document)
		c.provenance[i] = graph.NewProvenance(document, fingerprint, ownVersions)
		dags = append(dags, value.String(state.ID).String()+":"+document)
		fingerprints.Set(state.ID, value.String(fingerprint))
		for path, version := range ownVersions {
			versions[state.ID+"/"+path] = version
		}
	}
	c.byState = value.NewShape(ids...)

	control := p.Documents.Control.Canonical()
	identity := value.NewShape("control", "dags", "document", "lowering", "taskVersions").Of(
		value.String(control),
		value.String("{"+strings.Join(dags, ",")+"}"),
		value.String(p.Documents.Source.Canonical()),
		value.String(loweringVersion),
		graph.VersionsValue(versions),
	)
	digest := sha256.Sum256(identity.Append(nil))
	c.info = stepper.Info{
		Name: p.Name, Label: p.Label, Revision: hex.EncodeToString(digest[:]), Identity: identity,
		Fingerprints: value.NewShape("control", "dags").Of(value.String(fingerprintOf(control)), fingerprints.Value()),
		TaskVersions: versions, Tasks: p.Tasks,
	}
	return c
}

// fingerprintOf returns the format's short hash of a canonical text: FNV-1a over UTF-16 code units.
func fingerprintOf(text string) string {
	const offset, prime = 2166136261, 16777619
	hash := uint32(offset)
	for _, unit := range utf16.Encode([]rune(text)) {
		hash = (hash ^ uint32(unit)) * prime
	}
	return strconv.FormatUint(uint64(hash), 36)
}
