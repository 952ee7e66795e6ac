package gen_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/gen/internal/testmodule"
)

func TestStartersPassAtOnce(t *testing.T) {
	m := testmodule.New(t, map[string]string{"shop/doc.go": "package market\n"})
	for _, starter := range [][2]string{{"order", "workflow"}, {"pay-roll", "asl"}, {"shop/cart", "statechart"}} {
		files, err := gen.Starter(m.File(starter[0]), starter[1])
		require.NoError(t, err)
		for _, file := range files {
			require.NoError(t, os.WriteFile(file.Path, file.Content, 0o600))
		}
	}
	assert.True(t, strings.HasPrefix(m.Read(t, "shop/cart.go"), "package market\n"))
	assert.Empty(t, m.MustGo(t, "generate", "./..."))
	assert.NotContains(t, m.MustGo(t, "test", "./..."), "no test")

	m.Write(t, "shop/main_test.go", `package market

import (
	"testing"

	"github.com/jarengen/jarengen/gen/cover"
)

func TestMain(m *testing.M) { cover.Main(m, cover.New("cart.json", "/transitions/0")) }
`)
	output, err := m.Go("test", "./shop")
	require.Error(t, err)
	assert.Contains(t, output, `cart.json:13:5: "open" -> "expired" after 86400000 ms (/transitions/1)`)
	m.MustGo(t, "test", "./shop", "-run", "Cart/little") // a part of the tests need not cover all
}
