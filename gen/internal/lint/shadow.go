package lint

import (
	"cmp"
	"fmt"
	"math"

	"github.com/jarengen/jarengen/gen/internal/expr"
)

// option is one of several ways on that are tried in order.
type option struct {
	pointer string
	guard   *expr.Query // nil for none
	text    string      // the same for guards that are written alike; empty if the guard may change its mind
}

func guarded(pointer string, guard *expr.Query) option {
	o := option{pointer: pointer, guard: guard}
	if guard != nil && !expr.Contains(guard.Expr, isImpure) {
		o.text = guard.Source.Value.String()
	}
	return o
}

func isImpure(e expr.Expr) bool {
	call, isCall := e.(*expr.Call)
	_, callsHost := e.(*expr.HostCall)
	return callsHost || isCall && call.Op.Draws
}

// earlier holds the options that are tried before the one at hand. Nil holds none.
type earlier struct {
	certain string            // the pointer of the first that always holds
	byText  map[string]string // pointers
	widest  map[side]threshold
}

func newEarlier() *earlier {
	return &earlier{byText: map[string]string{}, widest: map[side]threshold{}}
}

// remember adds an option to those of its event.
func remember[K comparable](all map[K]*earlier, event K, o option) {
	if all[event] == nil {
		all[event] = newEarlier()
	}
	all[event].add(o)
}

func (e *earlier) add(o option) {
	if alwaysHolds(o.guard) {
		e.certain = cmp.Or(e.certain, o.pointer)
	}
	if o.text != "" {
		e.byText[o.text] = cmp.Or(e.byText[o.text], o.pointer)
	}
	// An equality has two sides, and holds for all of neither.
	if own := thresholds(o); len(own) == 1 {
		if old, ok := e.widest[own[0].side]; !ok || !old.includes(own[0]) {
			e.widest[own[0].side] = own[0]
		}
	}
}

func (e *earlier) isCertain() bool { return e != nil && e.certain != "" }

// shadow says which earlier option holds whenever o does, or returns "".
func (e *earlier) shadow(o option) string {
	switch {
	case e == nil:
		return ""
	case e.certain != "":
		return fmt.Sprintf("the one at %s comes first and always holds", e.certain)
	case e.byText[o.text] != "":
		return fmt.Sprintf("the one at %s comes first and has the same test", e.byText[o.text])
	}
	for _, own := range thresholds(o) {
		if old, ok := e.widest[own.side]; ok && old.includes(own) {
			return fmt.Sprintf("the one at %s comes first and holds whenever this one does", old.pointer)
		}
	}
	return ""
}

// side is the numbers above, or else below, some limit that the value at a path may be.
type side struct {
	path  string
	above bool
}

// threshold is a guard that compares the value at a path with a number.
type threshold struct {
	side
	limit     float64
	inclusive bool
	pointer   string
}

func (t threshold) includes(other threshold) bool {
	if t.limit == other.limit {
		return t.inclusive || !other.inclusive
	}
	return t.above == (t.limit < other.limit)
}

// thresholds returns what is known of a number when the option holds.
func thresholds(o option) []threshold {
	if o.guard == nil {
		return nil
	}
	comparison, ok := o.guard.Expr.(*expr.Compare)
	if !ok || !isLiteral(comparison.Right) {
		return nil
	}
	const exactBelow = 1 << 53
	limit, isNumber := comparison.Right.(*expr.Literal).Value.Float()
	names, whole := memberNames(withoutRaise(comparison.Left))
	if !isNumber || !whole || math.Abs(limit) >= exactBelow {
		return nil
	}
	relation, path := comparison.Relation, fmt.Sprintf("%q", names)
	inclusive := relation != expr.Greater && relation != expr.Less
	above, below := threshold{side{path, true}, limit, inclusive, o.pointer}, threshold{side{path, false}, limit, inclusive, o.pointer}
	switch relation {
	case expr.Greater, expr.GreaterOrEqual:
		return []threshold{above}
	case expr.Less, expr.LessOrEqual:
		return []threshold{below}
	case expr.Equal:
		return []threshold{above, below}
	}
	return nil
}

// withoutRaise strips the failure that the States Language puts behind a path that finds nothing.
func withoutRaise(e expr.Expr) expr.Expr {
	if first, ok := e.(*expr.Coalesce); ok && len(first.Operands) == 2 {
		if _, raises := first.Operands[1].(*expr.Raise); raises {
			return first.Operands[0]
		}
	}
	return e
}
