package query

import (
	"math"

	"github.com/jarengen/jarengen/runtime/value"
)

// The aggregates take their items one at a time. They report a wrong item only at the end,
// because an error in making a later item comes first.

// Sum adds items from the left.
type Sum struct {
	total float64
	wrong value.Kind
}

// Add takes an item.
func (s *Sum) Add(item value.Value) {
	n, ok := item.Float()
	s.total += n
	if !ok && s.wrong == value.KindAbsent {
		s.wrong = item.Kind()
	}
}

// Result returns the sum.
func (s *Sum) Result() (float64, error) {
	if s.wrong != value.KindAbsent {
		return 0, Want(WrongType, "", "numbers", s.wrong)
	}
	return s.total, nil
}

// Extreme finds the least or the greatest item.
type Extreme struct {
	best value.Value
	err  error
}

// Min takes an item of `$min`.
func (e *Extreme) Min(item value.Value) { e.add(item, -1) }

// Max takes an item of `$max`.
func (e *Extreme) Max(item value.Value) { e.add(item, 1) }

func (e *Extreme) add(item value.Value, better int) {
	order, ok := value.Compare(item, e.best)
	if !ok && e.err == nil {
		e.err = checkAlike(WrongType, e.best, item)
	}
	if n, _ := item.Float(); ok && order == better || math.IsNaN(n) || !e.best.Exists() {
		e.best = item
	}
}

// Result returns the item found, which is absent if there was none.
func (e *Extreme) Result() (value.Value, error) { return e.best, e.err }
