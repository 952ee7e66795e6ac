package aslexpr

import (
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// intrinsicPrefix begins the name of each intrinsic, which is also that of its row.
const intrinsicPrefix = "States."

var intrinsicNames = []string{arrayCall}

func init() {
	for _, row := range slices.Concat(intrinsicRows(), helperRows()) {
		if row.Package == "" {
			row.Package = "query/aslfunc"
		}
		if strings.HasPrefix(row.Name, intrinsicPrefix) {
			intrinsicNames = append(intrinsicNames, row.Name)
		}
		expr.Define(row)
	}
}

func items(n int) []expr.Param { return slices.Repeat([]expr.Param{expr.Item}, n) }

// intrinsicRows lack States.Array, which is the array constructor.
func intrinsicRows() []expr.Operator {
	anyArray, anyObject := shape.ArrayOf(shape.AnyType), &shape.Type{Form: shape.Object, Elem: shape.AnyType}
	return []expr.Operator{
		{Name: formatCall, Params: items(2), Optional: 1, Variadic: true, Result: shape.StringType, Func: "Format", CanFail: true},
		{Name: "States.StringToJson", Params: items(1), Result: shape.AnyType, Func: "StringToJSON", CanFail: true},
		{Name: "States.JsonToString", Params: items(1), Result: shape.StringType, Func: "JSONToString", CanFail: true},
		{Name: "States.JsonMerge", Params: items(3), Result: anyObject, Func: "JSONMerge", CanFail: true},

		{Name: "States.ArrayPartition", Params: items(2), Result: anyArray, Func: "ArrayPartition", CanFail: true,
			Infer: ofItems(func(item *shape.Type) *shape.Type { return shape.ArrayOf(shape.ArrayOf(item)) })},
		{Name: "States.ArrayGetItem", Params: items(2), Result: shape.AnyType, Func: "ArrayGetItem", CanFail: true,
			Infer: ofItems(func(item *shape.Type) *shape.Type { return shape.Join(item, shape.NullType) })},
		{Name: "States.ArrayUnique", Params: items(1), Result: anyArray, Func: "ArrayUnique", CanFail: true, Infer: ofItems(shape.ArrayOf)},
		{Name: "States.ArrayContains", Params: items(2), Result: shape.BoolType, Func: "ArrayContains", CanFail: true},
		{Name: "States.ArrayRange", Params: items(3), Result: shape.ArrayOf(shape.NumberType), Func: "ArrayRange", CanFail: true},
		{Name: "States.ArrayLength", Params: items(1), Result: shape.NumberType, Func: "ArrayLength", CanFail: true},

		{Name: "States.StringSplit", Params: items(2), Result: shape.ArrayOf(shape.StringType), Func: "StringSplit", CanFail: true},
		{Name: "States.Base64Encode", Params: items(1), Result: shape.StringType, Func: "Base64Encode", CanFail: true},
		{Name: "States.Base64Decode", Params: items(1), Result: shape.StringType, Func: "Base64Decode", CanFail: true},
		{Name: "States.Hash", Params: items(2), Result: shape.StringType, Package: "query/aslhash", Func: "Hash", CanFail: true},

		{Name: "States.MathAdd", Params: items(2), Result: shape.NumberType, Func: "MathAdd", CanFail: true},
		{Name: "States.MathRandom", Params: items(3), Optional: 1, Result: shape.NumberType, Func: "MathRandom", CanFail: true, Draws: true},
		{Name: "States.UUID", Result: shape.StringType, Func: "UUID", Draws: true},
	}
}

func helperRows() []expr.Operator {
	itemAndText := []expr.Param{expr.Item, expr.Text}
	return []expr.Operator{
		{Name: "put", Params: items(3), Variadic: true, Result: shape.AnyType, Func: "Put", CanFail: true,
			Infer: func(call *expr.Call, args []*shape.Type) *shape.Type {
				return afterPut(args[0], args[1], call.Args[2:])
			}},
		{Name: "descend", Params: items(1), Result: shape.AnyType, Card: expr.Many, Func: "Descend", CanFail: true},
		{Name: "show", Params: items(1), Result: shape.StringType, Func: "Show", CanFail: true},
		{Name: "spell", Params: items(1), Result: shape.StringType, Package: "query", Func: "Spell"},
		{Name: "parse-number", Params: []expr.Param{expr.Text}, Result: shape.NumberType, Card: expr.Optional, Func: "ParseNumber"},
		{Name: "condition", Params: items(1), Result: shape.BoolType, Func: "Condition", CanFail: true},
		{Name: "is-timestamp", Params: items(1), Result: shape.BoolType, Func: "IsTimestamp"},
		{Name: "compare-timestamps", Params: items(2), Result: shape.NumberType, Card: expr.Optional, Func: "CompareTimestamps"},
		{Name: "string-matches", Params: itemAndText, Result: shape.BoolType, Func: "StringMatches"},
		{Name: "matches-regexp", Params: itemAndText, Result: shape.BoolType, Func: "MatchesRegexp"},
	}
}

// ofItems infers a result from the items of the first argument, an array.
func ofItems(result func(item *shape.Type) *shape.Type) func(*expr.Call, []*shape.Type) *shape.Type {
	return func(_ *expr.Call, args []*shape.Type) *shape.Type { return result(args[0].Item()) }
}

// afterPut returns the type of into once result has been put where the steps lead.
func afterPut(into, result *shape.Type, steps []expr.Expr) *shape.Type {
	if len(steps) == 0 {
		return result
	}
	name, isName := expr.Constant(steps[0]).Text()
	if !isName {
		return shape.AnyType
	}
	var outcomes []*shape.Type
	for _, object := range into.Alternatives() {
		if !object.May(shape.Object) {
			continue
		}
		old, mayLack := object.Member(name)
		if mayLack || old.Form == shape.Never {
			old = shape.Join(old, shape.ObjectOf())
		}
		outcomes = append(outcomes, withMember(object, shape.Member{Name: name, Type: afterPut(old, result, steps[1:])}))
	}
	if outcomes == nil {
		return shape.AnyType
	}
	return shape.Join(outcomes...)
}

func withMember(object *shape.Type, member shape.Member) *shape.Type {
	changed := &shape.Type{Form: shape.Object, Elem: object.Elem, Members: slices.Clone(object.Members)}
	if object.Form == shape.Any {
		changed.Elem = shape.AnyType
	}
	if i := slices.IndexFunc(changed.Members, func(m shape.Member) bool { return m.Name == member.Name }); i >= 0 {
		changed.Members[i] = member
	} else {
		changed.Members = append(changed.Members, member)
	}
	return changed
}
