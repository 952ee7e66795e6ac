package doc

import (
	"cmp"
	"slices"
	"strings"
)

// Position is a place in a text. Both numbers start at 1, and columns count bytes, as Go's do.
type Position struct {
	Line, Column int
}

// Locate finds where a diagnostic belongs. What the document lacks is shown at the nearest
// value around it.
func (s *Source) Locate(d Diagnostic) Fault {
	p, atName := s.places, d.AtName
	for _, step := range strings.Split(cmp.Or(d.At, d.Pointer), "/")[1:] {
		child := p.children[step]
		if child == nil {
			atName = false
			break
		}
		p = child
	}
	if atName {
		return Fault{d, s.lines.position(p.name)}
	}
	return Fault{d, s.lines.position(p.value)}
}

// place holds the offsets of a value and of the name before it.
type place struct {
	name, value int
	children    map[string]*place // by escaped pointer step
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
