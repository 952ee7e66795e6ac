package typecheck_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/typecheck"
	"github.com/jarengen/jarengen/runtime/value"
)

var shop = sync.OnceValues(func() (*bind.Package, error) {
	return bind.Load(context.Background(), "testdata/shop", nil, bind.Flags{Input: "Cart"})
})

type outcome struct {
	*typecheck.Types
	document *model.Document
	faults   string // "CODE pointer: message", one a line
}

func run(t *testing.T, text string, flags bind.Flags) outcome {
	t.Helper()
	pkg, err := shop()
	require.NoError(t, err)
	parsed, err := value.Parse(text)
	require.NoError(t, err)
	var report doc.Report
	document := check.Document(doc.Node{Value: parsed}, "", &report)
	require.Empty(t, report.Diagnostics)
	bindings := pkg.Bind(document, flags, &report)
	require.Empty(t, report.Diagnostics)
	types := typecheck.Check(document, bindings, &report)
	var faults []string
	for _, d := range report.Diagnostics {
		faults = append(faults, d.Code+" "+d.Pointer+": "+d.Message)
	}
	return outcome{types, document, strings.Join(faults, "\n")}
}

// query checks a query over a Cart. Its pointer is left out of the faults.
func query(t *testing.T, text string, flags bind.Flags) outcome {
	t.Helper()
	o := run(t, `{"$dag": "0.1",
		"nodes": {"in": {"kind": "input"}, "q": {"kind": "query", "query": `+text+`}, "out": {"kind": "output"}},
		"edges": [{"from": "in", "to": "q"}, {"from": "q", "to": "out"}]}`, flags)
	o.faults = strings.ReplaceAll(o.faults, "/nodes/q/query", "")
	return o
}

var cartInput = bind.Flags{Input: "Cart"}

func TestRefusedQueries(t *testing.T) {
	const asText = " orders time.Time values as text, which goes wrong across offsets and fractions of a second; order their $epoch instead"
	for text, want := range map[string]string{
		`"$.totl"`:                     `JG1101 : Cart has no JSON member "totl"; did you mean "total"?`,
		`"$.Owner"`:                    `JG1101 : Cart has no JSON member "Owner"; did you mean "owner_name"? (Owner is the Go field's name)`,
		`"$.Password"`:                 `JG1101 : Cart has no JSON member "Password"; encoding/json does not write its field of that name as a member`,
		`"$.parent.parent.coupon.cod"`: `JG1101 : Coupon has no JSON member "cod"; did you mean "code"?`,
		`"$.items.price"`:              `JG1101 : []Item has no JSON member "price"; its items do, so put [*] before it`,
		`"$.items[?@.prce > 1].sku"`:   `JG1101 : Item has no JSON member "prce"; did you mean "price"?`,
		`"$.items..prce"`:              `JG1101 : nothing in []Item has a JSON member "prce"; did you mean "price"?`,
		`"$.counts[0]"`:                `JG1101 : map[string]int has no items: it is not a JSON array`,
		`"$.total[*]"`:                 `JG1101 : float64 has no items or members: it is neither a JSON array nor an object`,
		`{"$exists": "$.gfit"}`:        `JG1101 /$exists: Cart has no JSON member "gfit"; did you mean "gift"?`,
		`{"$gt": ["$.totl", "x"]}`:     `JG1101 /$gt/0: Cart has no JSON member "totl"; did you mean "total"?`,
		`{"$for": {"i": "$.items"}, "$return": "$i.sk"}`:                                `JG1101 /$return: Item has no JSON member "sk"; did you mean "sku"?`,
		`{"$for": {"i": "$.items[*]"}, "$groupby": {"k": "$i.sku"}, "$return": "$i.k"}`: `JG1101 /$return: Item has no JSON member "k"`,
		`{"$some": {"i": "$.items"}, "$satisfies": "$i.Price"}`:                         `JG1101 /$satisfies: Item has no JSON member "Price"; did you mean "price"? (Price is the Go field's name)`,
		`{"$let": {"o": {"sum": "$.total"}}, "$return": "$o.sun"}`:                      `JG1101 /$return: the object {sum} has no JSON member "sun"; did you mean "sum"?`,

		`{"$eq": ["$.total", "5"]}`:        `JG1102 : this comparison can never hold: float64 is never equal to a string`,
		`{"$eq": ["$.serial", 5]}`:         `JG1102 : this comparison can never hold: a string is never equal to a number`,
		`{"$eq": ["$.total", null]}`:       `JG1102 : this comparison can never hold: float64 is never equal to null`,
		`"$.items[?@.sku == 1]"`:           `JG1102 : this comparison can never hold: string is never equal to a number`,
		`{"$lt": ["$.open", true]}`:        `JG1102 : this comparison can never hold: it orders bool and a boolean, but only two numbers or two strings have an order`,
		`{"$lt": ["$.due", 5]}`:            `JG1102 : this comparison can never hold: it orders time.Time and a number, but only two numbers or two strings have an order; $epoch gives a time's instant in milliseconds`,
		`{"$eq": [["a"], "$.owner_name"]}`: `JG1102 : this comparison can never hold: an array is never equal to string; select the array's items with [*]`,

		`{"$lt": ["$.due", "$.paid"]}`:                                        `JG1103 : this comparison` + asText,
		`{"$ge": ["$.extra", "$.due"]}`:                                       `JG1103 : this comparison` + asText,
		`"$.items[?@.added < '2026']"`:                                        `JG1103 : this comparison` + asText,
		`{"$max": "$.items[*].added"}`:                                        `JG1103 : $max` + asText,
		`{"$for": {"i": "$.items"}, "$orderby": "$i.added", "$return": "$i"}`: `JG1103 /$orderby: $orderby` + asText,

		`{"$add": ["$.owner_name", 1]}`: `JG1104 /$add/0: $add needs a number, but this is always string`,
		`{"$sub": [1, "$.due"]}`:        `JG1104 /$sub/1: $sub needs a number, but this is always time.Time; $epoch gives a time's instant in milliseconds`,
		`{"$sum": "$.items"}`:           `JG1104 /$sum: $sum needs a number, but this is always []Item; select its items with [*]`,
		`{"$upper": "$.total"}`:         `JG1104 /$upper: $upper needs a string, but this is always float64`,
	} {
		assert.Equal(t, want, query(t, text, cartInput).faults, text)
		assert.Empty(t, query(t, text, bind.Flags{}).faults, "without bindings: %s", text)
	}
}

func TestAcceptedQueries(t *testing.T) {
	for text, want := range map[string]string{
		`"$"`:                     "Cart",
		`"$.total"`:               "float64",
		`"$.coupon"`:              "*Coupon",
		`"$.gift"`:                "*Coupon",
		`"$.parent.items"`:        "[]Item",
		`"$.coupon.code"`:         "string or null",
		`"$.items[0]"`:            "Item or null",
		`"$.items[*].price"`:      "int or an array of int or null",
		`["$.items[1:].price"]`:   "an array of int",
		`"$.counts.anything"`:     "int or null",
		`"$.extra.a[0].b"`:        "any value",
		`"$..anything"`:           "any value",
		`["$.items..sku"]`:        "an array of string",
		`"$['total', 'neither']"`: "float64 or an array of float64 or null",
		`"$unbound.x"`:            "any value",

		`{"$eq": ["$.coupon", null]}`:                                        "a boolean",
		`{"$eq": ["$.gift", null]}`:                                          "a boolean",
		`{"$eq": ["$.items", null]}`:                                         "a boolean",
		`{"$ne": ["$.total", null]}`:                                         "a boolean",
		`{"$eq": ["$.due", "$.paid"]}`:                                       "a boolean",
		`{"$lt": ["$.extra", 1]}`:                                            "a boolean",
		`{"$exists": "$.gift.code"}`:                                         "a boolean",
		`["$.items[?@.sku != null]"]`:                                        "an array of Item",
		`["$.items[?$.open <= true]"]`:                                       "an array of Item",
		`["$.items[?$.gift.code == $.counts.x]"]`:                            "an array of Item",
		`{"$add": ["$.counts.x", 1]}`:                                        "a number or null",
		`{"$default": ["$.gift.code", "$.owner_name"]}`:                      "string",
		`{"$default": ["$.total", "none"]}`:                                  "float64",
		`{"$if": ["$.open", "$.coupon", null]}`:                              "*Coupon",
		`{"$head": "$.items[*]"}`:                                            "Item or null",
		`{"$get": ["$.counts", "$.owner_name"]}`:                             "int or null",
		`{"$map": [["a", "$.total"]]}`:                                       "an object",
		`{"a": "$.total", "b": {"$seq": []}}`:                                "the object {a}",
		`{"$for": {"x": []}, "$return": "$x.y"}`:                             "null",
		`{"$let": {"c": "$"}, "$return": "$c"}`:                              "Cart",
		`[{"$for": {"e": {"$entries": "$.counts"}}, "$return": "$e.value"}]`: "an array of int",
		`{"$fold": {"n": null}, "$for": {"i": "$.items"}, "$return": {"$add": ["$n.x", 1]}}`: "null or a number",
	} {
		o := query(t, text, cartInput)
		assert.Empty(t, o.faults, text)
		assert.Equal(t, want, o.Result.Describe(), text)
	}
}

func TestChartPayloadFollowsItsEvents(t *testing.T) {
	flags := bind.Flags{Context: "Cart", Events: map[string]string{"pay": "Payment", "redeem": "Coupon"}}
	chart := func(entry, transition string) string {
		return run(t, `{"$fsm": "0.2", "initial": "a",
			"states": ["a", {"id": "b", "entry": [{"run": "log", "with": `+entry+`}]}],
			"transitions": [{"from": "a", "to": "a", `+transition+`},
				{"from": "a", "event": "pay", "to": "b"}, {"from": "a", "event": "redeem", "to": "b"}]}`, flags).faults
	}
	assert.Empty(t, chart(`["$.payload.amount", "$.payload.code"]`, `"event": "pay", "guard": {"$ge": ["$.payload.amount", "$.context.total"]}`))
	assert.Empty(t, chart(`1`, `"event": "unbound", "guard": "$.payload.anything"`))
	assert.Empty(t, chart(`1`, `"guard": "$.payload.anything"`))
	assert.Equal(t, `JG1101 /states/1/entry/0/with: Payment or Coupon has no JSON member "amont"; did you mean "amount"?`,
		chart(`"$.payload.amont"`, `"event": "x"`))
	assert.Equal(t, `JG1101 /transitions/0/guard: Payment has no JSON member "code"`, chart(`1`, `"event": "pay", "guard": "$.payload.code"`))
	assert.Empty(t, chart(`1`, `"after": 5, "guard": "$.payload.amount"`))
}

func TestDAGPortsAndSelects(t *testing.T) {
	dag := func(edge string) outcome {
		return run(t, `{"$dag": "0.1",
			"nodes": {"in": {"kind": "input"}, "pay": {"kind": "task", "run": "pay", "version": "1"}, "out": {"kind": "output"}},
			"edges": [{"from": "in", "to": "pay", `+edge+`}, {"from": "pay", "to": "out"}]}`, bind.Flags{Input: "Cart", Tasks: "Services"})
	}
	o := dag(`"port": "amount", "select": "$.total"`)
	assert.Empty(t, o.faults)
	assert.Equal(t, "Receipt", o.Result.Go.String())

	const takes = "PayV1 takes Payment as its input but is given "
	assert.Equal(t, `JG1105 /nodes/pay: `+takes+`the object {amont}: member "amount" is missing; is "amont" a misspelling of it?`,
		dag(`"port": "amont", "select": "$.total"`).faults)
	assert.Equal(t, `JG1105 /nodes/pay: `+takes+`the object {amount}: amount is bool, which float64 cannot hold`,
		dag(`"port": "amount", "select": "$.open"`).faults)
	assert.Equal(t, `JG1105 /edges/0/select: `+takes+`[]Item`, dag(`"select": "$.items"`).faults)
	assert.Empty(t, dag(`"select": "$.extra"`).faults)
}
