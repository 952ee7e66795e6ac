package sqlstore

import "slices"

// mergeable marks the first statement of a write, which changes the run in its first argument and gives
// a number or, as -1, none. The merged SQL takes the [arrays] of its arguments, and gives each number with
// its place in those arrays, from 1.
func mergeable(answer *int64, merged string, statement Statement) Statement {
	statement.merged, statement.answer = merged, answer
	return numberOr(answer, -1, statement)
}

// OneRun reports whether the statement only changes one run, which it finds by its key.
func (s Statement) OneRun() bool { return s.answer != nil }

// Merge moves the mergeable statements to the front, where one does the work of all that are alike,
// for much less than they would cost one by one.
func Merge(statements []Statement) []Statement {
	if len(statements) == 1 {
		return statements
	}
	var (
		merged, sequels, others []Statement
		alike                   = map[string][]*Statement{}
		runs                    = map[any]bool{}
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
			later = Merge(statements[i:])
			break
		}
		runs[statement.Args[0]], alike[statement.SQL] = true, append(alike[statement.SQL], statement)
	}
	for _, list := range alike {
		merged = append(merged, mergeAlike(list))
	}
	return slices.Concat(merged, sequels, others, later)
}

func mergeAlike(list []*Statement) Statement {
	if len(list) == 1 {
		return *list[0]
	}
	return Statement{SQL: list[0].merged, Args: arrays(list), Scan: func(rows Rows) error {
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
func arrays(list []*Statement) []any {
	size := 0
	for _, statement := range list {
		for _, arg := range statement.Args[1:] {
			text, _ := arg.(string)
			size += len(text)
		}
	}
	packed := make([]byte, 0, size)
	pack := func(text string) int64 {
		span := int64(len(packed)+1)<<32 | int64(len(text))
		packed = append(packed, text...)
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
	return append(args, packed)
}

func array[Arg, Element any](list []*Statement, i int, element func(Arg) Element) []Element {
	elements := make([]Element, len(list))
	for row, statement := range list {
		elements[row] = element(statement.Args[i].(Arg))
	}
	return elements
}

func same[T any](x T) T { return x }
