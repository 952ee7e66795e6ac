package doc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
)

// Position is a place in a text. Both numbers start at 1, and columns count bytes, as Go's do.
type Position struct {
	Line, Column int
}

// Locate finds where a diagnostic belongs. What the document lacks is shown at the nearest
// value around it.
func (s *Source) Locate(d Diagnostic) Fault {
	p, atName, after := s.places, d.AtName, d.After
	for _, step := range strings.Split(cmp.Or(d.At, d.Pointer), "/")[1:] {
		child := p.children[step]
		if child == nil {
			atName, after = false, ""
			break
		}
		p = child
	}
	if atName {
		return Fault{d, s.lines.position(p.name)}
	}
	return Fault{d, s.lines.position(s.inside(p.value, after))}
}

// place holds the offsets of a value and of the name before it.
type place struct {
	name, value int
	children    map[string]*place // by escaped pointer step
	unquoted    string            // the text of a YAML scalar that was only taken for a number or a boolean
}

// lines holds the offset at which each line starts.
type lines []int

func splitLines(text string) lines {
	starts := lines{0}
	for offset := range len(text) {
		if text[offset] == '\n' {
			starts = append(starts, offset+1)
		}
	}
	return starts
}

func (l lines) position(offset int) Position {
	line, _ := slices.BinarySearch(l, offset+1)
	return Position{line, offset - l[line-1] + 1}
}

func (l lines) fault(offset int, code, message string) Fault {
	return Fault{Diagnostic{Code: code, Message: message}, l.position(offset)}
}

// duplicate is the fault of a member that stands twice in the object at path.
func (l lines) duplicate(path []string, name string, earlier, offset int) Fault {
	f := l.fault(offset, CodeDuplicate, fmt.Sprintf("the member %q is repeated; it is also on line %d", name, l.position(earlier).Line))
	f.Pointer = strings.Join(slices.Concat([]string{""}, path, []string{value.EscapePointer(name)}), "/")
	return f
}
