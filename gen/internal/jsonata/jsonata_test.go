package jsonata_test

import (
	_ "embed"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/emit/goconv"
	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/jsonata"
	"github.com/jarengen/jarengen/gen/internal/testmodule"
)

var (
	//go:embed testdata/player.go
	player   string
	examples = flag.String("examples", "testdata/examples.txt", "an input, and then lines of an expression, ⇒ and its outcome")
)

// play compiles the expressions into one program, and returns their outcomes.
func play(t *testing.T, sources []string, input, mode string) []string {
	env := goexpr.Env{Context: jen.Id("ctx"), Fail: func(err jen.Code) jen.Code { return jen.Return(gofile.ValueType().Values(), err) }}
	program, err := gofile.Build(gofile.Options{Name: "Test", Source: "a test", Package: "main", PackagePath: testmodule.Path}, func(f *gofile.File) {
		compiler := goexpr.New(f, goconv.New(f, false))
		for _, source := range sources {
			e, problem := jsonata.Lower(source, jsonata.Options{Pointer: "/e", Input: &expr.Root{}})
			if problem != nil {
				e = &expr.Raise{Code: "refused"}
			}
			compiler.NewScope()
			code := compiler.Value(expr.New(doc.Node{}, e), goexpr.Binding{Code: func() jen.Code { return jen.Id("in") }}, env)
			function := jen.Func().Params(jen.Id("ctx").Add(gofile.ContextType()), jen.Id("in").Add(gofile.ValueType())).
				Params(gofile.ValueType(), jen.Error()).Block(append(code.Stmts, jen.Return(code.Code, jen.Nil()))...)
			f.Func().Id("init").Params().Block(jen.Id("expressions").Op("=").Append(jen.Id("expressions"), function)).Line()
		}
	})
	require.NoError(t, err)
	module := testmodule.New(t, map[string]string{"main.go": player, "expressions.gen.go": string(program)})
	module.MustGo(t, "vet", ".")
	outcomes := strings.Split(module.MustGo(t, "run", "-gcflags=-N -l", ".", input, mode), "\n")
	require.Len(t, outcomes, len(sources)+1)
	return outcomes[:len(sources)]
}

func TestExamples(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(*examples)
	require.NoError(t, err)
	input, rest, _ := strings.Cut(string(text), "\n")
	var sources, wanted []string
	for line := range strings.Lines(rest) {
		if source, want, ok := strings.Cut(strings.TrimSpace(line), " ⇒ "); ok {
			sources, wanted = append(sources, source), append(wanted, want)
		}
	}
	require.NotEmpty(t, sources)
	for i, got := range play(t, sources, input, "running") {
		if got != wanted[i] {
			t.Errorf("%s ⇒ %.200s, not %.200s", sources[i], got, wanted[i])
		}
	}
}

func TestLongWorkNoticesCancellation(t *testing.T) {
	t.Parallel()
	sources := []string{
		`($f := function($n) { $n = 0 ? 1 : $f($n - 1) + $f($n - 1) }; $f(99))`, `($f := function() { $f() }; $f())`,
		`$.($ + 1)`, `$[$ > 1]`, `$^($)`, `${"k": $}`, `$#$i.$i`,
	}
	for i, got := range play(t, sources, "[1, 2]", "canceled") {
		assert.Equal(t, "JF2007", got, sources[i])
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for kind, sources := range map[jsonata.ProblemKind][]string{ // ‸ is where the problem is
		jsonata.Syntax: {
			`‸`, `1 +‸`, `1 ‸2`, `(1; 2‸]`, `‸"open`, "‸`open", `1 ‸/* open`, `"a‸\x"`, `‸1e999`, `‸/a`, `$a.‸1`, `‸1 := 2`,
			`$a.b[0]‸@$x`, `$a@‸b`, `$a{"k": 1}‸{"k": 2}`, `$a{"k": 1}‸[0]`, `function(‸a) {1}`, `function($a)‸<n<n>> {1}`, `$a.‸%`,
			`[‸/a/]`, `$a[]‸/2`, `$a^(b)‸/2`, `function() {1}‸/2`,
		},
		jsonata.Unsupported: {
			`1 + ‸$eval("1")`, `"‸\ud800"`, `‸$ := 1`, `‸[1, 2]#$i.$i`, `$a#$i‸^($)[$i > 0]`, strings.Repeat("(", 500) + "‸(1",
			`$a#$i^(b)‸^(c)`, `‸[1][0].$#$i`, `function($x) {‸($sort($x))[0]}`, `function($x) {‸$sort($x){"k": $}}`,
		},
		jsonata.NoInput: {`‸a`, `1 + ‸$`, `$a[‸$$.b]`, `{"k": ‸a.b}`, `‸*`, `function() { ‸a }`, `‸a#$i`, `‸sum([1])`},
	} {
		for _, marked := range sources {
			_, problem := jsonata.Lower(strings.Replace(marked, "‸", "", 1), jsonata.Options{})
			if assert.NotNil(t, problem, marked) {
				assert.Equal(t, kind, problem.Kind, marked)
				assert.Equal(t, strings.Index(marked, "‸"), problem.Offset, "%s: %s", marked, problem.Message)
			}
		}
	}
}
