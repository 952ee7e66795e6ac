package sqlstore

import "slices"

// mergeable marks the first statement of a write, which changes the run in its first argument and gives
// a number or, as -1, none. The merged SQL takes an array for each argument, and gives each number with
// its place in those arrays, from 1.
func mergeable(answer *int64, merged string, statement Statement) Statement {
	statement.merged, statement.answer = merged, answer
	return numberOr(answer, -1, statement)
}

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
	arrays := make([]any, len(list[0].Args))
	for i, first := range list[0].Args {
		switch first.(type) {
		case int64:
			arrays[i] = column[int64](list, i)
		case bool:
			arrays[i] = column[bool](list, i)
		default:
			arrays[i] = column[string](list, i)
		}
	}
	return Statement{SQL: list[0].merged, Args: arrays, Scan: func(rows Rows) error {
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

func column[T any](list []*Statement, i int) []T {
	values := make([]T, len(list))
	for row, statement := range list {
		values[row] = statement.Args[i].(T)
	}
	return values
}
