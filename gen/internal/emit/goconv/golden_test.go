package goconv_test

import (
	"flag"
	"os"
	"testing"

	"github.com/dave/jennifer/jen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/emit/goconv"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

var update = flag.Bool("update", false, "rewrite the generated files of internal/shop")

func TestShopIsUpToDate(t *testing.T) {
	const conversions, checks = "internal/shop/shop.gen.go", "internal/shop/stored.gen.go"
	shop := load(t, "internal/shop", conversions, checks)
	item := shop.describe("Item").JSON
	stored := shape.ObjectOf(
		shape.Member{Name: "lines", Type: shape.ArrayOf(item), Optional: true},
		shape.Member{Name: "count", Type: shop.describe("uint8").JSON},
		shape.Member{Name: "note", Type: shape.StringType},
		shape.Member{Name: "last", Type: shape.Join(shape.ObjectOf(shape.Member{Name: "error", Type: shape.AnyType}), item)},
	)
	for path, source := range map[string]string{
		conversions: shop.conversions("Shop", false, "Order", "Account"),
		checks: shop.file("Stored", func(f *gofile.File) {
			conv := goconv.New(f, true)
			assert.Nil(t, conv.Conforms(shape.ArrayOf(shop.describe("any").JSON)))
			f.Var().Id("Conforms").Op("=").Add(conv.Conforms(stored)).Line()
			f.Var().Id("ItemConforms").Op("=").Add(conv.Conforms(item), jen.Line())
		}),
	} {
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(source), 0o600))
		}
		golden, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(golden), source, "run go test -update")
	}
}
