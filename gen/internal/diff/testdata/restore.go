// This program stores all that each generated version can store, and gives it to every other version.
// It prints what came of each pair: nothing, "refused", "misread" or both.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/dag"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

type version interface {
	stored() []value.Value
	// resume returns the effect of the timer that is due, if there is one.
	resume(stored value.Value) (string, error)
}

func main() {
	outcomes := map[string]string{}
	for _, family := range families {
		for oldName, old := range family {
			all := old.stored()
			if len(all) == 0 {
				panic(oldName + " stored nothing")
			}
			for newName, current := range family {
				var refused, misread string
				for _, stored := range all {
					want, _ := old.resume(stored)
					if got, err := current.resume(stored); errors.Is(err, fault.BadSnapshot) || errors.Is(err, fault.UnknownState) || errors.Is(err, fault.IdentityChanged) {
						refused = "refused"
					} else if must(got, err) != want {
						misread = "misread"
					}
				}
				outcomes[oldName+" "+newName] = strings.TrimSpace(refused + " " + misread)
			}
		}
	}
	must(os.Stdout.Write(must(json.Marshal(outcomes))))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type chartVersion func(value.Value) (string, error)

func (c chartVersion) resume(stored value.Value) (string, error) { return c(stored) }

// stored tries every list of states in every place, and keeps what the chart itself restores.
func (c chartVersion) stored() (all []value.Value) {
	keep := func(text string) bool {
		_, err := c(value.MustParse(text))
		if err == nil {
			all = append(all, value.MustParse(text))
		}
		return err == nil
	}
	snapshot := func(active, history, timer string) string {
		return fmt.Sprintf(`{"active":%s,"history":{%s},"timers":[%s],"serial":1,"time":0}`, active, history, timer)
	}
	var lists, configurations []string
	for set := range 1 << len(ids) {
		var list []string
		for i, id := range ids {
			if set>>i&1 == 1 {
				list = append(list, string(id))
			}
		}
		if lists = append(lists, string(must(json.Marshal(list)))); keep(snapshot(lists[set], "", "")) {
			configurations = append(configurations, lists[set])
		}
	}
	for _, id := range ids {
		keep(fmt.Sprintf(`{"state":"%c"}`, id))
	}
	for _, active := range configurations {
		for index := range 8 {
			keep(snapshot(active, "", fmt.Sprintf(`{"transition":%d,"at":1,"token":1}`, index)))
		}
	}
	for i := 0; i < len(lists) && len(configurations) > 0; i++ {
		keep(snapshot(configurations[0], `"H":`+lists[i], ""))
	}
	return all
}

func flat[S any](restore func(value.Value) (S, error)) chartVersion {
	return func(stored value.Value) (string, error) {
		_, err := restore(stored)
		return "", err
	}
}

func timed[S, R any, C chart.Call](restore func(value.Value) (S, error), advance func(S, float64, *R) (S, error), effects func(*R) []C) chartVersion {
	return func(stored value.Value) (string, error) {
		s, err := restore(stored)
		if err != nil {
			return "", err
		}
		var out R
		must(advance(s, 1, &out))
		for _, call := range effects(&out) {
			return must(call.Portable()).String(), nil
		}
		return "", nil
	}
}

type workflowVersion struct {
	*workflow.Workflow[value.Value, value.Value]
}

func (w workflowVersion) stored() []value.Value {
	return []value.Value{must(w.Run(context.Background(), "run", value.Object(), workflow.At(0))).Snapshot()}
}

func (w workflowVersion) resume(stored value.Value) (string, error) {
	_, err := w.Resume(context.Background(), "run", workflow.From(stored), workflow.At(0))
	return "", err
}

type dagVersion func(dag.Option) (value.Value, error)

func runner[D interface {
	Run(context.Context, value.Value, ...dag.RunOption) (value.Value, error)
}](create func(...dag.Option) D,
) dagVersion {
	return func(store dag.Option) (value.Value, error) {
		return create(store).Run(context.Background(), value.Int(1), dag.RunID("run"))
	}
}

func (d dagVersion) stored() []value.Value {
	store := &identityStore{}
	must(d(dag.WithStore(store, "1")))
	return []value.Value{store.identity}
}

func (d dagVersion) resume(stored value.Value) (string, error) {
	_, err := d(dag.WithStore(&identityStore{stored}, "1"))
	return "", err
}

type identityStore struct{ identity value.Value }

func (s *identityStore) Load(context.Context, string) (*dag.Checkpoints, error) {
	if !s.identity.Exists() {
		return nil, nil
	}
	return &dag.Checkpoints{Identity: s.identity}, nil
}

func (s *identityStore) Save(_ context.Context, _, _ string, _, identity value.Value) error {
	s.identity = identity
	return nil
}

func (s *identityStore) Complete(context.Context, string, value.Value, value.Value) error { return nil }
