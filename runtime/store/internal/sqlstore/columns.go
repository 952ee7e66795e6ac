package sqlstore

import (
	"fmt"
	"strings"
)

// columns are a statement's arguments. SQL that calls them c.name is written once, and serves
// both for one row and for the arrays that [Merge] makes of many.
type columns []column

type column struct {
	name, kind string
	number     int
	packedIn   int // the argument that holds a merged text, or 0
}

// parseColumns reads "name type, name type". No name may begin with one that is before it.
func parseColumns(list string) columns {
	definitions := strings.Split(list, ",")
	all := make(columns, len(definitions))
	for i, definition := range definitions {
		name, kind, _ := strings.Cut(strings.TrimSpace(definition), " ")
		if all[i] = (column{name: name, kind: kind, number: i + 1}); kind == "text" && i > 0 {
			all[i].packedIn = len(all) + 1
		}
	}
	return all
}

func (c column) untyped() string { return fmt.Sprintf("$%d", c.number) }

func (c column) typed() string { return c.untyped() + "::" + c.kind }

func (c column) array() string {
	if c.packedIn != 0 {
		return c.untyped() + "::bigint[]"
	}
	return c.typed() + "[]"
}

// inRow is the column's value in a row of [columns.fromArrays].
func (c column) inRow() string { return c.unpack("c." + c.name) }

// atPlace is its value in the row that place numbers.
func (c column) atPlace() string { return c.unpack("(" + c.array() + ")[place]") }

func (c column) unpack(element string) string {
	if c.packedIn == 0 {
		return element
	}
	return fmt.Sprintf(`convert_from(substr($%d::bytea, (%s >> 32)::int, (%[2]s & 4294967295)::int), 'UTF8')`, c.packedIn, element)
}

// spell replaces each c.name.
func (all columns) spell(spelling func(column) string, sql string) string {
	var pairs []string
	for _, c := range all {
		pairs = append(pairs, "c."+c.name, spelling(c))
	}
	return strings.NewReplacer(pairs...).Replace(sql)
}

// fromArrays is the clause that makes c a table. Its column place counts the rows from 1.
func (all columns) fromArrays() string {
	var names, arrays []string
	for _, c := range all {
		names, arrays = append(names, c.name), append(arrays, c.array())
	}
	return ` FROM unnest(` + strings.Join(arrays, ", ") + `) WITH ORDINALITY AS c(` + strings.Join(names, ", ") + `, place)`
}
