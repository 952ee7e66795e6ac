package library_test

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/query/jsonata/added"
	"github.com/jarengen/jarengen/runtime/query/jsonata/addedhash"
	"github.com/jarengen/jarengen/runtime/query/jsonata/library"
	"github.com/jarengen/jarengen/runtime/query/jsonata/pattern"
	"github.com/jarengen/jarengen/runtime/value"
)

func function(arity int, body func(args jsonata.Arguments) value.Value) value.Value {
	return (&jsonata.Function{Arity: arity, Body: func(_ context.Context, args jsonata.Arguments) (value.Value, error) {
		return body(args), nil
	}}).Value()
}

// named are the arguments that JSON cannot spell.
var named = map[string]value.Value{
	"?":       {},
	"echo2":   function(2, func(args jsonata.Arguments) value.Value { return value.Array(args...) }),
	"echo9":   function(9, func(args jsonata.Arguments) value.Value { return value.Array(args...) }),
	"itself":  function(1, func(args jsonata.Arguments) value.Value { return args[0] }),
	"matched": function(1, func(args jsonata.Arguments) value.Value { return value.String(args[0].Member("end").String()) }),
	"matcher": function(1, func(jsonata.Arguments) value.Value {
		return value.MustParse(`{"match":"b","start":1,"end":2,"groups":["g"]}`).With("next", function(0, func(jsonata.Arguments) value.Value { return value.Value{} }))
	}),
	"/a*/": pattern.New(`a*`), "/(a)?b/": pattern.New(`(a)?b`), "/[^a]/": pattern.New(`[^a]`),
}

// outcome gives the collapsed result as JSON, or "undefined", or the error's code.
func outcome(t *testing.T, function any, arguments string) string {
	f := reflect.ValueOf(function)
	args := []reflect.Value{reflect.ValueOf(t.Context())}
	for _, argument := range value.MustParse("[" + arguments + "]").Items() {
		name, _ := argument.Text()
		if special, ok := named[name]; ok {
			argument = special
		}
		args = append(args, reflect.ValueOf(argument))
	}
	for len(args) < f.Type().NumIn() {
		args = append(args, reflect.ValueOf(value.Value{}))
	}
	results := f.Call(args)
	if err, failed := reflect.TypeAssert[error](results[1]); failed {
		coded, ok := errors.AsType[*fault.Error](err)
		require.True(t, ok, err)
		return string(coded.Code)
	}
	result, _ := reflect.TypeAssert[value.Value](results[0])
	if result = jsonata.Collapse(result); !result.Exists() {
		return "undefined"
	}
	return result.String()
}

func TestFunctions(t *testing.T) {
	const tooLarge = string(query.TooLarge)
	for i, c := range []struct {
		function   any
		args, want string
	}{
		{library.String, `{"b":0.30000000000000004,"1":[]}`, `"{\"1\":[],\"b\":0.3}"`},
		{library.Length, `"é😀"`, `2`},
		{library.Uppercase, `"ß"`, `"SS"`},
		{library.Lowercase, `"?"`, `undefined`},
		{library.Trim, `" a \t\n b "`, `"a b"`},
		{library.Substring, `"h😀llo",1.5,1.6`, `"😀l"`},
		{library.Substring, `"hello",-9,2`, `"he"`},
		{library.Substring, `"hello",-2,5`, `"lo"`},
		{library.SubstringBefore, `"a-b-c","-"`, `"a"`},
		{library.SubstringAfter, `"ab","-"`, `"ab"`},
		{library.Pad, `"a",-4,"😀b"`, `"😀b😀a"`},
		{library.Pad, `"a",2.5`, `T0410`},
		{library.Pad, `"a",1e300`, tooLarge},
		{library.Join, `["a","b"],"?"`, `"ab"`},
		{library.Base64Encode, `"é"`, `"6Q=="`},
		{library.Base64Decode, `"-_ +/Y=YQ"`, `"ûÿ¿"`},
		{library.EncodeURL, `"a b/[é]"`, `"a%20b/%5B%C3%A9%5D"`},
		{library.EncodeURLComponent, `"/!'"`, `"%2F!'"`},
		{library.DecodeURL, `"%2f%20+"`, `"%2f +"`},
		{library.DecodeURLComponent, `"%e9"`, `D3140`},
		{library.DecodeURLComponent, `"%4"`, `D3140`},

		{library.Number, `"0X1f"`, `31`},
		{library.Number, `"-01.5e1"`, `-15`},
		{library.Number, `"1."`, `D3030`},
		{library.Number, `"1e999"`, `D3030`},
		{library.Round, `2.5`, `2`},
		{library.Round, `2.675,2`, `2.68`},
		{library.Round, `125,-1`, `120`},
		{library.Power, `1.1,10`, `2.5937424601000023`},
		{library.Power, `1000,0.3333333333333333`, `9.999999999999998`},
		{library.Power, `-8,0.5`, `D3061`},
		{library.Sqrt, `-1`, `D3060`},
		{library.Sum, `[]`, `0`},
		{library.Average, `[]`, `undefined`},
		{library.Max, `[1,3,2]`, `3`},
		{library.Min, `[2,1,3]`, `1`},

		{library.Boolean, `[0,[""]]`, `false`},
		{library.Not, `"?"`, `undefined`},
		{library.Type, `"itself"`, `"function"`},
		{library.Error, ``, `D3137`},
		{library.Assert, `"?"`, `D3141`},

		{library.Append, `1,"?"`, `1`},
		{library.Append, `[1],[[2]]`, `[1,[2]]`},
		{library.Reverse, `[1,2]`, `[2,1]`},
		{library.Distinct, `[{"a":1,"b":2},{"b":2,"a":1}]`, `[{"a":1,"b":2}]`},
		{library.Zip, `[1,2],3`, `[[1,3]]`},
		{library.Sort, `["\uffff","😀"]`, "[\"😀\",\"\uffff\"]"},
		{library.Sort, `[1,"a"]`, `D3070`},
		{library.Sort, `[1,0,2,3,0],"itself"`, `[0,0,3,2,1]`},

		{library.Keys, `[{"b":1},[{"a":1,"10":1,"9":1,"01":1}],1]`, `["9","10","b","a","01"]`},
		{library.Lookup, `[{"a":[1]},{},{"a":[2,[3]]}],"a"`, `[1,2,[3]]`},
		{library.Spread, `{"a":1}`, `{"a":1}`},
		{library.Spread, `[{"a":1}]`, `[{"a":1}]`},
		{library.Merge, `[{"a":1,"b":2},{"a":3}]`, `{"a":3,"b":2}`},
		{library.Clone, `[0.30000000000000004]`, `[0.3]`},

		{library.Map, `[5,6],"echo9"`, `[[5,0,[5,6]],[6,1,[5,6]]]`},
		{library.Map, `{"a":5,"0":6},"echo2"`, `[[6,"0"],[5,"a"]]`},
		{library.Filter, `[0,7],"itself"`, `7`},
		{library.Sift, `{"a":0},"itself"`, `undefined`},
		{library.Single, `[0,7],"itself"`, `7`},
		{library.Single, `[1,2]`, `D3138`},
		{library.Single, `[]`, `D3139`},
		{library.Reduce, `[1,2,3],"echo2"`, `[[1,2],3]`},
		{library.Reduce, `[1],"echo9",null`, `[null,1,0,[1]]`},
		{library.Reduce, `[1],"itself"`, `D3050`},

		{pattern.Contains, `"b","/a*/"`, `true`},
		{pattern.Contains, `"b","itself"`, `T1010`},
		{pattern.Match, `"ab","/a*/",1`, `D1004`},
		{pattern.Match, `"abc","matcher"`, `{"match":"b","index":1,"groups":["g"]}`},
		{pattern.Split, `"a,b,c",",",1.5`, `["a"]`},
		{pattern.Split, `"aéa-a","/[^a]/",1.5`, `["a","a"]`},
		{pattern.Split, `"a😀",""`, `D3137`},
		{pattern.Replace, `"abb","/(a)?b/","[$1$2$$$x$10]"`, `"[a$$xa0][$$x0]"`},
		{pattern.Replace, `"aaa","a","$0",1.5`, `"$0$0a"`},
		{pattern.Replace, `"a😀","/[^a]/","matched"`, `D3137`},
		{pattern.Replace, `"a😀","/[^a]/","x"`, `"axx"`},
		{pattern.Replace, `"éab","/(a)?b/","matched"`, `"é3"`},
		{pattern.Replace, `"abc","matcher","$0$1"`, `"abgc"`},
		{pattern.Replace, `"a","",""`, `D3010`},

		{added.Partition, `[1,2,3],2.9`, `[[1,2],[3]]`},
		{added.Partition, `[1],2`, `[[1]]`},
		{added.Range, `1.9,1,1`, `1`},
		{added.Range, `3,-0.5,-2`, `[3,1,-1]`},
		{added.Parse, `"[null]"`, `[null]`},
		{added.Parse, `""`, `T0410`},
		{addedhash.Hash, `"","MD5"`, `"d41d8cd98f00b204e9800998ecf8427e"`},
	} {
		assert.Equal(t, c.want, outcome(t, c.function, c.args), "case %d: %s", i, c.args)
	}
}

func TestChance(t *testing.T) {
	const items = `[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20]`
	shuffled := outcome(t, library.Shuffle, items)
	assert.NotEqual(t, items, shuffled)
	assert.Equal(t, items, outcome(t, library.Sort, shuffled))
	assert.Equal(t, outcome(t, added.Random, `7`), outcome(t, added.Random, `7.5`))
	assert.NotEqual(t, outcome(t, added.Random, `7`), outcome(t, added.Random, `8`))
	assert.Regexp(t, `^"[-0-9a-f]{36}"$`, outcome(t, added.UUID, ``))
}

func TestAGroupThatDidNotMatchIsUndefinedUntilItIsStored(t *testing.T) {
	matches, err := pattern.Match(t.Context(), value.String("b"), named["/(a)?b/"], value.Value{})
	require.NoError(t, err)
	groups := matches.Index(0).Member("groups")
	assert.False(t, groups.Index(0).Exists())
	stored, err := value.Storable(groups)
	require.NoError(t, err)
	assert.True(t, stored.Index(0).IsNull())
}
