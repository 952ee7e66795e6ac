package jsregexp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/jsregexp"
	"github.com/jarengen/jarengen/runtime/query/jsonata/pattern"
	"github.com/jarengen/jarengen/runtime/value"
)

func TestTranslationsMatchAsJavaScriptDoes(t *testing.T) {
	for _, c := range []struct{ source, flags, text, want string }{
		{`\s`, "", "a\u00a0b\ufeff\v\u0085", "a<\u00a0>b<\ufeff><\v>\u0085"},
		{`.+`, "", "a\rb\u2028c", "<a>\r<b>\u2028<c>"},
		{`\b\w`, "", "ab éc", "<a>b é<c>"},
		{`^a`, "", "aa\na", "<a>a\na"},
		{`^a|b$`, "m", "aab\r\nabb\u2029a", "<a>a<b>\r\n<a>b<b>\u2029<a>"},
		{`a[^x]\n`, "m", "a\r\na\n", "<a\r\n>a\n"},
		{`k|s|é`, "i", "KS\u212aſÉ", "<K><S>\u212aſ<É>"},
		{`[^µ]`, "i", "μΜm", "μΜ<m>"},
		{`^..`, "", "😀a", "<😀>a"},
		{`[😀-]+`, "", "a😀-", "a<😀->"},
		{`[\d-x]|\p{L}|a{,2}|]`, "", "-p{L}a{,2}]w", "<-><p{L}><a{,2}><]>w"},
		{`\x41\u0042\cJ[\b]\/\0`, "", "AB\n\b/\x00", "<AB\n\b/\x00>"},
		{`[]|[^]`, "", "\n", "<\n>"},
		{`a{2,3}?`, "", "aaaaa", "<aa><aa>a"},
	} {
		got, err := pattern.Replace(t.Context(), value.String(c.text), compile(t, c.source, c.flags), value.String("<$0>"), value.Value{})
		require.NoError(t, err, c.source)
		assert.Equal(t, value.String(c.want).String(), got.String(), c.source)
	}
}

func TestGroupsAndIndexes(t *testing.T) {
	for _, c := range []struct{ source, text, want string }{
		{`(?:(a)|(b))+`, "ab", `{"match":"ab","index":0,"groups":[null,"b"]}`},
		{`((?:(a)|b)+(c)?-)+`, "ac-ba-", `{"match":"ac-ba-","index":0,"groups":["ba-","a",null]}`},
		{`(a*)?(?<name>b)`, "😀éb", `{"match":"b","index":3,"groups":[null,"b"]}`},
	} {
		got, err := pattern.Match(t.Context(), value.String(c.text), compile(t, c.source, ""), value.Value{})
		require.NoError(t, err, c.source)
		assert.Equal(t, "["+c.want+"]", got.String(), c.source)
	}
}

func compile(t *testing.T, source, flags string) value.Value {
	translated, err := jsregexp.Translate(source, flags)
	require.NoError(t, err, source)
	return pattern.New(translated)
}

func TestWhatGoCannotMatchIsRefusedByName(t *testing.T) {
	for source, want := range map[string]string{
		`a(?=b)`: "look-ahead", `(?<!a)b`: "look-behind", `(a)\1`: "back-reference", `(?<n>a)\k<n>`: "back-reference",
		`\01`: "octal", `[\7]`: "octal", `\c1`: `\c`, `(a|)+`: "can match empty", `(?:a(b*)|c)+`: "can capture empty",
		`a{1001}`: "above 1000", `(a{40}){40}`: "above 1000", `a{99999999999}`: "above 1000", strings.Repeat("(", 1000): "nesting",
	} {
		_, err := jsregexp.Translate(source, "")
		require.ErrorIs(t, err, jsregexp.ErrUnsupported, source)
		assert.ErrorContains(t, err, want, source)
	}
}

func TestInvalidExpressionsAreExplained(t *testing.T) {
	for source, want := range map[string]string{
		`(a`: "never closed", `[a-`: "never closed", `a)`: "closes nothing", `a**`: "nothing to repeat", `^+`: "nothing to repeat",
		`[b-a]`: "out of order", `a{2,1}`: "out of order", `a\`: "at its end", `(?i)a`: "unknown kind", `(?<n>a)(?<n>b)`: "two groups",
	} {
		_, err := jsregexp.Translate(source, "")
		require.ErrorContains(t, err, want, source)
	}
	_, err := jsregexp.Translate("a", "ii")
	assert.ErrorContains(t, err, "flags")
}
