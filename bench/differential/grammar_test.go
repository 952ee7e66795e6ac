package differential

import (
	_ "embed"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

//go:embed testdata/grammar.txt
var grammarText string

const everywhere = "all"

var hole = regexp.MustCompile(`«[^»]+»`)

// heading is a kind of expression. With a scope it stands for the leaves that are in reach there.
type heading struct{ kind, scope string }

// grammar draws expressions.
type grammar struct {
	*rand.Rand
	forms map[heading][]string
	tops  []string // every form that gives data and is no leaf
}

func newGrammar(random *rand.Rand) *grammar {
	g := &grammar{Rand: random, forms: map[heading][]string{}}
	var under heading
	for line := range strings.SplitSeq(grammarText, "\n") {
		if form, isForm := strings.CutPrefix(line, "  "); isForm {
			g.forms[under] = append(g.forms[under], form)
			if under.scope == "" && !strings.HasSuffix(under.kind, "func") {
				g.tops = append(g.tops, form)
			}
		} else if line != "" && line[0] != '#' {
			under.kind, under.scope, _ = strings.Cut(line, " in ")
		}
	}
	return g
}

// expressions begins with each form in turn, so that none is left out. Each round over them nests differently.
func (g *grammar) expressions(n int) []string {
	var all []string
	seen := map[string]bool{}
	for i := 0; len(all) < n; i++ {
		depth := [...]int{0, 1, 1, 2}[i/len(g.tops)%4]
		if e := g.fill(g.tops[i%len(g.tops)], depth, nil); !seen[e] {
			seen[e], all = true, append(all, e)
		}
	}
	return all
}

func (g *grammar) fill(form string, depth int, scopes []string) string {
	return hole.ReplaceAllStringFunc(form, func(written string) string {
		words := strings.Fields(strings.Trim(written, "«»"))
		inner := slices.Clone(scopes)
		if slices.ContainsFunc(words[1:], isContext) {
			inner = slices.DeleteFunc(inner, isContext)
		}
		return g.draw(words[0], depth, append(inner, words[1:]...))
	})
}

func isContext(scope string) bool { return scope[0] == '.' }

func (g *grammar) draw(kind string, depth int, scopes []string) string {
	if forms := g.forms[heading{kind, ""}]; depth > 0 && forms != nil && g.IntN(4) > 0 {
		return g.fill(pick(g.Rand, forms...), depth-1, scopes)
	}
	var leaves []string
	for _, scope := range scopes {
		leaves = append(leaves, g.forms[heading{kind, scope}]...)
	}
	if leaves == nil || g.IntN(6) == 0 {
		leaves = g.forms[heading{kind, everywhere}]
	}
	return g.fill(pick(g.Rand, leaves...), 0, scopes)
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }
