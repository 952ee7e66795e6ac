package jsregexp_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/jsregexp"
	"github.com/jarengen/jarengen/runtime/query/jsonata/pattern"
	"github.com/jarengen/jarengen/runtime/value"
)

func FuzzTranslate(f *testing.F) {
	f.Add(`^(a|b*)+?[^\d\s-z]{1,3}\b$`, "im", "ab!\nb")
	f.Add(`(?:(?<n>\u00e9)|\x41|\cJ|.)*😀`, "", "éA😀")
	f.Add(`x`, "", "a")
	f.Fuzz(func(t *testing.T, source, flags, subject string) {
		translated, err := jsregexp.Translate(source, flags)
		if err != nil {
			return
		}
		text, expression := value.String(subject), pattern.New(translated)
		found, err := pattern.Contains(t.Context(), text, expression)
		require.NoError(t, err)
		// Matching fails where it would stand still on an empty match.
		if matches, err := pattern.Match(t.Context(), text, expression, value.Value{}); err == nil {
			require.Equal(t, found.String() == "true", matches.Len() > 0)
		}
	})
}
