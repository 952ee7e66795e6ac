package value_test

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/value"
)

func Example() {
	order := value.MustParse(`{"id": 9007199254740993, "items": [{"sku": "A-1"}]}`)
	id, _ := order.Member("id").Int()
	sku, _ := order.Member("items").Index(-1).Member("sku").Text()
	fmt.Println(id, sku, order.Member("coupon").Exists())
	// Output: 9007199254740993 A-1 false
}

func TestCanonicalText(t *testing.T) {
	for text, want := range map[string]string{
		`[1.0, -0, 1e21, 1e20, 1E-7, 0.000001, 1.5e-10]`: `[1,0,1e+21,100000000000000000000,1e-7,0.000001,1.5e-10]`,
		`[18446744073709551615, -9223372036854775808]`:   `[18446744073709551615,-9223372036854775808]`,
		`18446744073709551616`:                           `18446744073709552000`,
		`{"b":1, "a":{"z":1,"y":2}, "b":3}`:              `{"a":{"y":2,"z":1},"b":3}`,
		`{"\ufb33":1, "\ud83d\ude00":2, "":3}`:           "{\"\":3,\"\U0001F600\":2,\"\ufb33\":1}",
		`"\u0001\n\"\\\/<\u007f\ud800"`:                  "\"\\u0001\\n\\\"\\\\/<\x7f\ufffd\"",
		"\"a\xffb\"":                                     "\"a\ufffdb\"",
	} {
		canonical, err := value.Canonical(value.MustParse(text))
		require.NoError(t, err, text)
		assert.Equal(t, want, canonical.String(), text)
	}
}

func TestCanonicalIsWhatAStoreGivesBack(t *testing.T) {
	canonical, err := value.Canonical(value.Array(value.Float(1 << 60)))
	require.NoError(t, err)
	assert.True(t, value.Equal(canonical, value.MustParse(canonical.String())))

	for _, f := range []float64{math.NaN(), math.Inf(-1)} {
		_, err = value.Canonical(value.Object(value.Member{Name: "a", Value: value.Array(value.Float(f))}))
		assert.ErrorContains(t, err, "JSON cannot hold")
	}
}

func TestNumbersCompareExactly(t *testing.T) {
	ascending := []value.Value{
		value.Float(-1e19), value.Int(math.MinInt64), value.Int(math.MinInt64 + 1), value.Float(-0.5),
		value.Int(1 << 53), value.Int(1<<53 + 1), value.Float(1<<53 + 2), value.Int(math.MaxInt64),
		value.Float(1 << 63), value.Uint(math.MaxUint64), value.Float(1 << 64),
	}
	for i, a := range ascending {
		for j, b := range ascending {
			order, ok := value.Compare(a, b)
			require.True(t, ok)
			assert.Equal(t, max(-1, min(1, i-j)), order, "%s and %s", a, b)
		}
	}
	seed := maphash.MakeSeed()
	assert.Equal(t, value.Int(1<<60).Hash(seed), value.Float(1<<60).Hash(seed))

	nan := value.Array(value.Float(math.NaN()))
	assert.False(t, value.Equal(nan, nan))
	assert.True(t, value.Same(nan, nan))
}

func TestObjects(t *testing.T) {
	shape := value.NewShape("a", "b", "c")
	for range 2 {
		assert.JSONEq(t, `{"a":1,"c":null}`, shape.Of(value.Int(1), value.Value{}, value.Null()).String())
	}
	object := shape.Of(value.Int(1), value.Int(2))
	assert.Equal(t, `{"a":1,"b":2,"d":true}`, object.With("d", value.Bool(true)).String())
	assert.Equal(t, `{"b":2}`, object.With("a", value.Value{}).String())
	assert.Equal(t, `{"a":1,"b":2}`, object.String())

	var wide value.ObjectBuilder
	for i := range 200 {
		wide.Set(fmt.Sprint("k", i%100), value.Int(int64(i)))
	}
	object = wide.Value()
	assert.Equal(t, 100, object.Len())
	assert.Equal(t, "107", object.Member("k7").String())
}

func TestSharedStructureIsMeasuredWithoutBeingWalked(t *testing.T) {
	v := value.String("x")
	for range 100 {
		v = value.Array(v, v)
	}
	assert.Equal(t, 100, v.Depth())
	assert.Greater(t, v.Size(), int64(1<<40))
	_, err := v.MarshalJSON()
	assert.EqualError(t, err, "JSON is larger than 512 MiB")
}

func TestLookupFollowsChangingShapes(t *testing.T) {
	var lookup value.Lookup
	rows := value.MustParse(`[{"a":1,"b":2}, {"a":3,"b":4}, {"b":5}, {"a":6}, {"a":7}, ["b"], 8, {"a":9,"b":10}]`)
	var found value.ArrayBuilder
	for _, row := range rows.Items() {
		found.Add(lookup.Member(row, "b").OrNull())
	}
	assert.Equal(t, "[2,4,5,null,null,null,null,10]", found.Value().String())
}

func TestParseNamesThePlace(t *testing.T) {
	for text, want := range map[string]string{
		``:         "byte 0: expected a value, found the end of the text",
		`[1,]`:     "byte 3: expected a value, found ']'",
		`{"a" 1}`:  "byte 5: expected ':', found '1'",
		`01`:       "byte 1: expected the end of the text",
		`[1e999]`:  "byte 1: the number is too large",
		`"open\`:   "closing quote",
		`{'a': 1}`: "byte 1: expected a member's name in double quotes",

		strings.Repeat("[", value.MaxDepth+1): "nests deeper",
	} {
		_, err := value.Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

// agreeWithEncodingJSON checks that both accept the same texts and read the same from them.
func agreeWithEncodingJSON(t *testing.T, text string) {
	t.Helper()
	var want, got any
	v, err := value.Parse(text)
	if json.Unmarshal([]byte(text), &want) != nil {
		require.Error(t, err, "%q", text)
		return
	}
	if err != nil {
		require.ErrorContains(t, err, "too large", "%q", text)
		return
	}
	require.NoError(t, json.Unmarshal(v.Append(nil), &got), "%q", text)
	require.Equal(t, want, got, "%q", text)
}

const sample = `{"a": [1, -2.5e+3, true, null, {}], "b\n\u00e9": {"a": "x", "c": [[], false]}, "d": 0.1}`

func TestParseAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := []byte(sample)
		for range 1 + random.IntN(2) {
			text[random.IntN(len(text))] = sample[random.IntN(len(sample))]
		}
		agreeWithEncodingJSON(t, string(text))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(agreeWithEncodingJSON)
}

func TestAnInvalidByteIsReplacedWhereverItIs(t *testing.T) {
	for length := 1; length <= 20; length++ {
		for i := range length {
			before, after := strings.Repeat("a", i), strings.Repeat("b", length-i-1)
			text, _ := value.String(before + "\xff" + after).Text()
			require.Equal(t, before+"\ufffd"+after, text)
		}
	}
}
