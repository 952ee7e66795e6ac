package jslt_test

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jslt"
	"github.com/jarengen/jarengen/runtime/value"
	golden "github.com/jarengen/jarengen/testdata/golden/stylesheet"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("../../../" + path)
	require.NoError(t, err)
	return string(text)
}

func TestTheManualsExampleRunsOnTypedInput(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(read(t, "docs/stylesheets.md"), 3)
	require.Len(t, blocks, 3)
	document, err := value.Parse(read(t, "testdata/golden/stylesheet/card.json"))
	require.NoError(t, err)
	assert.JSONEq(t, blocks[0][1], document.Member("nodes").Member("layout").Member("stylesheet").String())

	var menu golden.Menu
	require.NoError(t, json.Unmarshal([]byte(blocks[1][1]), &menu))
	card, err := golden.NewCard().Run(t.Context(), menu)
	require.NoError(t, err)
	assert.JSONEq(t, blocks[2][1], card.String())
}

func nested(depth int) value.Value {
	v := value.Int(0)
	for range depth {
		v = value.Array(v)
	}
	return v
}

func share(run *jslt.Run, node *jslt.Node) (jslt.Items, error) {
	return run.Share("/sheet", share, node)
}

func fresh(run *jslt.Run, node *jslt.Node) (jslt.Items, error) {
	return run.Fresh("/sheet", fresh, node)
}

func TestBuiltInRulesAndDepth(t *testing.T) {
	for _, c := range []struct {
		name    string
		mode    jslt.Template
		deepest int
	}{{"share", share, jslt.MaxDepth + value.MaxDepth + 1}, {"fresh", fresh, jslt.MaxDepth}} {
		t.Run(c.name, func(t *testing.T) {
			input := nested(c.deepest)
			result, err := jslt.Transform(t.Context(), input, c.mode, nil)
			require.NoError(t, err)
			assert.True(t, value.Identical(input, result), "what does not change is not copied")

			_, err = jslt.Transform(t.Context(), value.Array(input), c.mode, nil)
			require.ErrorIs(t, err, jslt.TooDeep)
			assert.Less(t, len(err.Error()), 400)
		})
	}
}

func TestAFailedRuleIsNamedOnceWithItsPlace(t *testing.T) {
	var mode jslt.Template
	body := func(run *jslt.Run, node *jslt.Node) (jslt.Items, error) {
		if child := node.Index(-1); child != nil {
			return run.Apply(mode, child)
		}
		return jslt.Items{}, query.Raise(query.WrongType, "/0/body/$neg", "no number")
	}
	mode = func(run *jslt.Run, node *jslt.Node) (jslt.Items, error) { return run.Fire("/0", body, node) }

	_, err := jslt.Transform(t.Context(), nested(2), mode, nil)
	require.ErrorIs(t, err, jslt.RuleFailed)
	require.ErrorIs(t, err, query.WrongType)
	assert.EqualError(t, err, "JT2004: the rule /0 failed on $[0][0]: JQ2001: no number at /0/body/$neg")
}

func TestAnExponentialRunIsCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var mode jslt.Template
	twice := func(run *jslt.Run, node *jslt.Node) (items jslt.Items, err error) {
		child := node.Child(0)
		if child == nil {
			cancel()
			return items, nil
		}
		if _, err := run.Apply(mode, child); err != nil {
			return items, err
		}
		return run.Apply(mode, child)
	}
	mode = func(run *jslt.Run, node *jslt.Node) (jslt.Items, error) { return run.Fire("/0", twice, node) }

	_, err := jslt.Transform(ctx, nested(100), mode, nil)
	require.ErrorIs(t, err, fault.Canceled)
	assert.NotErrorIs(t, err, jslt.RuleFailed)
}

func TestEachNodeIsMatchedOnceAndAfterItsParent(t *testing.T) {
	const depth = 200 // more marks than one word holds
	var matched uint
	matcher := func(_ *jslt.Run, node *jslt.Node) error {
		assert.True(t, node.Parent.Has(matched))
		assert.False(t, node.Parent.Has(matched+1))
		matched++
		node.Mark(matched)
		return nil
	}
	_, err := jslt.Transform(t.Context(), nested(depth), func(run *jslt.Run, node *jslt.Node) (jslt.Items, error) {
		return run.Apply(share, node.Index(0).Index(0).Index(0))
	}, matcher)
	require.NoError(t, err)
	assert.EqualValues(t, depth, matched)
}

func TestOnlyWhatIsStillHeldCounts(t *testing.T) {
	const size = jslt.MaxHeld / 5
	hold := func(places ...int) error {
		_, err := jslt.Transform(t.Context(), value.Null(), func(run *jslt.Run, node *jslt.Node) (jslt.Items, error) {
			for _, place := range places {
				require.NoError(t, run.Budget(place).Take(size))
			}
			return run.Apply(share, node)
		}, nil)
		return err
	}
	require.NoError(t, hold(0, 0, 0, 1, 1, 1))
	require.ErrorIs(t, hold(0, 1, 2, 3, 4, 5), query.TooLarge)
}
