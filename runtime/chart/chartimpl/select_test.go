package chartimpl_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/runtime/chart/chartimpl"
)

func TestSelectKeepsOnlyWhatDoesNotConflict(t *testing.T) {
	// State 1 is parallel, with the regions 2, 4 and 6 and their leaves 3, 5 and 7.
	tables := chartimpl.Tables[uint8]{States: []chartimpl.State[uint8]{
		{Kind: chartimpl.Compound, Last: 7}, {Kind: chartimpl.Parallel, Last: 7},
		{Kind: chartimpl.Compound, Parent: 1, Last: 3, Slot: 1}, {Parent: 2},
		{Kind: chartimpl.Compound, Parent: 1, Last: 5, Slot: 2}, {Parent: 4},
		{Kind: chartimpl.Compound, Parent: 1, Last: 7, Slot: 3}, {Parent: 6},
	}}
	type transitions = []chartimpl.Transition[uint8]
	for name, c := range map[string]struct {
		enabled transitions
		want    []int
	}{
		"each stays in its region":  {transitions{{From: 3, Domain: 2}, {From: 5, Domain: 4}, {From: 7, Domain: 6}}, []int{0, 1, 2}},
		"the first leaves":          {transitions{{From: 3}, {From: 5, Domain: 4}, {From: 7, Domain: 6}}, []int{0}},
		"the second would leave":    {transitions{{From: 3, Domain: 2}, {From: 5}, {From: 7, Domain: 6}}, []int{0, 2}},
		"a leaf overrules an elder": {transitions{{From: 1, Domain: 1}, {From: 5, Domain: 4}, {From: 7, Domain: 6}}, []int{1, 2}},
	} {
		tables.Transitions = c.enabled
		try := func(source uint8) int {
			return slices.IndexFunc(c.enabled, func(t chartimpl.Transition[uint8]) bool { return t.From == source })
		}
		assert.Equal(t, c.want, tables.Select([]uint8{1, 3, 5, 7}, try, make([]int, 3)), name)
	}
}
