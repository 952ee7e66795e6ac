package bench

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/jarengen/jarengen/gen"
)

var checkoutDir = filepath.Join("..", "examples", "checkout")

var generateGroup = []entry{
	{"checkout", "limit", loadCheckout},
	{"checkout", "jarengen-typed", generateCheckout},
}

func BenchmarkGenerate(b *testing.B) { measure(b, generateGroup) }

func TestGenerate(t *testing.T) { check(t, generateGroup) }

// loadCheckout is the least that a generator does to see a package's types.
func loadCheckout(tb testing.TB) timed {
	load := func() ([]*packages.Package, error) {
		return packages.Load(&packages.Config{Dir: checkoutDir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax}, ".")
	}
	loaded, err := load()
	require.NoError(tb, err)
	require.Empty(tb, loaded[0].Errors)
	require.NotNil(tb, loaded[0].Types.Scope().Lookup("Order"))
	return repeat(func() error {
		_, err := load()
		return err
	})
}

func generateCheckout(tb testing.TB) timed {
	checkout := gen.Document{
		Path:  filepath.Join(checkoutDir, "checkout.json"),
		Input: "Order", Tasks: "Services", Events: map[string]string{"approve": "Approval"},
	}
	result, err := gen.Generate(tb.Context(), checkout)
	require.NoError(tb, err)
	require.Empty(tb, result.Diagnostics)
	committed, err := os.ReadFile(checkout.OutputPath())
	require.NoError(tb, err)
	require.Equal(tb, string(committed), string(result.Files[0].Content))
	return repeat(func() error {
		_, err := gen.Generate(tb.Context(), checkout)
		return err
	})
}
