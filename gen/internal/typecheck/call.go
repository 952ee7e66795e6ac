package typecheck

import (
	"fmt"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// parameter is the input or the `with` of one use of a task.
type parameter struct {
	node *model.Node
	name string
}

// misfit is an argument that its parameter cannot hold.
type misfit struct {
	parameter
	pointer, message string
}

func (c *checker) misfits(calls []call) []misfit {
	var found []misfit
	check := func(p parameter, source *expr.Query, got *shape.Type, want *shape.Go) {
		message := whyMisfit(p.node.Task, p.name, got, want)
		if message == "" {
			return
		}
		pointer := p.node.Pointer
		if source != nil {
			pointer = source.Source.Pointer
		}
		found = append(found, misfit{p, pointer, message})
	}
	for _, use := range calls {
		node := use.node
		signature := c.bindings.Tasks[node.Task.Name]
		if signature == nil {
			continue
		}
		var selection *expr.Query
		if node.Inbound[0].Port == "" {
			selection = node.Inbound[0].Select
		}
		check(parameter{node, inputParameter}, selection, use.Input, signature.Input)
		check(parameter{node, withParameter}, node.Query, use.With, signature.With)
	}
	return found
}

// whyMisfit returns "" if the parameter, which may be missing, can hold some value of got.
func whyMisfit(task *model.Task, parameter string, got *shape.Type, want *shape.Go) string {
	if want == nil {
		return ""
	}
	fit, why := got.Fit(want)
	if fit != shape.CannotFit {
		return ""
	}
	return fmt.Sprintf("%s takes %s as its %s but is given %s%s", task.Method, want.String(), parameter, got.Describe(), explain(why))
}

const (
	inputParameter = "input"
	withParameter  = "`with`"
)

// explain gives the detail that naming both types leaves out.
func explain(why *shape.Misfit) string {
	path := strings.TrimPrefix(why.Path, ".")
	switch {
	case why.Missing != "":
		text := fmt.Sprintf(": member %q is missing", strings.TrimPrefix(path+"."+why.Missing, "."))
		wanted := why.Want.JSON
		for _, name := range why.Got.MemberNames() {
			if known, _ := wanted.Member(name); known.Form == shape.Never && doc.Suggest(name, []string{why.Missing}) != "" {
				return fmt.Sprintf("%s; is %q a misspelling of it?", text, name)
			}
		}
		return text
	case path != "":
		return fmt.Sprintf(": %s is %s, which %s cannot hold", path, why.Got.Describe(), why.Want.String())
	}
	return ""
}
