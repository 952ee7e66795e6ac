package bind_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/testmodule"
)

var (
	dag   = &model.Document{DAG: &model.DAG{}}
	chart = &model.Document{Chart: &model.Chart{}}
)

func load(t *testing.T, files map[string]string, flags ...bind.Flags) *bind.Package {
	module := testmodule.New(t, files)
	pkg, err := bind.Load(t.Context(), module.File("."), []string{module.File("order.gen.go")}, flags...)
	require.NoError(t, err)
	return pkg
}

// input returns the type that -input binds, or else its faults.
func input(pkg *bind.Package, expression string) (*shape.Go, string) {
	var report doc.Report
	bindings := pkg.Bind(dag, bind.Flags{Input: expression}, &report)
	var faults []string
	for _, d := range report.Diagnostics {
		faults = append(faults, d.Code+" "+strings.TrimPrefix(d.Message, "-input="+expression+": "))
	}
	return bindings.Input, strings.Join(faults, "\n")
}

func TestTypeExpressions(t *testing.T) {
	t.Parallel()
	const bank = "example.com/app/bank.v2"
	accepted := map[string]string{
		"Order": "Order", "*Order": "*Order", "[]Item": "[]Item", "Page[Item]": "Page[Item]", "int": "int",
		"map[string][2]*Page[cash.Price]": "map[string][2]*Page[money.Price]",
		"Alias":                           "Order",
		"cash.Public":                     "money.Public",
		"example.com/app.Order":           "Order",
		"[]" + bank + ".Account":          "[]bank.Account",
		"time.Duration":                   "time.Duration",
		`struct{A Item "json:\"a.b\""}`:   `struct{A Item "json:\"a.b\""}`,
	}
	refused := map[string]string{
		"Ordr":                     `JG1001 package app has no type Ordr; did you mean "Order"?`,
		"[]Itme":                   `JG1001 package app has no type Itme; did you mean "Item"?`,
		"cash.Prise":               `JG1001 package example.com/app/money has no exported type Prise; did you mean "Price"?`,
		"cash.secret":              `JG1001 package example.com/app/money has no exported type secret`,
		"cas.Price":                `JG1001 "cas" is neither the name of an import of package app nor an import path that its module provides; did you mean "cash"?`,
		"example.com/app/none.T":   `JG1001 "example.com/app/none" is neither the name of an import of package app nor an import path that its module provides`,
		"example.com/app/user.T":   "JG1004 generated code cannot import example.com/app/user, which imports package app",
		"Page":                     "JG1001 the type is generic and needs its type arguments",
		"Order[":                   "JG1001 this is not a Go type",
		"limit":                    "JG1001 this is not a Go type",
		"func()":                   "JG1003 func() is a type that JSON cannot carry",
		"Loop":                     "JG1003 Loop is a type that JSON cannot carry",
		"Page[complex64]":          "JG1003 Page[complex64].Rows[] has type complex64, which JSON cannot carry",
		"map[float64]int":          "JG1003 map[float64]int is a type that JSON cannot carry: a key must be a string, an integer or an encoding.TextMarshaler",
		"cash.Leaky":               "JG1004 money.Leaky.S has type money.secret, which generated code in package app cannot name",
		"cash.Deep":                "JG1004 money.Deep.L has type ledger.Line, which generated code in package app cannot name",
		"cash.Behind":              "JG1004 generated code in package app cannot reach money.Behind.N, which is behind a private embedded field",
		"Endless[int]":             "JG1002 the type expands without end",
		"struct{ Order; E error }": "JG1003 struct{Order; E error}.E has type error, which is an interface, so JSON cannot say what to read it back as",
	}
	var flags []bind.Flags
	for _, table := range []map[string]string{accepted, refused} {
		for expression := range table {
			flags = append(flags, bind.Flags{Input: expression})
		}
	}
	pkg := load(t, map[string]string{
		"types.go": `package app
			import cash "example.com/app/money"
			type Order struct{ Items []Item; Price cash.Price }
			type Item struct{ SKU string }
			type Page[T any] struct{ Rows []T }
			type Alias = Order
			type Loop *Loop
			type Endless[T any] struct{ Next *Endless[[]T] }
			const limit = 1`,
		"money/money.go": `package money
			import "example.com/app/money/internal/ledger"
			type Price int
			type secret struct{ N int }
			type Public = secret
			type Leaky struct{ S secret }
			type Deep struct{ L ledger.Line }
			type Behind struct{ *secret }`,
		"money/internal/ledger/ledger.go": "package ledger\ntype Line int",
		"bank.v2/bank.go":                 "package bank\ntype Account struct{}",
		"user/user.go":                    "package user\nimport \"example.com/app\"\ntype T app.Order",
	}, flags...)

	for expression, want := range refused {
		_, faults := input(pkg, expression)
		assert.Equal(t, want, faults, expression)
	}
	for expression, want := range accepted {
		got, faults := input(pkg, expression)
		if assert.Empty(t, faults, expression) {
			assert.Equal(t, want, got.Name(pkg.Types))
		}
	}
	order, _ := input(pkg, "Order")
	items, _ := input(pkg, "[]Item")
	assert.Same(t, items, order.Fields[0].Type)
}

func TestJSONOfRecursiveTypes(t *testing.T) {
	t.Parallel()
	pkg := load(t, map[string]string{"types.go": "package app\n" +
		"type Node struct{ Next *Node `json:\",string\"`; Kids []*Node `json:\"kids,omitempty\"`; Rank int `json:\"rank,omitempty,string\"` }"})
	pointer, _ := input(pkg, "*Node")
	node := pointer.Elem.JSON
	assert.Equal(t, []*shape.Type{node, shape.NullType}, pointer.JSON.Options)
	require.Equal(t, []string{"Next", "kids", "rank"}, node.MemberNames())
	assert.Same(t, pointer.JSON, node.Members[0].Type)
	assert.Same(t, pointer.JSON, node.Members[1].Type.Item())
	assert.True(t, node.Members[1].Optional)
	assert.Equal(t, shape.Member{Name: "rank", Type: shape.StringType}, node.Members[2])
}

func TestOnlyChartsTakeTypesThatCannotBeReadBack(t *testing.T) {
	t.Parallel()
	pkg := load(t, map[string]string{"types.go": "package app\ntype Tier int\nfunc (Tier) MarshalText() ([]byte, error) { return nil, nil }"})
	var report doc.Report
	assert.Equal(t, shape.String, pkg.Bind(chart, bind.Flags{Context: "Tier"}, &report).Context.JSON.Form)
	_, faults := input(pkg, "Tier")
	assert.Contains(t, faults, "has no UnmarshalJSON or UnmarshalText")
}

func TestTaskMethods(t *testing.T) {
	t.Parallel()
	pkg := load(t, map[string]string{"types.go": `package app
		import "context"
		type Services struct{ Mailer; flow *CheckoutWorkflow }
		type Mailer interface{ Mail(context.Context) error }
		func (*Services) ChargeV3(_ context.Context, cents int, retry bool) (string, error)`})
	document := &model.Document{DAG: &model.DAG{}, Tasks: []*model.Task{
		{Name: "charge", Version: "3", HasWith: true}, {Name: "mail"}, {Name: "ship"},
	}}
	names.Methods(document.Tasks)

	for receiver, absent := range map[string][]*model.Task{
		"Services": document.Tasks[2:], "*Services": document.Tasks[2:], "Mailer": {document.Tasks[0], document.Tasks[2]},
	} {
		var report doc.Report
		bindings, missing := pkg.BindExisting(document, bind.Flags{Tasks: receiver}, &report)
		require.Empty(t, report.Diagnostics)
		assert.Equal(t, absent, missing)
		assert.Equal(t, &shape.Signature{}, bindings.Tasks["mail"])
		if charge := bindings.Tasks["charge"]; receiver != "Mailer" {
			assert.Equal(t, []shape.GoKind{shape.GoInt, shape.GoBool, shape.GoString},
				[]shape.GoKind{charge.Input.Kind, charge.With.Kind, charge.Result.Kind})
		}
	}
}
