package query_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

func items(array string) []value.Value { return value.MustParse(array).AppendChildren(nil) }

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		matches       bool
	}{
		{`a.c`, "a\u2028c", true}, {`a.c`, "a\rc", false}, {`b`, "abc", false}, {`a|ab`, "ab", true}, {`^a$`, "a", true},
		{`[^\p{Lu}-]+`, "éa", true}, {`\P{L}`, "a", false}, {`[a-]\-\n`, "--\n", true}, {`(ab){2,}`, "ababab", true},
		{`a{1500,2500}`, strings.Repeat("a", 2001), true}, {`a{1500,2500}`, strings.Repeat("a", 1499), false},
	} {
		assert.Equal(t, c.matches, query.Match(c.text, query.NewPattern(c.pattern)), c.pattern)
	}
	for _, invalid := range []string{`\d`, `a*?`, `(?:a)`, `(`, `)(`, `[]`, `[b-a]`, `[a-c-e]`, `a{2,1}`, `a{`, `{1}`, `]`, `^*`, `\p{Latin}`, `\`} {
		assert.False(t, query.Search("a", query.NewPattern("a|"+invalid)), invalid)
	}
	assert.False(t, query.SearchValue(value.String("1"), query.PatternOf(value.Int(1))))
}

func TestReplace(t *testing.T) {
	replaced, err := query.Replace("a-b--c", query.NewPattern("-+"), "$0")
	require.NoError(t, err)
	assert.Equal(t, "a$0b$0c", replaced)
	for _, pattern := range []string{"(", "x*"} {
		_, err := query.Replace("a", query.NewPattern(pattern), "")
		assert.ErrorIs(t, err, query.WrongType, pattern)
	}
}

func TestCase(t *testing.T) {
	assert.Equal(t, "STRASSE FFI ἈΙ É", query.Upper("straße ﬃ ᾀ é"))
	assert.Equal(t, "οδος. σ σας' ασ'α i̇", query.Lower("ΟΔΟΣ. Σ ΣΑΣ' ΑΣ'Α İ"))
}

func TestSubstringCountsCodePoints(t *testing.T) {
	const text = "a😀cdé"
	assert.Equal(t, "😀c", query.Substring(text, 0.5, 1.5))
	assert.Equal(t, "a", query.Substring(text, -1.5, 2))
	assert.Equal(t, "é", query.Substring(text, 4))
	assert.Equal(t, text, query.Substring(text, 0.49999999999999994))
	assert.Empty(t, query.Substring(text, math.Inf(-1), math.Inf(1)))
	assert.Empty(t, query.Substring(text, math.NaN()))
}

func TestSameText(t *testing.T) {
	texts := []string{"", "a", "b", "ab", "a\xff", "a\xfe", "a\ufffd", "a\xff\xff", "é", "\xc3", "\xc3a"}
	for _, a := range texts {
		for _, b := range texts {
			assert.Equal(t, value.Equal(value.String(a), value.String(b)), query.SameText(a, b), "%q %q", a, b)
		}
	}
}

func TestToNumber(t *testing.T) {
	for text, want := range map[string]string{"-1.5e2": "-150", "9007199254740993": "9007199254740993", "1e999": "Infinity"} {
		n, err := query.ToNumber(value.String(text))
		require.NoError(t, err)
		assert.Equal(t, want, n.String())
	}
	for _, text := range []string{"", " 1", "+1", "1.", ".5", "01", "1 1", "NaN", "0x1"} {
		_, err := query.ToNumber(value.String(text))
		assert.ErrorIs(t, err, query.WrongType, text)
	}
}

func TestSlice(t *testing.T) {
	for _, c := range []struct{ start, end, step, first, count int }{
		{1, 4, 2, 1, 2}, {-2, math.MaxInt32, 1, 3, 2}, {-1, -math.MaxInt32, -2, 4, 3}, {9, 2, -1, 4, 2}, {3, 3, 1, 0, 0},
	} {
		first, count := query.Slice(5, c.start, c.end, c.step)
		assert.Equal(t, []int{c.first, c.count}, []int{first, count}, c)
	}
}

func TestSortIsExactAndStable(t *testing.T) {
	sorted, err := query.Sort(append(items(`[9007199254740993, 0, 9007199254740992, -0.0]`), value.Float(math.NaN())))
	require.NoError(t, err)
	assert.Equal(t, "[NaN,0,0,9007199254740992,9007199254740993]", value.Array(sorted...).String())
	assert.True(t, math.Signbit(query.Number(sorted[2])))
	_, err = query.Sort(items(`[1, "a"]`))
	assert.ErrorIs(t, err, query.BadSortKey)
}

func TestKeysGroupNaNButDoNotFindIt(t *testing.T) {
	var keys query.Keys
	var numbers []int
	for _, key := range append(items(`[1, "1", 1.0, [1]]`), value.Float(math.NaN()), value.Value{}, value.Float(math.NaN())) {
		n, _ := keys.Add(key)
		numbers = append(numbers, n)
	}
	assert.Equal(t, []int{0, 1, 0, 2, 3, 4, 3}, numbers)
	assert.Equal(t, 2, keys.Find(value.MustParse("[1]")))
	assert.Equal(t, -1, keys.Find(value.Float(math.NaN())))
}

func TestJoinRefusesAnEnormousResultBeforeBuildingIt(t *testing.T) {
	_, err := query.Join(make([]value.Value, 1000), strings.Repeat("x", 1<<20))
	assert.ErrorIs(t, err, query.TooLarge)
}

func TestPaceGivesTheCause(t *testing.T) {
	cause := errors.New("shutting down")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	var (
		pace query.Pace
		err  error
	)
	for range 256 {
		err = pace.Step(ctx)
	}
	require.ErrorIs(t, err, fault.Canceled)
	require.ErrorIs(t, err, cause)
}

func TestCallKeepsTheFunctionsError(t *testing.T) {
	cause := errors.New("no rate")
	_, err := query.Call("tax", func() (int, error) { return 0, cause })
	require.ErrorIs(t, err, cause)
	assert.EqualError(t, query.At("/q", err), `JQ2010: the function "tax" failed: no rate at /q`)
}
