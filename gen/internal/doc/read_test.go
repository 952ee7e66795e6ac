package doc

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPositions(t *testing.T) {
	const text = "{\n  \"a/b\": [1, {\"é\" : true}],\n  \"\": \":,\"\n}"
	for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		source, faults := Read("a.json", []byte(text))
		require.Empty(t, faults)
		for d, want := range map[Diagnostic]Position{
			{}:                                   {1, 1},
			{Pointer: "/a~1b"}:                   {2, 10},
			{Pointer: "/a~1b", AtName: true}:     {2, 3},
			{Pointer: "/x", At: "/a~1b/1/é"}:     {2, 22},
			{Pointer: "/a~1b/1/missing/further"}: {2, 14},
			{Pointer: "/"}:                       {3, 7},
		} {
			assert.Equal(t, want, source.Locate(d).Position, d)
		}
	}
}

func TestEveryDuplicateIsReported(t *testing.T) {
	source, faults := Read("a.json", []byte("{\"a\": 1,\n\"\\u0061\": [{\"b\": 1, \"b\": 2}]}"))
	require.Len(t, faults, 2)
	assert.Equal(t, Fault{Diagnostic{Code: CodeDuplicate, Pointer: "/a", Message: `the member "a" is repeated; it is also on line 1`}, Position{2, 1}}, faults[0])
	assert.Equal(t, "/a/0/b", faults[1].Pointer)
	assert.Equal(t, `{"a":[{"b":2}]}`, source.Root.Value.String())
}

func TestUnreadableText(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                        "is empty",
		"\xff\xfe{\x00}\x00":         "UTF-16",
		"{\x00}\x00":                 "UTF-16",
		"[\"caf\xe9\"]":              "0xe9 is not UTF-8",
		"[1,\n]":                     "remove the comma",
		"{ // note\n}":               "no comments",
		"<<<<<<< HEAD":               "merge conflict",
		"{} {}":                      "expected the end of the text",
		strings.Repeat("[", 100_000): "nests more than",
	} {
		source, faults := Read("a.json", []byte(text))
		require.Len(t, faults, 1)
		assert.Contains(t, faults[0].Message, want)
		assert.False(t, source.Root.Exists())
	}
}

func TestSuggest(t *testing.T) {
	candidates := []string{"total", "review", "to", "b", "cart", "card"}
	for got, want := range map[string]string{"totl": "total", "rveiew": "review", "TOTAL": "total", "B": "b", "carx": "card"} {
		assert.Equal(t, `; did you mean "`+want+`"?`, Suggest(got, candidates))
	}
	for _, got := range []string{"", "a", "shipped", "total"} {
		assert.Empty(t, Suggest(got, candidates))
	}
}
