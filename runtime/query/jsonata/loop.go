package jsonata

import (
	"context"
	"math"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// cursor is what the loops of generated code have in common. Such a loop is
//
//	for loop.Next() { … loop.Item() …; err := loop.Put(computed) }
//
// once for each of its passes, and then loop.Result().
type cursor struct {
	ctx         context.Context
	items       value.Value
	next, count int
	pace        query.Pace
}

func over(ctx context.Context, items value.Value, count int) cursor {
	return cursor{ctx: ctx, items: items, count: count, pace: math.MaxUint8} // even a short loop looks at ctx
}

// Next moves to the next item, and reports whether there is one.
func (c *cursor) Next() bool {
	c.next++
	return c.next <= c.count
}

// Item returns the item at hand, which may be a sequence that is not collapsed.
func (c *cursor) Item() value.Value { return query.Unpack(c.items, c.next-1) }

func (c *cursor) heed() error { return c.pace.Step(c.ctx) }

// Step evaluates a step of a path for each item.
type Step struct {
	cursor
	results results
	budget  query.Budget
}

// Each begins a step.
func Each(ctx context.Context, items value.Value) Step {
	return Step{cursor: over(ctx, items, width(items))}
}

// EachFirst begins a path's first step, which is evaluated even for an undefined context item.
func EachFirst(ctx context.Context, focus value.Value) Step {
	return Step{cursor: over(ctx, focus, query.Width(focus))}
}

// Put takes the step's result for the item.
func (s *Step) Put(v value.Value) error {
	if err := s.budget.Take(v.Size()); err != nil {
		return err
	}
	if s.results.add(v); s.results.items.Len() > query.MaxItems {
		return query.CheckSize(s.results.items.Len(), 0)
	}
	return s.heed()
}

// Result returns what is to go through [Items], [Last] or [KeepPath].
func (s *Step) Result() value.Value { return s.results.value() }

// Selection evaluates a predicate for each item.
type Selection struct {
	cursor
	chosen value.ArrayBuilder
}

// Filter begins a predicate, which is evaluated even for undefined.
func Filter(ctx context.Context, items value.Value) Selection {
	return Selection{cursor: over(ctx, items, query.Width(items))}
}

// Put takes the predicate's value: a truth, or the indexes to choose.
func (s *Selection) Put(v value.Value) error {
	truth, ok := v.Bool()
	if !ok {
		var err error
		if truth, err = Truth(v); err != nil {
			return err
		}
		if allNumbers(v) {
			return s.choose(v)
		}
	}
	if truth {
		s.chosen.Place(s.Item())
	}
	return s.heed()
}

func (s *Selection) choose(indexes value.Value) error {
	for i := range query.Width(indexes) {
		if position(query.Number(query.Unpack(indexes, i)), s.count) == float64(s.next-1) {
			s.chosen.Place(s.Item())
		}
	}
	if err := query.CheckSize(s.chosen.Len(), 0); err != nil {
		return err
	}
	return s.heed()
}

// allNumbers reports whether v is a number or an array of numbers. NaN is none.
func allNumbers(v value.Value) bool {
	for i := range query.Width(v) {
		if math.IsNaN(query.Number(query.Unpack(v, i))) {
			return false
		}
	}
	return true
}

// Result returns the sequence of the chosen items.
func (s *Selection) Result() value.Value { return Sequence(s.chosen.Value()) }
