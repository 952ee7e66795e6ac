package jsonata

import (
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
	sample     value.Value // a key of the run of level rows at hand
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
func (s *Sorter) Item() value.Value { return Collapse(s.rows[s.next-1].item) }

// Ascending takes the item's key.
func (s *Sorter) Ascending(key value.Value) error { return s.put(key, false) }

// Descending takes the item's key.
func (s *Sorter) Descending(key value.Value) error { return s.put(key, true) }

func (s *Sorter) put(key value.Value, descending bool) error {
	row := &s.rows[s.next-1]
	if row.key, s.descending = key, descending; !row.level {
		s.sample = value.Value{}
	}
	switch {
	case !key.Exists():
	case !s.sample.Exists():
		s.sample = key
	case !isOrdered(key):
		return Errorf("T2008", "a sort key must be a number or a string, not %s", key.Kind())
	case !isOrdered(s.sample):
		return Errorf("T2008", "a sort key must be a number or a string, not %s", s.sample.Kind())
	case key.Kind() != s.sample.Kind():
		return Errorf("T2007", "a sort cannot compare %s with %s", s.sample.Kind(), key.Kind())
	}
	return s.heed()
}

// Result returns the sequence of the sorted items.
func (s *Sorter) Result() value.Value {
	items := value.NewArrayBuilder(len(s.rows))
	for _, row := range s.rows {
		items.Add(row.item)
	}
	return Sequence(items.Value())
}
