// Package chartimpl holds the routines and table types that generated charts call.
// Applications use package chart and the generated API instead.
//
// A configuration is an array of slots. Each active compound state has one, which holds its
// active child, and slot 0 holds the active root. States that exclude each other share slots,
// a parent's slot is lower than those of its descendants, and a slot that is not in use is 0.
package chartimpl

import (
	"iter"

	"github.com/jarengen/jarengen/runtime/value"
)

// Kind is a state's type.
type Kind uint8

// The kinds of state.
const (
	Atomic Kind = iota
	Final
	Compound
	Parallel
	ShallowHistory
	DeepHistory
)

// State describes a state. States are numbered in tree order, and state 0 is the whole chart.
type State[S ID] struct {
	Kind   Kind
	Parent S
	Last   S // its last descendant; 0 if it has none
	// Slot and Width are the slots of a compound or parallel state and all below it,
	// or the part of a snapshot's memory that is a history state's.
	Slot, Width int32
}

// Transition describes a transition.
type Transition[S ID] struct {
	From    S
	Domain  S // the state whose active descendants it exits
	Delayed bool
	Timer   int32 // its place among a snapshot's timers
}

// Tables describe a chart.
type Tables[S ID] struct {
	Flat        bool
	Names       *Names[S]
	States      []State[S]
	Transitions []Transition[S] // filled in only for those that are delayed or can conflict
}

func (t *Tables[S]) last(state S) S { return max(state, t.States[state].Last) }

func (t *Tables[S]) contains(outer, inner S) bool { return outer <= inner && inner <= t.last(outer) }

func (t *Tables[S]) isLeaf(state S) bool { return t.States[state].Kind <= Final }

func (t *Tables[S]) isHistory(state S) bool { return t.States[state].Kind >= ShallowHistory }

// children yields a state's children, without history states.
func (t *Tables[S]) children(parent S) iter.Seq[S] {
	return func(yield func(S) bool) {
		for before := parent; before < t.last(parent); before = t.last(before + 1) {
			if !t.isHistory(before+1) && !yield(before+1) {
				return
			}
		}
	}
}

// In reports whether a state is active.
func (t *Tables[S]) In(active []S, state S) bool {
	if !t.Names.Has(state) || t.isHistory(state) {
		return false
	}
	for t.States[t.States[state].Parent].Kind == Parallel {
		state = t.States[state].Parent
	}
	return active[t.States[t.States[state].Parent].Slot] == state
}

// Completed reports whether an active state is final, has an active final child,
// or is parallel and complete in every region.
func (t *Tables[S]) Completed(active []S, state S) bool {
	switch row := &t.States[state]; row.Kind {
	case Compound:
		return t.States[active[row.Slot]].Kind == Final
	case Parallel:
		for region := range t.children(state) {
			if !t.Completed(active, region) {
				return false
			}
		}
		return true
	default:
		return row.Kind == Final
	}
}

// Aim writes the way down to target into the slots, for entering to follow.
func (t *Tables[S]) Aim(active []S, target S) {
	for ; target != 0; target = t.States[target].Parent {
		if parent := &t.States[t.States[target].Parent]; parent.Kind == Compound {
			active[parent.Slot] = target
		}
	}
}

// Leaves returns the active leaves in tree order.
func (t *Tables[S]) Leaves(active []S) []S { return t.appendLeaves(nil, active, 0, 0) }

// LeafIDs returns $.state: the ids of the active leaves, or the one id of a flat machine.
func (t *Tables[S]) LeafIDs(active []S) value.Value {
	if t.Flat {
		return value.String(t.Names.String(active[0]))
	}
	var buffer [8]S
	return t.ids(t.appendLeaves(buffer[:0], active, 0, 0))
}

// appendLeaves reads from slots that begin at number first. An empty slot has no leaves.
func (t *Tables[S]) appendLeaves(leaves, slots []S, first int32, state S) []S {
	switch row := &t.States[state]; row.Kind {
	case Compound:
		if child := slots[row.Slot-first]; child != 0 {
			return t.appendLeaves(leaves, slots, first, child)
		}
		return leaves
	case Parallel:
		for region := range t.children(state) {
			leaves = t.appendLeaves(leaves, slots, first, region)
		}
		return leaves
	default:
		return append(leaves, state)
	}
}

func (t *Tables[S]) ids(states []S) value.Value {
	ids := value.NewArrayBuilder(len(states))
	for _, state := range states {
		ids.Add(value.String(t.Names.Texts[state]))
	}
	return ids.Value()
}
