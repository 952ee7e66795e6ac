package aslexpr_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/aslexpr"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

var input = aslexpr.Root("", model.RootInput)

func TestAnyTextGivesOneItemOrOneFault(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	starts := []string{"$", "$.a[", "$[?(", "$[?(@.a ", "States.Array(", "States.Format('"}
	pieces := strings.Split(`$ $$ . .. [ ] ( ) )] ' " \ , : * ? @ ! == =~ / && in empty a é 1 - ${K} ${ {} States.UUID()`, " ")
	accepted := 0
	for range 30_000 {
		text := starts[random.IntN(len(starts))]
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		var report doc.Report
		node := doc.Node{Value: value.Object(value.Member{Name: "v.$", Value: value.String(text)})}
		members, single := expr.New(node, (&aslexpr.Lowerer{Report: &report}).Template(node, input)).Members()
		require.True(t, single, text)
		require.Len(t, members, 1, text)
		require.LessOrEqual(t, len(report.Diagnostics), 1, text)
		if !report.Failed() {
			accepted++
		}
	}
	assert.Greater(t, accepted, 500)
}

func TestNestingIsLimited(t *testing.T) {
	for _, text := range []string{
		"$" + strings.Repeat(".a", 100_000), "$[?" + strings.Repeat("(", 100_000), "$[?(" + strings.Repeat("!", 100_000),
		"$" + strings.Repeat("[?(@", 100_000), "$[?(@ in " + strings.Repeat("[", 100_000),
	} {
		var report doc.Report
		(&aslexpr.Lowerer{Report: &report}).Path(doc.Node{Value: value.String(text)}, input)
		require.Len(t, report.Diagnostics, 1)
		assert.Contains(t, report.Diagnostics[0].Message, "more than 1000")
	}
}

func TestVariableNames(t *testing.T) {
	for name, want := range map[string]bool{
		"total": true, "größe_2": true, "数": true, strings.Repeat("é", 80): true,
		"": false, "states": false, "2nd": false, "_a": false, "a-b": false, "a.b": false, strings.Repeat("a", 81): false,
	} {
		assert.Equal(t, want, aslexpr.IsVariableName(name), name)
	}
}

func TestTypeAfterResultPath(t *testing.T) {
	node := doc.Node{Value: value.String("$.a.b")}
	call, ok := (&aslexpr.Lowerer{Report: new(doc.Report)}).Put(node, input, input).(*expr.Call)
	require.True(t, ok)
	for before, after := range map[string]string{
		`{"n": 1}`:                  `{"n": 1, "a": {"b": true}}`,
		`{"a": {"b": "", "c": []}}`: `{"a": {"b": true, "c": []}}`,
	} {
		got := call.Op.Infer(call, []*shape.Type{shape.Of(value.MustParse(before)), shape.BoolType})
		assert.Equal(t, shape.Of(value.MustParse(after)), got, before)
	}
}
