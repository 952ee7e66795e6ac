package shop

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

func TestDecodingIsStrict(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                                  "Account: expected an object, found an array",
		`null`:                                "Account: expected an object, found null",
		`{}`:                                  "Account.id: the value is missing",
		`{"ID":1}`:                            "Account.id: the value is missing",
		`{"id":null}`:                         "Account.id: expected an integer that fits int64, found null",
		`{"id":"1"}`:                          "Account.id: expected an integer that fits int64, found a string",
		`{"id":1.5}`:                          "Account.id: expected an integer that fits int64, found 1.5",
		`{"id":9223372036854775808}`:          "Account.id: expected an integer that fits int64, found 9223372036854775808",
		`{"id":1,"age":256}`:                  "Account.age: expected an integer that fits uint8, found 256",
		`{"id":1,"age":-1}`:                   "Account.age: expected an integer that fits uint8, found -1",
		`{"id":1,"age":null}`:                 "Account.age: expected an integer that fits uint8, found null",
		`{"id":1,"rate":1e39}`:                "Account.rate: expected a number that fits float32, found 1e+39",
		`{"id":1,"serial":7}`:                 "Account.serial: expected a string, found 7",
		`{"id":1,"serial":"x"}`:               "Account.serial: the string does not hold JSON, as the `,string` option requires",
		`{"id":1,"since":null}`:               "Account.since: expected a string, found null",
		`{"id":1,"address":"1"}`:              `Account.address: ParseAddr("1"): unable to parse IP`,
		`{"id":1,"place":[1]}`:                "Account.place: expected an array of length 2, found one of length 1",
		`{"id":1,"place":[1,true]}`:           "Account.place[1]: expected an integer that fits int, found a boolean",
		`{"id":1,"limits":{"-200":true}}`:     `Account.limits["-200"]: the key: expected the digits of an integer that fits int8`,
		`{"id":1,"limits":{"1.0":true}}`:      `Account.limits["1.0"]: the key: expected the digits of an integer that fits int8`,
		`{"id":1,"key":"*"}`:                  "Account.key: illegal base64 data at input byte 0",
		`{"id":1,"balance":"1"}`:              "Account.balance: expected a finite number, found a string",
		`{"id":1,"by":"ann"}`:                 "Account.why: the value is missing",
		`{"id":1,"manager":{"manager":null}}`: "Account.manager.id: the value is missing",
	} {
		err := ShopDecodeAccount(value.MustParse(text), new(Account))
		require.ErrorIs(t, err, fault.TypeMismatch, text)
		assert.EqualError(t, err, "JG2001: "+want, text)
	}
}

func TestDecodingReplacesTheTarget(t *testing.T) {
	account := Account{Audit: &Audit{}, Age: 9, Manager: &Account{}}
	stored := value.MustParse(`{"gone":1,"extra":{"n":[1,9007199254740993,18446744073709551615,null]},"email":"A@B","id":-9007199254740993}`)
	require.NoError(t, ShopDecodeAccount(stored, &account))
	assert.Equal(t, Account{
		ID: -9007199254740993, Email: "a@b",
		Extra: map[string]any{"n": []any{1.0, int64(9007199254740993), uint64(math.MaxUint64), nil}},
	}, account)
}

func TestZeroScalarsAreAlwaysWritten(t *testing.T) {
	v, err := ShopEncodeAccount(&Account{})
	require.NoError(t, err)
	assert.Equal(t, `{"id":0,"age":0,"rate":0,"serial":"0","email":"","manager":null,"balance":0}`, v.String())
}

func TestEncodingNamesTheFieldAtFault(t *testing.T) {
	_, err := ShopEncodeAccount(&Account{Manager: &Account{Extra: map[string]any{"a b": []any{1, make(chan int)}}}})
	require.ErrorIs(t, err, fault.NotJSON)
	require.EqualError(t, err, `JF2008: Account.manager.extra["a b"][1]: json: unsupported type: chan int`)

	_, err = ShopEncodeAccount(&Account{Since: time.Date(-1, 1, 1, 0, 0, 0, 0, time.UTC), Balance: "x"})
	assert.ErrorContains(t, err, "Account.since: Time.MarshalText: year outside")
}

func TestCyclesAreErrors(t *testing.T) {
	own, tangled := &Account{}, map[string]any{}
	own.Manager, tangled["a"], tangled["b"] = own, tangled, []any{tangled}
	for _, account := range []*Account{own, {Extra: tangled}} {
		_, err := ShopEncodeAccount(account)
		require.ErrorContains(t, err, "the value contains itself")
		assert.Less(t, len(err.Error()), 400)
	}
}

func TestStoredJSONIsCheckedAgainstItsGoTypes(t *testing.T) {
	const item = `{"sku":"s","name":"n","qty":1,"price":2}`
	for text, want := range map[string]string{
		`{"count":1,"last":` + item + `}`:                       "",
		`{"count":1,"last":{"error":1},"lines":[` + item + `]}`: "",
		`{"last":{"error":1}}`:                                  "$.count.(uint8): the value is missing",
		`{"count":1,"last":{"sku":"s"}}`:                        "$.last.(Item).name: the value is missing",
		`{"count":1,"last":{"error":1,"sku":"s"}}`:              "$.last.(Item).name: the value is missing",
		`{"count":1,"lines":[` + item + `,7]}`:                  "$.lines[1].(Item): expected an object, found 7",
	} {
		if err := Conforms(value.MustParse(text)); want == "" {
			assert.NoError(t, err, text)
		} else {
			assert.EqualError(t, err, "JG2001: "+want, text)
		}
	}
	require.NoError(t, ItemConforms(value.Value{}))
	assert.EqualError(t, ItemConforms(value.Object()), "JG2001: Item.name: the value is missing")
}

func newOrder() *Order {
	order := &Order{ID: "order-000001"}
	for i := range 16 {
		order.Items = append(order.Items, Item{fmt.Sprintf("SKU-%04d", i), fmt.Sprintf("item number %02d", i), 1 + i%5, float64(10 + i)})
	}
	return order
}

func TestRowsShareOneAllocation(t *testing.T) {
	order, decoded := newOrder(), new(Order)
	var v value.Value
	assert.Equal(t, 3.0, testing.AllocsPerRun(10, func() { v, _ = ShopEncodeOrder(order) }))
	assert.Equal(t, 1.0, testing.AllocsPerRun(10, func() { _ = ShopDecodeOrder(v, decoded) }))
	assert.Equal(t, order, decoded)
}

func BenchmarkOrder(b *testing.B) {
	order, decoded := newOrder(), new(Order)
	v, _ := ShopEncodeOrder(order)
	b.Run("encode", func(b *testing.B) {
		for b.Loop() {
			_, _ = ShopEncodeOrder(order)
		}
	})
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			_ = ShopDecodeOrder(v, decoded)
		}
	})
	b.Run("json.Marshal", func(b *testing.B) {
		for b.Loop() {
			_, _ = json.Marshal(order)
		}
	})
}
