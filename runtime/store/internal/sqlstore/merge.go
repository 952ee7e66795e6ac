package sqlstore

import (
	"slices"
	"sync"
)

// mergeable marks the first statement of a write, which changes the run in its first argument and gives
// a number or, as -1, none. The merged SQL takes the [merger.arrays] of its arguments, and gives each number with
// its place in those arrays, from 1.
func mergeable(answer *int64, merged string, statement Statement) Statement {
	statement.merged, statement.answer = merged, answer
	return numberOr(answer, -1, statement)
}

// OneRun reports whether the statement only changes one run, which it finds by its key.
func (s Statement) OneRun() bool { return s.answer != nil }

// Merge sends statements with the mergeable ones at the front, where one does the work of all that
// are alike, for much less than they would cost one by one. Their arguments last until send returns.
func Merge(statements []Statement, send func([]Statement) error) error {
	if len(statements) == 1 {
		return send(statements)
	}
	const worthKeeping = 1 << 20
	m := mergers.Get().(*merger)
	err := send(m.merge(statements))
	if m.packed = m.packed[:0]; cap(m.packed) <= worthKeeping {
		mergers.Put(m)
	}
	return err
}

type merger struct{ packed []byte }

var mergers = sync.Pool{New: func() any { return new(merger) }}

func (m *merger) merge(statements []Statement) []Statement {
	var (
		merged, sequels, others []Statement
		alike                   = map[string][]*Statement{}
		runs                    = make(map[any]bool, len(statements))
		later                   []Statement
	)
	for i := range statements {
		statement := &statements[i]
		if statement.sequel {
			sequels = append(sequels, *statement)
			continue
		}
		if statement.answer == nil {
			others = append(others, *statement)
			continue
		}
		if runs[statement.Args[0]] { // a statement changes a row only once
			later = m.merge(statements[i:])
			break
		}
		runs[statement.Args[0]], alike[statement.SQL] = true, append(alike[statement.SQL], statement)
	}
	for _, list := range alike {
		merged = append(merged, m.mergeAlike(list))
	}
	return slices.Concat(merged, sequels, others, later)
}

func (m *merger) mergeAlike(list []*Statement) Statement {
	if len(list) == 1 {
		return *list[0]
	}
	return Statement{SQL: list[0].merged, Args: m.arrays(list), Scan: func(rows Rows) error {
		for _, statement := range list {
			*statement.answer = -1
		}
		var place, answer int64
		for rows.Next() {
			if err := rows.Scan(&answer, &place); err != nil {
				return err
			}
			*list[place-1].answer = answer
		}
		return nil
	}}
}

// arrays returns the arguments of a merged statement. The texts, but for a first argument, are packed
// into one more, and each is given as its start, from 1, times 2³², plus its length. The driver would
// encode an array of texts in a buffer that it keeps outgrowing, which costs more than all else it does.
func (m *merger) arrays(list []*Statement) []any {
	start := len(m.packed)
	pack := func(text string) int64 {
		span := int64(len(m.packed)-start+1)<<32 | int64(len(text))
		m.packed = append(m.packed, text...)
		return span
	}
	args := make([]any, len(list[0].Args), len(list[0].Args)+1)
	for i, first := range list[0].Args {
		switch first.(type) {
		case int64:
			args[i] = array(list, i, same[int64])
		case bool:
			args[i] = array(list, i, same[bool])
		default:
			if i == 0 {
				args[i] = array(list, i, same[string])
			} else {
				args[i] = array(list, i, pack)
			}
		}
	}
	return append(args, m.packed[start:])
}

func array[Arg, Element any](list []*Statement, i int, element func(Arg) Element) []Element {
	elements := make([]Element, len(list))
	for row, statement := range list {
		elements[row] = element(statement.Args[i].(Arg))
	}
	return elements
}

func same[T any](x T) T { return x }
