package jsregexp

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata/pattern"
)

const lastUnit = 0xFFFF

type span struct{ first, last rune }

// set holds UTF-16 code units, as spans that are in order and apart.
type set []span

var (
	digits     = set{{'0', '9'}}
	wordUnits  = set{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	lineEnds   = setOf([]rune(pattern.LineEnds)...)
	blanks     = set{{'\t', '\r'}, {0x2000, 0x200A}}.union(setOf(' ', 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF))
	surrogates = set{{0xD800, 0xDFFF}}

	escapes = map[rune]set{
		'd': digits, 'D': digits.inverse(), 'w': wordUnits, 'W': wordUnits.inverse(), 's': blanks, 'S': blanks.inverse(),
		'b': setOf('\b'), 'f': setOf('\f'), 'n': setOf('\n'), 'r': setOf('\r'), 't': setOf('\t'), 'v': setOf('\v'), '0': setOf(0),
	}
)

func setOf(members ...rune) set {
	spans := make(set, len(members))
	for i, unit := range members {
		spans[i] = span{unit, unit}
	}
	return spans.union(nil)
}

func (s set) union(other set) set {
	spans := slices.Concat(s, other)
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	var merged set
	for _, next := range spans {
		if n := len(merged) - 1; n >= 0 && next.first <= merged[n].last+1 {
			merged[n].last = max(merged[n].last, next.last)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (s set) inverse() set {
	var gaps set
	var from rune
	for _, next := range slices.Concat(s, set{{lastUnit + 1, lastUnit + 1}}) {
		if from < next.first {
			gaps = append(gaps, span{from, next.first - 1})
		}
		from = next.last + 1
	}
	return gaps
}

func (s set) without(other set) set { return s.inverse().union(other).inverse() }

func (s set) within(other set) set { return s.without(other.inverse()) }

func (s set) has(unit rune) bool {
	return slices.ContainsFunc(s, func(s span) bool { return s.first <= unit && unit <= s.last })
}

func (s set) single() bool { return len(s) == 1 && s[0].first == s[0].last }

// caseFamilies are the units that the flag i takes for one another: those with the same upper case,
// where that is one unit and does not lead into ASCII.
var caseFamilies = sync.OnceValue(func() map[rune][]rune {
	families := map[rune][]rune{}
	for unit := range rune(lastUnit + 1) {
		upper := []rune(query.Upper(string(unit)))
		if utf8.ValidRune(unit) && len(upper) == 1 && upper[0] != unit && (unit < utf8.RuneSelf || upper[0] >= utf8.RuneSelf) {
			if families[upper[0]] == nil {
				families[upper[0]] = upper
			}
			families[upper[0]] = append(families[upper[0]], unit)
		}
	}
	return families
})

func (t *translator) folded(s set) set {
	if !t.foldCase {
		return s
	}
	var relatives []rune
	for _, family := range caseFamilies() {
		if slices.ContainsFunc(family, s.has) {
			relatives = append(relatives, family...)
		}
	}
	return s.union(setOf(relatives...))
}

// class reads what follows a [.
func (t *translator) class() set {
	negated := t.take("^")
	var members set
	for !t.take("]") {
		if len(t.rest) == 0 {
			t.invalid("a [ that is never closed")
			return nil
		}
		from := t.character(true)
		if len(t.rest) > 1 && !t.at("-]") && t.take("-") {
			switch to := t.character(true); {
			case !from.single() || !to.single():
				members = slices.Concat(members, to, setOf('-'))
			case from[0].first > to[0].first:
				t.invalid("a range that is out of order")
			default:
				from = set{{from[0].first, to[0].first}}
			}
		}
		members = append(members, from...)
	}
	if members = t.folded(members.union(nil)); negated {
		return members.inverse()
	}
	return members
}

var (
	hexEscape     = regexp.MustCompile(`^(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4})`)
	controlEscape = regexp.MustCompile(`^c[A-Za-z]`)
	numberEscape  = regexp.MustCompile(`^(?:[1-9]|0[0-7])`)
)

// character reads one unit, or one escape.
func (t *translator) character(inClass bool) set {
	if unit := t.next(); unit != '\\' {
		return setOf(unit)
	}
	if match := t.takeMatch(hexEscape); match != nil {
		unit, _ := strconv.ParseUint(match[0][1:], 16, 16)
		return setOf(rune(unit))
	}
	if match := t.takeMatch(controlEscape); match != nil {
		return setOf(rune(match[0][1] % 32))
	}
	switch zero := t.at("0"); {
	case len(t.rest) == 0:
		t.invalid(`a \ at its end`)
	case t.at("c"):
		t.refuse(`\c without a letter`)
	case t.at("k"):
		t.refuse(`a back-reference (\k)`)
	case t.takeMatch(numberEscape) == nil:
		unit := t.next()
		if known, ok := escapes[unit]; ok {
			return known
		}
		return setOf(unit)
	case zero || inClass:
		t.refuse("an octal escape")
	default:
		t.refuse("a back-reference")
	}
	return nil
}

// oneOf matches a unit of the set, as package pattern spells it in the text.
func (t *translator) oneOf(s set) part {
	if !t.byLine {
		return part{text: spell(s)}
	}
	ends, others := s.within(lineEnds), s.without(lineEnds)
	if len(ends) == 0 {
		return part{text: spell(s)}
	}
	return part{text: `(?:` + spell(others) + `|\n[` + spellSpans(ends, pattern.StandIn) + `]\n)`}
}

func spell(s set) string {
	members := func(s set) string {
		return spellSpans(s.without(surrogates), 0) + spellSpans(s.within(surrogates), pattern.StandIn)
	}
	switch {
	case len(s) == 0:
		return `[^\s\S]`
	case len(s.inverse()) == 0:
		return `[\s\S]`
	case s.single():
		return members(s)
	case s.has(lastUnit):
		return "[^" + members(s.inverse()) + "]"
	}
	return "[" + members(s) + "]"
}

func spellSpans(s set, shift rune) string {
	var text strings.Builder
	for _, next := range s {
		if text.WriteString(spellRune(next.first + shift)); next.last > next.first {
			text.WriteString("-" + spellRune(next.last+shift))
		}
	}
	return text.String()
}

func spellRune(r rune) string {
	switch {
	case r == '-':
		return `\-`
	case r < ' ' || r > '~':
		return fmt.Sprintf(`\x{%X}`, r)
	}
	return regexp.QuoteMeta(string(r))
}
