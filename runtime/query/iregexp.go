package query

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxRepeat is the largest count that package regexp takes.
const maxRepeat = 1000

// translate turns an I-Regexp into the syntax of package regexp, and reports whether it is valid.
// A backward range is left for that package to refuse.
func translate(source string) (string, bool) {
	t := translator{rest: source, atom: -1}
	for t.rest != "" && !t.invalid {
		t.piece()
	}
	return string(t.out), !t.invalid && len(t.groups) == 0
}

type translator struct {
	rest    string
	out     []byte
	atom    int   // where in out the atom that a quantifier may follow begins, or -1
	groups  []int // where the open groups begin
	invalid bool
}

func (t *translator) require(ok bool) { t.invalid = t.invalid || !ok }

func (t *translator) write(s string) { t.out = append(t.out, s...) }

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.require(size > 0)
	t.rest = t.rest[size:]
	return r
}

func (t *translator) piece() {
	previous := t.atom
	t.atom = len(t.out)
	if t.category() {
		return
	}
	switch r := t.next(); r {
	case '(':
		t.groups, t.atom = append(t.groups, t.atom), -1
		t.write("(?:")
	case ')':
		last := len(t.groups) - 1
		if t.require(last >= 0); last >= 0 {
			t.groups, t.atom = t.groups[:last], t.groups[last]
		}
		t.write(")")
	case '*', '+', '?':
		t.require(previous >= 0)
		fallthrough
	case '|', '^', '$':
		t.atom = -1
		t.write(string(r))
	case '{':
		if t.require(previous >= 0); previous >= 0 {
			t.repeat(previous)
		}
		t.atom = -1
	case '.':
		t.write(`[^\n\r]`)
	case '[':
		t.class()
	default:
		t.require(r != ']' && r != '}')
		t.literal(r)
	}
}

// literal writes the character r, or the escape that r begins.
func (t *translator) literal(r rune) {
	if r == '\\' {
		r = t.next()
		if i := strings.IndexRune("nrt", r); i >= 0 {
			r = rune("\n\r\t"[i])
		} else {
			t.require(strings.ContainsRune(`()*+-.?[\]^{|}`, r))
		}
	}
	t.out = fmt.Appendf(t.out, `\x{%x}`, r)
}

// category translates a \p{…} or \P{…}, if one is next.
func (t *translator) category() bool {
	if !strings.HasPrefix(t.rest, `\p{`) && !strings.HasPrefix(t.rest, `\P{`) {
		return false
	}
	escape, rest, closed := strings.Cut(t.rest, "}")
	name := escape[len(`\p{`):]
	t.require(closed && unicode.Categories[name] != nil && name != "Cs" && name != "LC")
	t.rest = rest
	t.write(escape + "}")
	return true
}

func (t *translator) class() {
	t.write("[")
	if t.take("^") {
		t.write("^")
	}
	member := func() {
		r := t.next()
		t.require(r != '-' && r != '[' && r != ']')
		t.literal(r)
	}
	for first := true; !t.invalid && (first || !t.take("]")); first = false {
		switch {
		case (first || strings.HasPrefix(t.rest, "-]")) && t.take("-"):
			t.literal('-')
		case t.category():
		default:
			if member(); !strings.HasPrefix(t.rest, "-]") && t.take("-") {
				t.write("-")
				member()
			}
		}
	}
	t.write("]")
}

// repeat translates the rest of {n}, {n,} or {n,m} for the atom that begins at start.
func (t *translator) repeat(start int) {
	const maxCount, maxLength = 100 * maxRepeat, 1 << 20
	counts, rest, closed := strings.Cut(t.rest, "}")
	t.rest = rest
	count := func(digits string) int {
		n, err := strconv.ParseUint(digits, 10, 31)
		t.require(err == nil && n <= maxCount)
		return int(min(n, maxCount))
	}
	low, high, isRange := strings.Cut(counts, ",")
	least := count(low)
	most := least
	if high != "" {
		most = count(high)
	}
	t.require(closed && least <= most && len(t.out)*(most/maxRepeat) <= maxLength)
	atom := string(t.out[start:])
	for ; most > maxRepeat && !t.invalid; most -= maxRepeat {
		part := min(least, maxRepeat)
		t.out = fmt.Appendf(t.out, "{%d,%d}%s", part, maxRepeat, atom)
		least -= part
	}
	if isRange && high == "" {
		t.out = fmt.Appendf(t.out, "{%d,}", least)
	} else {
		t.out = fmt.Appendf(t.out, "{%d,%d}", least, most)
	}
}
