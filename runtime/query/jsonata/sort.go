package jsonata

import (
	"cmp"
	"context"
	"slices"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Sorter is `^(...)`. It has a pass for each term, over the items that the terms before have left level.
type Sorter struct {
	cursor
	rows       []sortRow
	descending bool
	start      int // of the run of level rows at hand
}

type sortRow struct {
	item, key value.Value
	level     bool // with the row before
}

// Sort begins a sort.
func Sort(ctx context.Context, items value.Value) Sorter {
	rows := make([]sortRow, width(items))
	for i := range rows {
		rows[i] = sortRow{item: query.Unpack(items, i), level: i > 0}
	}
	return Sorter{cursor: over(ctx, items, len(rows)), rows: rows}
}

// Next moves to the next item that needs a key. At the end of a pass it sorts.
func (s *Sorter) Next() bool {
	for s.cursor.Next() {
		if s.rows[s.next-1].level || s.next < s.count && s.rows[s.next].level {
			return true
		}
	}
	s.next = 0
	for start, end := 0, 1; start < s.count; start, end = end, end+1 {
		for end < s.count && s.rows[end].level {
			end++
		}
		run := s.rows[start:end]
		slices.SortStableFunc(run, s.compare)
		for i := range run {
			run[i].level = i > 0 && s.compare(run[i-1], run[i]) == 0
		}
	}
	return false
}

// compare puts an undefined key last in either direction.
func (s *Sorter) compare(a, b sortRow) int {
	switch {
	case !a.key.Exists() || !b.key.Exists():
		return min(width(b.key), 1) - min(width(a.key), 1)
	case s.descending:
		return collate(b.key, a.key)
	}
	return collate(a.key, b.key)
}

// Item returns the item at hand.
func (s *Sorter) Item() value.Value { return s.rows[s.next-1].item }

// Ascending takes the item's key.
func (s *Sorter) Ascending(key value.Value) error { return s.put(key, false) }

// Descending takes the item's key.
func (s *Sorter) Descending(key value.Value) error { return s.put(key, true) }

func (s *Sorter) put(key value.Value, descending bool) error {
	row := &s.rows[s.next-1]
	if row.key, s.descending = key, descending; !row.level {
		s.start = s.next - 1
	}
	if s.next == s.count || !s.rows[s.next].level {
		if _, err := sampleKey(s.rows[s.start:s.next]); err != nil {
			return err
		}
	}
	return s.heed()
}

// sampleKey returns one of the keys, if all can be compared. It meets a fault in the order of a merge sort,
// which decides the error's code.
func sampleKey(rows []sortRow) (value.Value, error) {
	if len(rows) == 1 {
		return rows[0].key, nil
	}
	a, errA := sampleKey(rows[:len(rows)/2])
	b, errB := sampleKey(rows[len(rows)/2:])
	if errA != nil || errB != nil || !a.Exists() || !b.Exists() {
		return query.Or(a, b), cmp.Or(errA, errB)
	}
	switch {
	case !isOrdered(a) || !isOrdered(b):
		return a, Errorf("T2008", "sort keys must be numbers or strings, not %s and %s", a.Kind(), b.Kind())
	case a.Kind() != b.Kind():
		return a, Errorf("T2007", "a sort cannot compare %s with %s", a.Kind(), b.Kind())
	case IsNaN(a) || IsNaN(b):
		return a, Unsupported("a sort key of NaN")
	}
	return a, nil
}

// Result returns the sorted items. Several are a plain array.
func (s *Sorter) Result() value.Value {
	items := value.NewArrayBuilder(len(s.rows))
	for _, row := range s.rows {
		items.Place(row.item)
	}
	if len(s.rows) > 1 {
		return items.Value()
	}
	return Sequence(items.Value())
}
