package aslfunc_test

import (
	"context"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/query/chance"
	"github.com/jarengen/jarengen/runtime/value"
)

func TestStringMatchesAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(from ...string) (text string) {
		for range random.IntN(6) {
			text += from[random.IntN(len(from))]
		}
		return text
	}
	asRegexp := strings.NewReplacer(`\*`, `\*`, `\\`, `\\`, `\`, `\\`, "*", ".*")
	for range 20_000 {
		text, pattern := draw("a", "é", "*", `\`), draw("a", "é", "*", "*", `\`)
		want := regexp.MustCompile("^" + asRegexp.Replace(pattern) + "$").MatchString(text)
		require.Equal(t, want, aslfunc.StringMatches(value.String(text), pattern), "%q against %q", text, pattern)
	}
}

func TestTimestampsAreStrict(t *testing.T) {
	for text, want := range map[string]bool{
		"2016-03-14T01:59:00Z": true, "2016-03-14T01:59:00.123456789-23:59": true,
		"2016-03-14T1:59:00.0Z": false, "2016-03-14T01:59:00,5Z": false, "2016-03-14T01:59:00+24:00": false,
		"2016-03-14T01:59:00+00:60": false, "2016-03-14T01:59:00z": false, "2016-02-30T01:59:00Z": false,
		"2016-03-14T01:59:00": false, "2016-03-14": false, "": false,
	} {
		assert.Equal(t, want, aslfunc.IsTimestamp(value.String(text)), text)
	}
}

type seeded struct{ *rand.PCG }

func (seeded) Now() time.Time { return time.Time{} }

func TestChanceComesFromTheContext(t *testing.T) {
	draw := func(seed uint64) (string, float64) {
		ctx := context.WithValue(t.Context(), chance.Key{}, seeded{rand.NewPCG(seed, 0)})
		n, err := aslfunc.MathRandom(ctx, value.Int(0), value.Int(1<<50))
		require.NoError(t, err)
		return aslfunc.UUID(ctx), n
	}
	id, n := draw(1)
	sameID, sameN := draw(1)
	otherID, otherN := draw(2)
	assert.Regexp(t, `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`, id)
	assert.Equal(t, id, sameID)
	assert.Equal(t, n, sameN)
	assert.NotEqual(t, id, otherID)
	assert.NotEqual(t, n, otherN)
}

func TestLengthIsLimitedInCharacters(t *testing.T) {
	_, err := aslfunc.Base64Encode(value.String(strings.Repeat("é", 10_000)))
	require.NoError(t, err)
	_, err = aslfunc.Base64Encode(value.String(strings.Repeat("a", 10_001)))
	assert.EqualError(t, err, "States.IntrinsicFailure: argument 1 of States.Base64Encode must be at most 10000 characters long, not a string too long to show")
}

func TestSharedPartsCountEachTime(t *testing.T) {
	huge := value.Int(1)
	for range 60 {
		huge = value.Object(value.Member{Name: "a", Value: huge}, value.Member{Name: "b", Value: huge})
	}
	list := value.Array(huge, huge)
	for name, err := range map[string]error{
		"JSONToString":  failure(aslfunc.JSONToString(huge)),
		"JSONMerge":     failure(aslfunc.JSONMerge(huge, huge, value.Bool(true))),
		"Show":          failure(aslfunc.Show(huge)),
		"Format":        failure(aslfunc.Format(value.String("{}"), huge)),
		"ArrayUnique":   failure(aslfunc.ArrayUnique(list)),
		"ArrayContains": failure(aslfunc.ArrayContains(list, huge)),
		"Descend":       failure(aslfunc.Descend(huge)),
	} {
		assert.ErrorIs(t, err, query.TooLarge, name)
	}
}

func failure[T any](_ T, err error) error { return err }
