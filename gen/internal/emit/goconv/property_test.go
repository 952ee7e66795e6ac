package goconv_test

import (
	_ "embed"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/gen/internal/testmodule"
	"github.com/jarengen/jarengen/gen/internal/typegen"
)

var seed = flag.Uint64("seed", 1, "the seed of the random types and values")

//go:embed testdata/agree.go
var agree string

func TestConversionsAgreeWithEncodingJSON(t *testing.T) {
	t.Parallel()
	const typeCount, valueCount = 60, 8
	sample := typegen.Generate(*seed, typeCount, valueCount)
	var calls strings.Builder
	for _, name := range sample.Types {
		fmt.Fprintf(&calls, "agree(typed.%sValues, oracle.%[1]sValues, typed.PlainEncode%[1]s, typed.PlainDecode%[1]s, typed.SortedEncode%[1]s)\n", name)
	}
	module := testmodule.New(t, map[string]string{
		"typed/types.go":  sample.Source("typed"),
		"oracle/types.go": sample.Oracle("oracle"),
		"agree.go":        agree,
		"main.go": fmt.Sprintf("package main\nimport (%q; %q)\nfunc main() {\n%ssummarize()\n}",
			testmodule.Path+"/typed", testmodule.Path+"/oracle", &calls),
	})
	typed := load(t, module.File("typed"))
	module.Write(t, "typed/plain.gen.go", typed.conversions("Plain", false, sample.Types...))
	module.Write(t, "typed/sorted.gen.go", typed.conversions("Sorted", true, sample.Types...))

	assert.Equal(t, fmt.Sprintf("%d values\n", typeCount*valueCount), module.MustGo(t, "run", "."))
}
