package expr_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

func parse(text string) (*expr.Query, []doc.Diagnostic) {
	return expr.Parse(doc.Node{Value: value.MustParse(text)})
}

func mustParse(t *testing.T, text string) *expr.Query {
	t.Helper()
	query, faults := parse(text)
	require.Empty(t, faults, text)
	return query
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ query, code, pointer, says string }{
		{`[{"$not": 1, "name": 2}]`, "JQ0001", "/0", `both "$not" and "name"`},
		{`{"a": {"$cuont": 1}}`, "JQ0002", "/a", `did you mean "$count"?`},
		{`{"$let": {"x": 1}, "$retrun": 1}`, "JQ0002", "", `did you mean "$return"?`},
		{`[{"$query": "0.1", "$expr": 1}]`, "JQ0002", "/0", `"$query"`},
		{`{"$eq": [1]}`, "JQ0003", "/$eq", "an array of 2 arguments, not 1"},
		{`{"$and": true}`, "JQ0003", "/$and", "1 or more arguments, not a boolean"},
		{`{"$add": [1, 2], "$sub": [1, 2]}`, "JQ0003", "", "$add and $sub"},
		{`{"$map": [["a"]]}`, "JQ0003", "/$map/0", "a pair of $map"},
		{`{"$for": {"x": 1}}`, "JQ0003", "", "needs $return"},
		{`{"$for": {"my-x": 1}, "$return": 1}`, "JQ0003", "/$for/my-x", "a variable's name"},
		{`{"$let": {"x": {"$in": 1}}, "$return": 1}`, "JQ0003", "/$let/x", "only a $for"},
		{`{"$for": {"x": {"$in": 1, "$window": "sliding", "$size": 0}}, "$return": 1}`, "JQ0003", "/$for/x/$size", "positive integer"},
		{`{"$for": {"x": 1}, "$orderby": {"$key": 1, "$dir": "up"}, "$return": 1}`, "JQ0003", "/$orderby/$dir", `"asc" or "desc"`},
		{`{"$fold": {"a": 1, "b": 2}, "$return": 1}`, "JQ0003", "/$fold", "exactly one"},
		{`{"$some": {"x": 1}}`, "JQ0003", "", "$satisfies"},
		{`"$5 off"`, "JQ0004", "", `"$$5 off"`},
		{`{"$let": {"x": 1}, "$as": {"y": {}}, "$return": 1}`, "JQ0005", "/$as/y", `"y"`},
		{`{"$query": "0.2", "$expr": 1}`, "JQ0006", "/$query", `"0.1"`},
		{`{"$for": {"x": {"$in": 1, "$at": "x"}}, "$return": 1}`, "JQ0007", "/$for/x/$at", "twice"},
		{`{"$valid": [1, {}]}`, "JQ0008", "/$valid", "JSON Schema"},
		{`{"$call": ["tax", 1]}`, "JQ0010", "/$call/0", "-funcs"},
		{strings.Repeat("[", 1001) + strings.Repeat("]", 1001), "JQ0011", strings.Repeat("/0", 1000), "1000"},
	} {
		query, faults := parse(c.query)
		assert.Nil(t, query)
		if assert.Len(t, faults, 1, c.query) {
			assert.Equal(t, c.code+" "+c.pointer, faults[0].Code+" "+faults[0].Pointer, c.query)
			assert.Contains(t, faults[0].Message, c.says)
		}
	}
}

func TestEveryFaultIsReported(t *testing.T) {
	_, faults := parse(`{"$if": [{"$nope": 1}, "$.[", {"$not": {"$eq": 1}}]}`)
	var codes []string
	for _, fault := range faults {
		codes = append(codes, fault.Code)
	}
	assert.Equal(t, []string{"JQ0002", "JQ0004", "JQ0003"}, codes)
}

func TestMalformedPaths(t *testing.T) {
	for _, path := range []string{
		"$.", "$..", "$ .a", "$.a ", "$.1", "$[]", "$[01]", "$[-0]", "$[1,]", "$[9007199254740992]", "$['a", `$['\q']`, `$['\ud800']`, `$['\"']`,
		"$[?1]", "$[?@.a = 1]", "$[?@.* == 1]", "$[?length(@)]", "$[?count(1) > 0]", "$[?match(@, 'a') == true]", "$[?size(@) > 0]",
		"$[?!@ == 1]", "$[?(@]", "$[?@ == nil]", "$[?" + strings.Repeat("(", 100_000),
	} {
		_, faults := parse(strconv.Quote(path))
		if assert.Len(t, faults, 1, path) {
			assert.Equal(t, expr.BadPath, faults[0].Code)
		}
	}
}

func TestSelectors(t *testing.T) {
	path, ok := mustParse(t, strconv.Quote(`$.é ..[ '\ud83d\ude00\n', -1, 1:7:2, * ]`)).Expr.(*expr.Path)
	require.True(t, ok)
	assert.Equal(t, []expr.Segment{
		{Selectors: []expr.Selector{expr.Name("é")}},
		{Descendant: true, Selectors: []expr.Selector{expr.Name("😀\n"), expr.Index(-1), expr.Slice{Start: 1, End: 7, Step: 2}, expr.Wildcard{}}},
	}, path.Segments)
}

func TestCardinality(t *testing.T) {
	for query, want := range map[string]expr.Card{
		`"$"`: expr.One, `"$.a[0]"`: expr.Optional, `"$.a[*].b"`: expr.Many, `["$..a"]`: expr.One,
		`{"$add": [1, 2]}`: expr.One, `{"$add": [1, "$.a"]}`: expr.Optional, `{"$if": [1, 2]}`: expr.Optional,
		`{"$default": ["$.a", 0]}`: expr.One, `{"$seq": []}`: expr.Optional,
		`{"$let": {"x": 1}, "$where": "$x", "$return": "$x"}`:                          expr.Optional,
		`{"$fold": {"n": 0}, "$for": {"x": "$.*"}, "$return": {"$add": ["$n", 1]}}`:    expr.One,
		`{"$fold": {"n": 0}, "$for": {"x": "$.*"}, "$return": {"$seq": ["$n", "$x"]}}`: expr.Many,
	} {
		assert.Equal(t, want, mustParse(t, query).Expr.About().Card, query)
	}
}

func TestReads(t *testing.T) {
	for query, want := range map[string]bool{
		`"$"`: true, `"$.context"`: true, `"$.context.results.a"`: true, `"$.*.results"`: true, `"$..x"`: true,
		`"$.payload[?@ == $.context.results]"`: true, `{"$let": {"all": "$"}, "$return": "$all.payload"}`: true,
		`1`: false, `"$.payload..results"`: false, `"$.context['data','input']"`: false, `"$[0]"`: false,
	} {
		assert.Equal(t, want, mustParse(t, query).Reads("context", "results"), query)
	}
}

func TestMembers(t *testing.T) {
	members, ok := mustParse(t, `{"$query": "0.1", "$expr": {"id": "$.id", "n": 1}}`).Members()
	require.True(t, ok)
	require.Len(t, members, 2)
	assert.Equal(t, "n", members[1].Name)
	assert.Equal(t, "/$expr/n", members[1].Query.Source.Pointer)

	for _, query := range []string{`"$.a"`, `{"ids": "$.*"}`} {
		_, ok := mustParse(t, query).Members()
		assert.False(t, ok, query)
	}
}
