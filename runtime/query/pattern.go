package query

import (
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Pattern is an I-Regexp (RFC 9485), compiled when it is first used. An invalid one matches nothing.
type Pattern struct {
	source      string
	whole, part func() *regexp.Regexp // nil results for an invalid pattern
}

// NewPattern returns the pattern with this source.
func NewPattern(source string) *Pattern {
	compile := func(before, after string) func() *regexp.Regexp {
		return sync.OnceValue(func() *regexp.Regexp {
			translated, ok := translate(source)
			if !ok {
				return nil
			}
			compiled, _ := regexp.Compile(before + translated + after)
			return compiled
		})
	}
	return &Pattern{source, compile(`^(?:`, `)$`), compile("", "")}
}

// recent holds patterns that came from data, since a loop tends to use the same few.
var recent [16]atomic.Pointer[Pattern]

// PatternOf is like [NewPattern] for a computed source. What is not a string matches nothing.
func PatternOf(v value.Value) *Pattern {
	source, ok := v.Text()
	if !ok {
		source = "("
	}
	slot := &recent[v.Hash(seed)%uint64(len(recent))]
	pattern := slot.Load()
	if pattern == nil || pattern.source != source {
		pattern = NewPattern(strings.Clone(source))
		slot.Store(pattern)
	}
	return pattern
}

// Match is `$match`.
func Match(s string, p *Pattern) bool { return p.whole() != nil && p.whole().MatchString(s) }

// Search is `$search`.
func Search(s string, p *Pattern) bool { return p.part() != nil && p.part().MatchString(s) }

// MatchValue is a path filter's match().
func MatchValue(v value.Value, p *Pattern) bool {
	s, ok := v.Text()
	return ok && Match(s, p)
}

// SearchValue is a path filter's search().
func SearchValue(v value.Value, p *Pattern) bool {
	s, ok := v.Text()
	return ok && Search(s, p)
}

// Replace is `$replace`.
func Replace(s string, p *Pattern, replacement string) (string, error) {
	switch {
	case p.part() == nil:
		return "", fault.New(WrongType, "", "%.60q is not a valid I-Regexp", p.source)
	case Search("", p):
		return "", fault.New(WrongType, "", "the pattern %.60q matches the empty string", p.source)
	}
	size := int64(len(s))
	replaced := p.part().ReplaceAllStringFunc(s, func(match string) string {
		if size > MaxSize {
			return ""
		}
		size += int64(len(replacement) - len(match))
		return replacement
	})
	return replaced, CheckSize(0, size)
}
