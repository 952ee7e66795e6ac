package query_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query"
)

func FuzzPattern(f *testing.F) {
	f.Add(`(a|b{2,3})*[^\p{Lu}x-z-]\.?.`, "abb1é")
	f.Add(`\P{Nd}+\n[\]^]{2,}`, "é\n]^")
	f.Fuzz(func(t *testing.T, source, subject string) {
		p := query.NewPattern(source)
		if found := query.Search(subject, p); query.Match(subject, p) {
			require.True(t, found, "what matches whole is found")
			require.True(t, query.Match(subject, query.NewPattern("("+source+")")), "a group changes nothing")
		}
	})
}
