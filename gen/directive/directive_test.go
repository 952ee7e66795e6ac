package directive

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/gopkg"
)

func scanLines(lines string) ([]Directive, error) {
	return scanFile(gopkg.Parse("shop/flows.go", []byte("package shop\n"+lines+"\n")))
}

func TestSpellings(t *testing.T) {
	t.Setenv("FLOW", "my flow")
	plain := []string{"a.json"}
	for line, want := range map[string][]string{
		"jarengen a.json\r":                       plain,
		"\t/opt/bin/jarengen.exe\ta.json":         plain,
		"go tool jarengen a.json":                 plain,
		"go tool -modfile t.mod jarengen a.json":  plain,
		"go run -mod=mod ../cmd/jarengen/ a.json": plain,
		"env A=b go tool jarengen a.json":         plain,

		"go run github.com/jarengen/jarengen/cmd/jarengen@v1.2.3 a.json": plain,
		"-command j go tool jarengen -id=x\n//go:generate j a.json":      {"-id=x", "a.json"},

		`jarengen "-event=a \"b\"=T" $FLOW.json`:        {`-event=a "b"=T`, "my flow.json"},
		"jarengen $GOPACKAGE ${GOFILE} $GOLINE $DOLLAR": {"shop", "flows.go", "2", "$"},

		"echo jarengen a.json":      nil,
		"go run ./other jarengen":   nil,
		"go run -tags jarengen":     nil,
		"go build ./cmd/jarengen x": nil,
		"":                          nil,
	} {
		found, err := scanLines("//go:generate " + line)
		require.NoError(t, err, line)
		if want == nil {
			assert.Empty(t, found, line)
		} else if assert.Len(t, found, 1, line) {
			assert.Equal(t, want, found[0].Args, line)
		}
	}
}

func TestWhatGoGenerateIgnores(t *testing.T) {
	found, err := scanLines("// go:generate jarengen a.json\n\t//go:generate jarengen a.json\n//go:generatejarengen a.json")
	require.NoError(t, err)
	assert.Empty(t, found)
}

func TestBadQuoting(t *testing.T) {
	for _, line := range []string{`jarengen "a.json`, `jarengen "a".json`} {
		_, err := scanLines("//go:generate " + line)
		assert.ErrorContains(t, err, "flows.go:2: the directive has a bad quoted string")
	}
}
