// Package jsregexp translates JavaScript's regular expressions into Go's, or refuses them.
// A translation gives JavaScript's answers when package pattern of the runtime runs it.
package jsregexp

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/jarengen/jarengen/runtime/query/jsonata/pattern"
)

// ErrUnsupported is wrapped by the error for a valid expression that has no faithful translation.
var ErrUnsupported = errors.New("is not supported in a regular expression")

const maxNesting = 200

// Translate returns the source for pattern.New of the literal /source/flags. The flags are i and m.
func Translate(source, flags string) (string, error) {
	if strings.Count(flags, "i") > 1 || strings.Count(flags, "m") > 1 || strings.Trim(flags, "im") != "" {
		return "", fmt.Errorf("the flags of a regular expression are i and m, once each, not %q", flags)
	}
	t := translator{rest: utf16.Encode([]rune(source)), foldCase: strings.Contains(flags, "i"), byLine: strings.Contains(flags, "m")}
	whole := t.alternatives()
	if len(t.rest) > 0 {
		t.invalid("a ) that closes nothing")
	}
	if t.err != nil {
		return "", t.err
	}
	if t.byLine {
		whole.text = pattern.ByLine + whole.text
	}
	if err := pattern.Check(whole.text); err != nil {
		if cause := new(syntax.Error); errors.As(err, &cause) && cause.Code == syntax.ErrInvalidRepeatSize {
			return "", fmt.Errorf("a repetition count above 1000, alone or multiplied by nesting, %w", ErrUnsupported)
		}
		return "", fmt.Errorf("so large an expression %w", ErrUnsupported)
	}
	return whole.text, nil
}

// part is a translated piece of the expression.
type part struct {
	text      string
	nullable  bool   // it can match without taking any text
	nonEmpty  string // if known, the translation of a nullable part without its empty match
	assertion bool
	groups    int  // the groups of the translation that capture
	skips     bool // it can match without one of them
	hasEmpty  bool // one of them can capture empty text
	skipEmpty bool // one of them can do both
}

type translator struct {
	rest             []uint16
	foldCase, byLine bool
	depth            int
	names            []string
	err              error
}

func (t *translator) fail(err error) {
	if t.rest = nil; t.err == nil {
		t.err = err
	}
}

func (t *translator) invalid(problem string) {
	t.fail(errors.New("the regular expression has " + problem))
}

func (t *translator) refuse(feature string) { t.fail(fmt.Errorf("%s %w", feature, ErrUnsupported)) }

func (t *translator) at(prefix string) bool {
	return len(t.rest) >= len(prefix) && string(utf16.Decode(t.rest[:len(prefix)])) == prefix
}

func (t *translator) take(prefix string) bool {
	found := t.at(prefix)
	if found {
		t.rest = t.rest[len(prefix):]
	}
	return found
}

// takeMatch takes a short token, and returns its submatches or nil.
func (t *translator) takeMatch(token *regexp.Regexp) []string {
	const longest = 100
	match := token.FindStringSubmatch(string(utf16.Decode(t.rest[:min(len(t.rest), longest)])))
	if match != nil {
		t.rest = t.rest[len(utf16.Encode([]rune(match[0]))):]
	}
	return match
}

func (t *translator) next() rune {
	unit := t.rest[0]
	t.rest = t.rest[1:]
	return rune(unit)
}

func (t *translator) alternatives() part {
	all := t.sequence()
	texts := []string{all.text}
	for t.take("|") {
		other := t.sequence()
		texts = append(texts, other.text)
		all.include(other)
		all.maySkip()
		all.nullable, all.nonEmpty = all.nullable || other.nullable, ""
	}
	all.text = strings.Join(texts, "|")
	return all
}

func (t *translator) sequence() part {
	all := part{nullable: true}
	var texts []string
	for len(t.rest) > 0 && !t.at("|") && !t.at(")") {
		term := t.repeated(t.atom())
		if all.nonEmpty = ""; len(texts) == 0 {
			all.nonEmpty = term.nonEmpty
		}
		texts = append(texts, term.text)
		all.include(term)
		all.nullable = all.nullable && term.nullable
	}
	all.text = strings.Join(texts, "")
	return all
}

func (p *part) include(other part) {
	p.groups += other.groups
	p.skips, p.hasEmpty, p.skipEmpty = p.skips || other.skips, p.hasEmpty || other.hasEmpty, p.skipEmpty || other.skipEmpty
}

func (p *part) maySkip() { p.skips, p.skipEmpty = p.groups > 0, p.hasEmpty }

func (t *translator) atom() part {
	for _, assertion := range []string{"^", "$", `\b`, `\B`} {
		if t.take(assertion) {
			return part{text: assertion, nullable: true, assertion: true}
		}
	}
	switch {
	case t.take("("):
		return t.group()
	case t.take("["):
		return t.oneOf(t.class())
	case t.take("."):
		return t.oneOf(lineEnds.inverse())
	case t.takeMatch(quantifier) != nil:
		t.invalid("a quantifier with nothing to repeat")
		return part{}
	}
	return t.oneOf(t.folded(t.character(false)))
}

var groupName = regexp.MustCompile(`^\?<([\pL_$][\pL\p{Nd}_$]*)>`)

func (t *translator) group() part {
	if t.depth++; t.depth > maxNesting {
		t.refuse(fmt.Sprintf("nesting more than %d deep", maxNesting))
	}
	defer func() { t.depth-- }()
	captures := !t.take("?:")
	if captures {
		t.groupPrefix()
	}
	inner := t.alternatives()
	if !t.take(")") {
		t.invalid("a ( that is never closed")
	}
	open := "(?:"
	if captures {
		open = "("
		inner.groups++
		inner.hasEmpty = inner.hasEmpty || inner.nullable
	}
	if inner.text = open + inner.text + ")"; inner.nonEmpty != "" {
		inner.nonEmpty = open + inner.nonEmpty + ")"
	}
	return inner
}

func (t *translator) groupPrefix() {
	switch name := t.takeMatch(groupName); {
	case name != nil && slices.Contains(t.names, name[1]):
		t.invalid("two groups named " + name[1])
	case name != nil:
		t.names = append(t.names, name[1])
	case t.at("?="), t.at("?!"):
		t.refuse("look-ahead")
	case t.at("?<="), t.at("?<!"):
		t.refuse("look-behind")
	case t.at("?"):
		t.invalid("an unknown kind of group")
	}
}

var quantifier = regexp.MustCompile(`^(?:([*+?])|\{(\d+)(,(\d*))?\})(\??)`)

const unbounded = math.MaxInt32

// bounds reads the submatches of a quantifier.
func bounds(match []string) (least, most int64) {
	switch match[1] {
	case "*":
		return 0, unbounded
	case "+":
		return 1, unbounded
	case "?":
		return 0, 1
	}
	count := func(digits string) int64 {
		n, _ := strconv.ParseInt(digits, 10, 31) // What is too large stays so, and is refused later.
		return n
	}
	switch least = count(match[2]); match[3] {
	case "":
		return least, least
	case ",":
		return least, unbounded
	}
	return least, count(match[4])
}

func spellBounds(least, most int64) string {
	switch {
	case least == 0 && most == 1:
		return "?"
	case least == 0 && most == unbounded:
		return "*"
	case least == 1 && most == unbounded:
		return "+"
	case most == unbounded:
		return fmt.Sprintf("{%d,}", least)
	case least == most:
		return fmt.Sprintf("{%d}", least)
	}
	return fmt.Sprintf("{%d,%d}", least, most)
}

// repeated applies the quantifier that follows, if any. JavaScript differs from Go in two ways:
// an optional round must take some text, and each round forgets what the last one captured.
func (t *translator) repeated(body part) part {
	match := t.takeMatch(quantifier)
	if match == nil {
		return body
	}
	least, most := bounds(match)
	lazy := match[5]
	if least == 0 && body.nonEmpty != "" {
		body.text, body.nullable = body.nonEmpty, false
	}
	switch {
	case body.assertion:
		t.invalid("a quantifier with nothing to repeat")
	case least > most:
		t.invalid("a quantifier whose numbers are out of order")
	case body.nullable && least < most:
		t.refuse("repeating a group that can match empty text")
	case most > 1 && body.skipEmpty:
		t.refuse("repeating an optional group that can capture empty text")
	case most > 1 && body.skips:
		body.text = pattern.Round(body.text, body.groups)
		body.groups++
	}
	if body.nonEmpty = ""; least == 0 {
		if most > 0 {
			body.nonEmpty = body.text + spellBounds(1, most) + lazy
		}
		body.nullable = true
		body.maySkip()
	}
	body.text += spellBounds(least, most) + lazy
	return body
}
