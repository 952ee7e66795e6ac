package release_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedCodeCrossCompiles(t *testing.T) {
	generated, err := filepath.Glob(inCheckout(t).path("testdata/golden/*/*.gen.go"))
	require.NoError(t, err)
	require.NotEmpty(t, generated)
	build := []string{"build", "./runtime/engine", "./runtime/query/..."}
	for _, file := range generated {
		build = append(build, filepath.Dir(file))
	}
	for _, platform := range []string{"windows/amd64", "darwin/arm64", "linux/arm", "js/wasm"} {
		t.Run(platform, func(t *testing.T) {
			system, architecture, _ := strings.Cut(platform, "/")
			cross := inCheckout(t).with("GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0")
			cross.run("go", build...)
			cross.run("go", "build", "-o", t.TempDir(), "./examples/player")
		})
	}
}

func TestOn32Bits(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("this machine may not run 386 programs")
	}
	inCheckout(t).with("GOARCH=386", "CGO_ENABLED=0").run("go", "test", "-short", "-vet=off",
		"./runtime/value", "./runtime/convert", "./runtime/query", "./runtime/dag", "./runtime/workflow", "./examples/player")
}

func TestAStatechartAddsLittleToAProgram(t *testing.T) {
	size := func(program string) int64 {
		binary := filepath.Join(t.TempDir(), "program")
		inCheckout(t).run("go", "build", "-o", binary, program)
		info, err := os.Stat(binary)
		require.NoError(t, err)
		return info.Size()
	}
	added := size("./examples/player") - size("./.ci/release/testdata/plain")
	t.Logf("the statechart adds %d bytes", added)
	assert.Less(t, added, int64(500_000))
}

func TestTheGeneratorLinksNoSQL(t *testing.T) {
	linked := inCheckout(t).run("go", "list", "-deps", tool)
	require.Contains(t, linked, root+"/gen\n")
	assert.NotRegexp(t, "database/sql|sqlite|pgx|runtime/store", linked)
}
