package workflow

import (
	"fmt"

	"github.com/jarengen/jarengen/runtime/stepper"
)

// Revision is a generated workflow, to be registered on a [Host].
type Revision interface {
	Program() (*stepper.Deployment, error)
}

type previous struct{ Revision }

// Previous marks a revision that finishes its own runs and is given no new ones.
func Previous(revision Revision) Revision { return previous{revision} }

// Registry is the revisions that a [Host] serves.
type Registry struct {
	All     []*stepper.Deployment
	current map[string]*stepper.Deployment
	byID    map[[2]string]*stepper.Deployment
}

// NewRegistry checks that each workflow has at most one current revision. Hosts call it.
func NewRegistry(revisions []Revision) (*Registry, error) {
	r := &Registry{current: map[string]*stepper.Deployment{}, byID: map[[2]string]*stepper.Deployment{}}
	for _, revision := range revisions {
		program, err := revision.Program()
		if err != nil {
			return nil, err
		}
		info := program.Info()
		if r.Find(info.Name, info.Revision) != nil {
			return nil, fmt.Errorf("revision %q of workflow %q is registered twice", info.Label, info.Name)
		}
		if _, old := revision.(previous); !old {
			if other := r.current[info.Name]; other != nil {
				return nil, fmt.Errorf("workflow %q has two current revisions, %q and %q: mark one with workflow.Previous",
					info.Name, other.Info().Label, info.Label)
			}
			r.current[info.Name] = program
		}
		r.All, r.byID[[2]string{info.Name, info.Revision}] = append(r.All, program), program
	}
	return r, nil
}

// Find returns the revision with this digest, or nil.
func (r *Registry) Find(workflow, digest string) *stepper.Deployment {
	return r.byID[[2]string{workflow, digest}]
}

// Current returns the revision that new runs of a workflow take.
func (r *Registry) Current(workflow string) (*stepper.Deployment, error) {
	if program := r.current[workflow]; program != nil {
		return program, nil
	}
	return nil, fmt.Errorf("no run of workflow %q can start: %w as current", workflow, ErrUnknownRevision)
}
