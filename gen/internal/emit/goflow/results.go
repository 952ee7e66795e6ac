package goflow

import "github.com/jarengen/jarengen/gen/internal/expr"

// resultsRead is the entries of a workflow's `results` that its queries may read.
// Asking every query about every step would take quadratic time.
type resultsRead struct {
	all   bool
	named map[string]bool
}

func findResultsRead(queries []*expr.Query) resultsRead {
	read := resultsRead{named: map[string]bool{}}
	for _, query := range queries {
		const noStep = ""
		read.all = read.all || query.Reads("context", "results", noStep)
		read.addNamed(query.Expr)
	}
	return read
}

// addNamed notes the entries that the paths in e select by name.
func (r resultsRead) addNamed(e expr.Expr) {
	if path, ok := e.(*expr.Path); ok && len(path.Segments) > 2 {
		for _, selector := range path.Segments[2].Selectors {
			if name, ok := selector.(expr.Name); ok && (&expr.Query{Expr: path}).Reads("context", "results", string(name)) {
				r.named[string(name)] = true
			}
		}
	}
	for _, child := range expr.Children(e) {
		r.addNamed(child)
	}
}

func (r resultsRead) has(id string) bool { return r.all || r.named[id] }
