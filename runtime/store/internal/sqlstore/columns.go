package sqlstore

import (
	"fmt"
	"iter"
	"strings"
)

// columns lists a statement's arguments as "name type, name type". SQL that calls them c.name
// is written once, and serves both for one row and for arrays of rows.
type columns string

// The spellings of an argument, given its number and its type.
const (
	untyped = "$%[1]d"
	typed   = "$%d::%s"
	array   = typed + "[]"
	atPlace = "(" + array + ")[place]"
)

func (c columns) all(spelling string) iter.Seq2[string, string] {
	return func(yield func(name, argument string) bool) {
		for i, column := range strings.Split(string(c), ",") {
			name, kind, _ := strings.Cut(strings.TrimSpace(column), " ")
			if !yield(name, fmt.Sprintf(spelling, i+1, kind)) {
				return
			}
		}
	}
}

// spell replaces each c.name. No name may begin with one that is listed before it.
func (c columns) spell(spelling, sql string) string {
	var pairs []string
	for name, argument := range c.all(spelling) {
		pairs = append(pairs, "c."+name, argument)
	}
	return strings.NewReplacer(pairs...).Replace(sql)
}

// fromArrays is the clause that makes c a table. Its column place counts the rows from 1.
func (c columns) fromArrays() string {
	var names, arrays []string
	for name, argument := range c.all(array) {
		names, arrays = append(names, name), append(arrays, argument)
	}
	return ` FROM unnest(` + strings.Join(arrays, ", ") + `) WITH ORDINALITY AS c(` + strings.Join(names, ", ") + `, place)`
}
