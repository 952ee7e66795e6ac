package doc_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/doc"
)

func TestFaultInsideAString(t *testing.T) {
	for _, c := range []struct{ file, text string }{
		{"a.json", `{"k": "ab ? c"}`},
		{"a.json", `{"k": "\"a\\\n\t\u0020\u00e9é\ud83d\ude00😀\/ ?"}`},
		{"a.yaml", "k: a b\n   c\n\n   d ?"},
		{"a.yaml", `k: 'it''s \n ?'`},
		{"a.yaml", "k: \"a\\x20\\x41\\U0001F600\\_ \\\n   \\ b''\n  ?\""},
		{"a.yaml", "k: |- # note\n  a \\n ''\n    # b\n  c ?\n"},
		{"a.yaml", "k: >2\r\n    a\r\n\r\n  b ?\r\n"},
		{"a.yaml", "k: &name !!str # note\n  'a ?'"},
		{"a.yaml", "\ufeff{é: 1, k: \"é ?\"}"},
	} {
		source, faults := doc.Read(c.file, []byte(c.text))
		require.Empty(t, faults, c.text)
		text, _ := source.Root.Member("k").Value.Text()
		before, _, _ := strings.Cut(text, "?")
		written, _, _ := strings.Cut(strings.TrimPrefix(c.text, "\ufeff"), "?")
		want := doc.Position{Line: strings.Count(written, "\n") + 1, Column: len(written) - strings.LastIndex(written, "\n")}
		assert.Equal(t, want, source.Locate(doc.Diagnostic{Pointer: "/k", After: before}).Position, c.text)
	}
}

func TestFaultInsideAnAliasIsShownAtTheAlias(t *testing.T) {
	source, _ := doc.Read("a.yaml", []byte("a: &x one two\nk: *x\nz: more"))
	assert.Equal(t, doc.Position{Line: 2, Column: 4}, source.Locate(doc.Diagnostic{Pointer: "/k", After: "one "}).Position)
}
