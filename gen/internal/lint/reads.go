package lint

import (
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
)

// memberNames returns the names with which a path from `$` begins, and whether they are all of it.
func memberNames(e expr.Expr) (names []string, whole bool) {
	path, ok := e.(*expr.Path)
	if !ok {
		return nil, false
	}
	if _, ok := path.Base.(*expr.Root); !ok {
		return nil, false
	}
	for _, segment := range path.Segments {
		if !segment.Singular() {
			return names, false
		}
		name, ok := segment.Selectors[0].(expr.Name)
		if !ok {
			return names, false
		}
		names = append(names, string(name))
	}
	return names, true
}

// read is a path that names a member.
type read struct{ name, pointer string }

// readsOf returns where a query, which may be nil, names a member of the object that these names lead to.
func readsOf(q *expr.Query, object ...string) []read {
	if q == nil {
		return nil
	}
	var found []read
	for _, path := range expr.Find[*expr.Path](q.Expr) {
		if names, _ := memberNames(path); len(names) > len(object) && slices.Equal(names[:len(object)], object) {
			found = append(found, read{names[len(object)], path.Pointer})
		}
	}
	return found
}

// suggest offers the key that is nearest to a name. Each offer looks at every key, so a document gets only some.
func suggest[V any](l *linter, name string, known map[string]V) string {
	const mostWarnings = 100
	if len(l.warnings) > mostWarnings {
		return ""
	}
	return doc.Suggest(name, slices.Collect(maps.Keys(known)))
}
