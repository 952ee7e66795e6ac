package shape_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

func constant(text string) *shape.Type { return shape.Of(value.MustParse(text)) }

func TestJoin(t *testing.T) {
	object := constant(`{"a": [1]}`)
	either := shape.Join(object, shape.NullType)
	assert.Same(t, object, shape.Join(shape.NeverType, object, constant(`{"a": [2, 3]}`)))
	assert.Same(t, either, shape.Join(shape.NullType, either, object))
	assert.Same(t, shape.AnyType, shape.Join(either, shape.AnyType))
	assert.Same(t, object, either.NonNull())

	member, optional := either.Member("a")
	assert.Same(t, shape.NumberType, member.Item())
	assert.True(t, optional)
}

func TestGrowingTypesBecomeAny(t *testing.T) {
	wrap := func(t *shape.Type) *shape.Type {
		return shape.ObjectOf(shape.Member{Name: "a", Type: t}, shape.Member{Name: "b", Type: t})
	}
	joined, nested := shape.NumberType, shape.NumberType
	for range 100 {
		joined, nested = shape.Join(joined, wrap(joined)), wrap(nested)
	}
	assert.Same(t, shape.AnyType, joined)
	assert.Same(t, shape.AnyType, shape.Widen(nested))
}

func TestFit(t *testing.T) {
	pkg, err := bind.Load(context.Background(), "testdata/fit", nil)
	require.NoError(t, err)
	goType := func(expression string) *shape.Go {
		var report doc.Report
		bindings := pkg.Bind(&model.Document{DAG: &model.DAG{}}, bind.Flags{Input: expression}, &report)
		require.Empty(t, report.Diagnostics)
		return bindings.Input
	}
	const fits, may = "fits", "may fit"
	for _, c := range []struct {
		got        *shape.Type
		into, want string
	}{
		{goType("Tree").JSON, "Tree", fits},
		{goType("Tree").JSON, "*Outline", fits},
		{goType("Outline").JSON, "Tree", ".size is missing"},
		{goType("*Tree").JSON, "Tree", may},
		{goType("*Tree").JSON, "*Numbered", ".name is string, not int"},
		{goType("[]string").JSON, "[]int", "[*] is string, not int"},
		{goType("map[string]int").JSON, "Numbered", may},
		{goType("map[string]bool").JSON, "Numbered", ".name is bool, not int"},
		{goType("any").JSON, "Tree", may},
		{constant(`{"name": "x", "unknown": 1}`), "Outline", fits},
		{constant(`{"name": "x", "children": [{"children": null}]}`), "Outline", ".children[*].name is missing"},
		{constant(`{"name": null}`), "Outline", ".name is null, not string"},
		{constant(`{"id": "1"}`), "Quoted", may},
		{constant(`{"id": 1}`), "Quoted", ".id is a number, not string"},
		{constant(`{"a": true}`), "map[string]string", ".a is a boolean, not string"},
		{constant(`[]`), "[]Tree", fits},
		{constant(`[1, "a"]`), "[]string", may},
		{constant(`null`), "[]byte", fits},
		{constant(`1`), "uint8", may},
		{constant(`"low"`), "Level", may},
		{constant(`1`), "any", fits},
		{shape.Join(shape.BoolType, shape.NullType), "string", " is a boolean, not string"},
		{shape.Join(shape.BoolType, shape.NullType), "*string", may},
	} {
		fit, why := c.got.Fit(goType(c.into))
		got := map[shape.Fit]string{shape.Fits: fits, shape.MayFit: may}[fit]
		if why != nil && why.Missing != "" {
			got = fmt.Sprintf("%s.%s is missing", why.Path, why.Missing)
		} else if why != nil {
			got = fmt.Sprintf("%s is %s, not %s", why.Path, why.Got.Describe(), why.Want)
		}
		assert.Equal(t, c.want, got, "%s into %s", c.got.Describe(), c.into)
	}
}
