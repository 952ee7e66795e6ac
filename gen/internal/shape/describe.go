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
		if home != nil && p.Path() == home.Path() {
			return ""
		}
		return p.Name()
	})
}

// Describe names t for a message to the author of the package home:
// "Cart", "a number or null", "the object {error}".
func (t *Type) Describe(home *types.Package) string {
	switch {
	case t.Go != nil:
		return t.Go.Name(home)
	case t.Form == Union:
		var options []string
		for _, option := range t.Options {
			if text := option.Describe(home); !slices.Contains(options, text) {
				options = append(options, text)
			}
		}
		return list(options, " or ")
	case t.Form == Object && t.Elem == nil:
		return fmt.Sprintf("the object {%s}", list(t.MemberNames(), ", "))
	case t.Form == Array && t.Elem.Go != nil:
		return "an array of " + t.Elem.Go.Name(home)
	}
	return formNames[t.Form]
}

func list(texts []string, separator string) string {
	if len(texts) > maxListed {
		texts = append(texts[:maxListed:maxListed], "...")
	}
	return strings.Join(texts, separator)
}
