package shape

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// maxListed is how many members or options a description names.
const maxListed = 5

var formNames = map[Form]string{
	Any: "any value", Never: "nothing", Null: "null", Bool: "a boolean",
	Number: "a number", String: "a string", Array: "an array", Object: "an object",
}

// Name spells the Go type as the package home would.
func (g *Go) Name(home *types.Package) string {
	return types.TypeString(g.Type, func(p *types.Package) string {
		if p == home {
			return ""
		}
		return p.Name()
	})
}

// Describe names t for a message: "Cart", "a number or null", "the object {error}".
func (t *Type) Describe() string {
	switch {
	case t.Go != nil:
		return t.Go.String()
	case t.Form == Union:
		var options []string
		for _, option := range t.Options {
			if text := option.Describe(); !slices.Contains(options, text) {
				options = append(options, text)
			}
		}
		return list(options, " or ")
	case t.Form == Object && t.Elem == nil:
		return fmt.Sprintf("the object {%s}", list(t.MemberNames(), ", "))
	case t.Form == Array && t.Elem.Go != nil:
		return "an array of " + t.Elem.Go.String()
	}
	return formNames[t.Form]
}

func list(texts []string, separator string) string {
	if len(texts) > maxListed {
		texts = append(texts[:maxListed:maxListed], "...")
	}
	return strings.Join(texts, separator)
}

// String spells the Go type as generated code does.
func (g *Go) String() string { return g.Name(g.Home) }
