package lint

import (
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

func (l *linter) dag(dag *model.DAG) {
	feeds := make([]bool, len(dag.Nodes))
	for _, node := range dag.Nodes {
		for _, edge := range node.Inbound {
			feeds[edge.From.Index] = true
		}
		l.ports(node)
	}
	for _, node := range dag.Nodes {
		// A task may be there for its effect, and a DAG may ignore its input.
		if !feeds[node.Index] && (node.Kind == model.ConstNode || node.Kind == model.QueryNode) {
			l.warnName(codeUnused, node.Pointer, "no edge leaves the node %q, so its value is never used", node.ID)
		}
	}
}

// ports warns of a query that reads a port which no edge fills.
func (l *linter) ports(node *model.Node) {
	if node.Query == nil || node.Inbound[0].Port == "" {
		return
	}
	if _, ok := node.Query.Expr.(*expr.Stylesheet); ok { // its `$` moves
		return
	}
	filled := map[string]bool{}
	for _, edge := range node.Inbound {
		filled[edge.Port] = true
	}
	for _, r := range readsOf(node.Query) {
		if !filled[r.name] {
			l.warn(codeNeverThere, r.pointer, "no edge fills a port %q of the node %q%s", r.name, node.ID, suggest(l, r.name, filled))
		}
	}
}
