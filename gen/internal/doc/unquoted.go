package doc

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
)

// TakeAsText makes a string, exactly as it is written, of each unquoted YAML number or boolean
// where a diagnostic wants one, as in `version: 1.10`. It reports whether Root has changed.
func (s *Source) TakeAsText(diagnostics []Diagnostic) bool {
	wanted := steps{}
	for _, d := range diagnostics {
		if d.WantsText {
			wanted.add(cmp.Or(d.At, d.Pointer))
		}
	}
	if len(wanted) == 0 {
		return false
	}
	root, changed := wanted.asText(s.Root.Value, s.places)
	s.Root.Value = root
	return changed
}

// steps is a set of pointers, as a tree of their escaped steps.
type steps map[string]steps

func (s steps) add(pointer string) {
	for _, step := range strings.Split(pointer, "/")[1:] {
		if s[step] == nil {
			s[step] = steps{}
		}
		s = s[step]
	}
}

// asText leaves the places as they are: aliases share them, and another may stand for a number.
func (s steps) asText(v value.Value, p *place) (_ value.Value, changed bool) {
	if p.unquoted != "" {
		return value.String(p.unquoted), v.Kind() != value.KindString
	}
	children := v.AppendChildren(nil)
	for i, child := range children {
		step := strconv.Itoa(i)
		if v.Kind() == value.KindObject {
			step = value.EscapePointer(v.Name(i))
		}
		if below := s[step]; below != nil {
			if text, ok := below.asText(child, p.children[step]); ok {
				children[i], changed = text, true
			}
		}
	}
	if !changed {
		return v, false
	}
	return v.WithChildren(children), true
}
