package diagram

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/runtime/value"
)

func TestNamesStayText(t *testing.T) {
	for _, c := range [][3]string{ // as written, in Mermaid, in DOT
		{"end", "end", "end"},
		{`"a"; b --> c`, "#34;a#34;#59; b --#62; c", "&quot;a&quot;; b --&gt; c"},
		{"%% #35; &lt;", "#37;#37; #35;35#59; #38;lt#59;", "%% #35; &amp;lt;"},
		{"<b>`*x*`|]]", "#60;b#62;#96;#42;x#42;#96;#124;]]", "&lt;b&gt;`*x*`|&#93;&#93;"},
		{"a\nb", "#34;a#92;nb#34;", `&quot;a\\nb&quot;`},
		{`\N`, "#92;N", `\\N`},
		{"", "#34;#34;", "&quot;&quot;"},
		{"$$x$$", "$#8288;$x$#8288;$", "$$x$$"},
		{"\ufb02°60¶ß", "\ufb02#8288;#176;60#182;#8288;ß", "\ufb02°60¶ß"},
		{"1. fa:fa-car", "1#46; fa#58;fa-car", "1. fa:fa-car"},
		{"direction LR", "direction#32;LR", "direction LR"},
	} {
		label := []string{name(c[0])}
		assert.Equal(t, c[1], mermaidLines(label))
		assert.Equal(t, c[2], dotLines(label))
	}
}

func TestFormula(t *testing.T) {
	for query, want := range map[string]string{
		`"count > 3"`: `"count > 3"`,
		`{"$and": [{"$or": ["$.a", {"$not": "$.b"}]}, {"$le": [{"$add": ["$.c", 1]}, "x"]}]}`: `($.a or not($.b)) and ($.c + 1) ≤ "x"`,
		`{"$default": ["$.a", {"$const": "$.b"}]}`:                                            `default($.a, "$.b")`,
	} {
		assert.Equal(t, want, formula(value.MustParse(query)))
	}
}

func TestRule(t *testing.T) {
	for text, want := range map[string]string{
		`{"Next": "x", "Variable": "$.a", "NumericLessThanEqualsPath": "$.b"}`:                                                                                      "$.a ≤ $.b",
		`{"And": [{"Or": [{"Variable": "$.a", "IsNull": false}, {"Variable": "$.a", "StringMatches": "*"}]}, {"Not": {"Variable": "$.b", "BooleanEquals": true}}]}`: `($.a is not null or $.a matches "*") and not($.b = true)`,
	} {
		assert.Equal(t, want, rule(value.MustParse(text)))
	}
}
