package goexpr_test

import (
	_ "embed"
	"fmt"
	"go/scanner"
	"go/token"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/testmodule"
)

var (
	//go:embed testdata/shop.go
	shopSource string
	//go:embed testdata/behaviour.txt
	behaviour string
)

// shop is the module of testdata/shop.go.
type shop struct {
	testmodule.Module
	pkg    *bind.Package
	goType *shape.Go
}

func loadShop(t *testing.T) shop {
	module := testmodule.New(t, map[string]string{"shop.go": shopSource})
	pkg, err := bind.Load(t.Context(), module.File("."), nil)
	require.NoError(t, err)
	return shop{module, pkg, describe(t, pkg, "Shop")}
}

func (s shop) parse(t *testing.T, text string) *expr.Query {
	query := parse(t, text)
	var report doc.Report
	s.pkg.Bind(&model.Document{DAG: &model.DAG{}, Calls: expr.Find[*expr.HostCall](query.Expr)}, bind.Flags{Funcs: "Funcs"}, &report)
	require.Empty(t, report.Diagnostics)
	return query
}

// play checks each query's outcome, under the context that a function of shop.go makes.
func (s shop) play(t *testing.T, context string, queries, outcomes []string) {
	s.Write(t, "shop.gen.go", generate(t, "Test", false, func(p program) {
		for _, text := range queries {
			query := s.parse(t, text)
			p.Func().Id("init").Params().Block(jen.Id("show").Call(
				jen.Id(context).Call(), p.function(nil, s.goType), p.function(query, s.goType), p.function(query, nil),
			)).Line()
		}
	}))
	s.MustGo(t, "vet", ".")
	lines := strings.Split(s.MustGo(t, "run", "."), "\n")
	require.Len(t, lines, 2*len(queries)+1)
	for i, query := range queries {
		assert.Equal(t, outcomes[i], lines[2*i], "typed: %s", query)
		assert.Equal(t, outcomes[i], lines[2*i+1], "dynamic: %s", query)
	}
}

func TestBehaviour(t *testing.T) {
	t.Parallel()
	var queries, outcomes []string
	for line := range strings.Lines(behaviour) {
		switch text := strings.TrimSpace(line); {
		case line[0] == '\t':
			outcomes = append(outcomes, text)
		case text != "" && text[0] != '#':
			queries = append(queries, text)
		}
	}
	loadShop(t).play(t, "background", queries, outcomes)
}

func TestLongQueriesNoticeCancellation(t *testing.T) {
	t.Parallel()
	loadShop(t).play(t, "canceled", []string{
		`{"$every": {"i": {"$range": [1, 1e15]}}, "$satisfies": "$i"}`,
		`{"$every": {"a": "$..*", "b": "$..*", "c": "$..*"}, "$satisfies": {"$exists": "$c"}}`,
		`{"$for": {"n": "$.ledger[*]"}, "$where": {"$contains": ["$.scroll", "y"]}, "$return": 1}`,
		`{"$for": {"n": "$.ledger[*]"}, "$where": {"$ne": ["$.ledger", "$.orders"]}, "$return": 1}`,
	}, []string{"JF2007 at /$every/i", "JF2007 at /$every/c", "JF2007 at /$for/n", "JF2007 at /$for/n"})
}

// compile returns the fragment that build makes, as text.
func compile(t *testing.T, build func(*goexpr.Compiler) goexpr.Fragment) (fragment goexpr.Fragment, source string) {
	source = generate(t, "Test", false, func(p program) {
		fragment = build(p.compiler)
		p.Func().Id("query").Params().Block(append(fragment.Stmts, jen.Return(fragment.Code))...).Line()
	})
	_, source, _ = strings.Cut(source, "func query() {\n")
	source, _, _ = strings.Cut(source, "\n}\n")
	return fragment, strings.TrimSpace(source)
}

func TestSimpleGuardsAreOneExpression(t *testing.T) {
	t.Parallel()
	s := loadShop(t)
	for query, want := range map[string]struct{ typed, dynamic string }{
		`{"$lt": [10, "$.limit"]}`: {
			`in.Limit > 10`, `query.Number(in.Member("limit")) > 10`,
		},
		`{"$eq": ["$.orders[0].customer", "al"]}`: {
			`len(in.Orders) > 0 && in.Orders[0].Customer == "al"`,
			`query.IsText(in.Member("orders").Index(0).Member("customer"), "al")`,
		},
		`{"$or": [{"$exists": "$.orders[*]"}, {"$not": "$.limit"}]}`: {
			`len(in.Orders) > 0 || in.Limit == 0`, `in.Member("orders").Len() > 0 || !query.Truth(in.Member("limit"))`,
		},
		`{"$ge": [{"$default": ["$.limit", 5]}, {"$count": "$.orders[*]"}]}`: {
			`in.Limit >= len(in.Orders)`,
			`query.GreaterOrEqual(query.Or(in.Member("limit"), value.Float(5)), value.Int(int64(in.Member("orders").Len())))`,
		},
	} {
		for goType, code := range map[*shape.Go]string{s.goType: want.typed, nil: want.dynamic} {
			fragment, source := compile(t, func(c *goexpr.Compiler) goexpr.Fragment { return c.Test(parse(t, query), input(goType), env) })
			assert.Equal(t, "return "+code, source)
			assert.False(t, fragment.CanFail, query)
		}
	}
}

func TestNaturalKeepsGoTypes(t *testing.T) {
	t.Parallel()
	s := loadShop(t)
	for query, want := range map[string]string{
		`"$.orders"`: "[]example.com/app.Order", `"$.limit"`: "int", `{"$mul": ["$.limit", 2]}`: "float64", `3`: "float64",
		`{"$if": ["$.limit", "a", "b"]}`: "string", `{"$exists": "$.stock.pen"}`: "bool", `"$.orders[0]"`: "<nil>", `[1]`: "<nil>",
	} {
		fragment, _ := compile(t, func(c *goexpr.Compiler) goexpr.Fragment { return c.Natural(parse(t, query), input(s.goType), env) })
		assert.Equal(t, want, fmt.Sprint(fragment.Type), query)
	}
}

func TestOnlyWhatIsReadIsBound(t *testing.T) {
	t.Parallel()
	unread := goexpr.Binding{Code: func() jen.Code {
		assert.Fail(t, "the code of a member that nothing needs was asked for")
		return jen.Null()
	}}
	root := goexpr.Object(goexpr.Member{Name: "a", Binding: input(nil)}, goexpr.Member{Name: "b", Binding: unread})
	query := parse(t, `{"$let": {"unused": "$.b.x"}, "$return": ["$.a.x", "$.c"]}`)
	_, source := compile(t, func(c *goexpr.Compiler) goexpr.Fragment { return c.Value(query, root, env) })
	assert.Equal(t, `return value.Array(in.Member("x"), value.Value{})`, source)
}

func TestJoinsHash(t *testing.T) {
	t.Parallel()
	for query, hashes := range map[string]bool{
		`{"$for": {"a": "$.a[*]", "b": "$.b[*]"}, "$where": {"$eq": ["$a.k", "$b.k"]}, "$return": 1}`:                   true,
		`{"$for": {"a": "$.a[*]"}, "$return": {"$some": {"b": "$.b"}, "$satisfies": {"$eq": ["$b.k", "$a.k"]}}}`:        true,
		`{"$for": {"a": "$.a[*]", "b": "$a.b[*]"}, "$where": {"$eq": ["$a.k", "$b.k"]}, "$return": 1}`:                  false,
		`{"$for": {"a": "$.a", "b": "$.b"}, "$where": {"$and": [{"$neg": "$b"}, {"$eq": ["$a", "$b"]}]}, "$return": 1}`: false,
	} {
		_, source := compile(t, func(c *goexpr.Compiler) goexpr.Fragment { return c.Value(parse(t, query), input(nil), env) })
		assert.Equal(t, hashes, strings.Contains(source, "query.Index["), query)
	}
}

// countTokens measures code without the length of its pointers, which grow with the depth of their place.
func countTokens(source string) (n int) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	for ; ; n++ {
		if _, next, _ := s.Scan(); next == token.EOF {
			return n
		}
	}
}

func TestOutputIsLinearInTheQuery(t *testing.T) {
	t.Parallel()
	for _, wrap := range []string{
		`{"$for": {"x": {"$seq": ["$.a[*]", "$.b"]}}, "$return": %s}`,
		`{"$for": {"x": {"$if": ["$.c", "$.a[0,1]", "$..b"]}}, "$return": %s}`,
		`{"$default": [{"$add": [%s, "$.a"]}, 1]}`,
		`{"$let": {"x": %s}, "$return": ["$x", "$x"]}`,
		`{"$let": {"x": %s}, "$return": {"$concat": ["$x", "$x"]}}`,
	} {
		size := func(depth int) int {
			query := `"a"`
			for range depth {
				query = fmt.Sprintf(wrap, query)
			}
			source := generate(t, "Test", false, func(p program) {
				p.Var().Id("_").Op("=").Add(p.function(parse(t, query), nil)).Line()
			})
			return countTokens(source)
		}
		small, medium, large := size(20), size(40), size(60)
		assert.Equal(t, medium-small, large-medium, "each level adds as much as the last: %s", wrap)
	}
}
