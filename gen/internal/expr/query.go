package expr

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
)

// Query is a whole query.
type Query struct {
	Source doc.Node
	Expr   Expr
}

// New completes a tree with the cardinality and type of each node and variable.
func New(source doc.Node, e Expr) *Query {
	annotate(e)
	return &Query{Source: source, Expr: e}
}

// NamedQuery is a member of an object constructor.
type NamedQuery struct {
	Name  string
	Query *Query
}

// Members returns the members of a query that is an object constructor. It declines when a
// member may give several items, which is an error in an object but an array in a query.
func (q *Query) Members() ([]NamedQuery, bool) {
	object, ok := q.Expr.(*Object)
	if !ok {
		return nil, false
	}
	source := q.Source
	if body := source.Member("$expr"); body.Exists() {
		source = body
	}
	members := make([]NamedQuery, len(object.Members))
	for i, member := range object.Members {
		if member.Value.About().Card == Many {
			return nil, false
		}
		members[i] = NamedQuery{member.Name, &Query{Source: source.Member(member.Name), Expr: member.Value}}
	}
	return members, true
}

// Reads reports whether the query may read the part of `$` that these member names lead to,
// or anything inside it.
func (q *Query) Reads(path ...string) bool { return reads(q.Expr, path) }

func reads(e Expr, names []string) bool {
	children := Children(e)
	switch e := e.(type) {
	case *Root, *Stylesheet:
		return true
	case *Path:
		if _, ok := e.Base.(*Root); ok && leavesPath(e.Segments, names) {
			children = children[1:]
		}
	}
	return slices.ContainsFunc(children, func(child Expr) bool { return reads(child, names) })
}

// leavesPath reports whether the segments are sure to turn away from the members named.
func leavesPath(segments []Segment, names []string) bool {
	for i, segment := range segments[:min(len(segments), len(names))] {
		if segment.Descendant {
			return false
		}
		follows := false
		for _, selector := range segment.Selectors {
			switch selector := selector.(type) {
			case Filter:
				return false
			case Wildcard:
				follows = true
			case Name:
				follows = follows || string(selector) == names[i]
			}
		}
		if !follows {
			return true
		}
	}
	return false
}
