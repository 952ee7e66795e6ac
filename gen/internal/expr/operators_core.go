package expr

import "github.com/jarengen/jarengen/gen/internal/shape"

func init() {
	for _, rows := range [][]Operator{logicRows(), numberRows(), stringRows(), sequenceRows(), typeRows(), filterRows()} {
		for _, row := range rows {
			row.Package = "query"
			Define(row)
		}
	}
}

func logicRows() []Operator {
	return []Operator{
		{Name: "$not", Params: []Param{Truth}, Result: shape.BoolType},
		{Name: "$boolean", Params: []Param{Truth}, Result: shape.BoolType},
		{Name: "$exists", Params: []Param{Items}, Result: shape.BoolType},
		{Name: "$empty", Params: []Param{Items}, Result: shape.BoolType},
	}
}

func numberRows() []Operator {
	two := []Param{NumberIfAny, NumberIfAny}
	return []Operator{
		{Name: "$add", Params: two, Result: shape.NumberType, Stepwise: true},
		{Name: "$sub", Params: two, Result: shape.NumberType, Stepwise: true},
		{Name: "$mul", Params: two, Result: shape.NumberType, Stepwise: true},
		{Name: "$div", Params: two, Result: shape.NumberType, Stepwise: true},
		{Name: "$idiv", Params: two, Result: shape.NumberType, Func: "Quotient", CanFail: true, Stepwise: true},
		{Name: "$mod", Params: two, Result: shape.NumberType, Func: "Remainder", CanFail: true, Stepwise: true},
		{Name: "$neg", Params: []Param{NumberIfAny}, Result: shape.NumberType},

		{Name: "$count", Params: []Param{Items}, Result: shape.NumberType},
		{Name: "$sum", Params: []Param{Items}, Result: shape.NumberType, CanFail: true},
		{Name: "$avg", Params: []Param{Items}, Result: shape.NumberType, Card: Optional, CanFail: true},
		{Name: "$min", Params: []Param{Items}, Card: Optional, CanFail: true},
		{Name: "$max", Params: []Param{Items}, Card: Optional, CanFail: true},
	}
}

func stringRows() []Operator {
	one, two := []Param{Text}, []Param{Text, Text}
	return []Operator{
		{Name: "$concat", Params: []Param{Cast}, Optional: 1, Variadic: true, Result: shape.StringType, Stepwise: true},
		{Name: "$string-join", Params: []Param{Items, Text}, Optional: 1, Result: shape.StringType, Func: "Join", CanFail: true},
		{Name: "$substring", Params: []Param{Text, Number, Number}, Optional: 1, Result: shape.StringType, Func: "Substring", Stepwise: true},
		{Name: "$contains", Params: two, Result: shape.BoolType, Func: "Contains", Stepwise: true},
		{Name: "$starts-with", Params: two, Result: shape.BoolType, Func: "StartsWith", Stepwise: true},
		{Name: "$ends-with", Params: two, Result: shape.BoolType, Func: "EndsWith", Stepwise: true},
		{Name: "$upper", Params: one, Result: shape.StringType, Func: "Upper"},
		{Name: "$lower", Params: one, Result: shape.StringType, Func: "Lower"},
		{Name: "$string-length", Params: one, Result: shape.NumberType, Func: "StringLength"},
		{Name: "$normalize-space", Params: one, Result: shape.StringType, Func: "NormalizeSpace"},
		{Name: "$match", Params: []Param{Text, Pattern}, Result: shape.BoolType, Func: "Match", Stepwise: true},
		{Name: "$search", Params: []Param{Text, Pattern}, Result: shape.BoolType, Func: "Search", Stepwise: true},
		{Name: "$replace", Params: []Param{Text, Pattern, Text}, Result: shape.StringType, Func: "Replace", CanFail: true, Stepwise: true},
	}
}

func sequenceRows() []Operator {
	items := []Param{Items}
	entry := &shape.Type{Form: shape.Object, Members: []shape.Member{
		{Name: "key", Type: shape.StringType}, {Name: "value", Type: shape.AnyType},
	}}
	return []Operator{
		{Name: "$distinct", Params: items, Card: Many},
		{Name: "$reverse", Params: items, Card: Many, Func: "Reverse", Generic: true},
		{Name: "$sort", Params: items, Card: Many, Func: "Sort", CanFail: true},
		{Name: "$head", Params: items, Card: Optional},
		{Name: "$tail", Params: items, Card: Many, Func: "Tail", Generic: true},
		{Name: "$subsequence", Params: []Param{Items, Number, Number}, Optional: 1, Card: Many, Func: "Subsequence", Generic: true},
		{Name: "$index-of", Params: []Param{Items, OneItem}, Result: shape.NumberType, Card: Many, Func: "IndexOf"},
		{Name: "$range", Params: []Param{NumberIfAny, NumberIfAny}, Result: shape.NumberType, Card: Many, CanFail: true},
		{Name: "$get", Params: []Param{Lone, Lone}, Result: shape.AnyType, Card: Optional, Func: "Get"},
		{Name: "$entries", Params: items, Result: entry, Card: Many, Func: "Entries", CanFail: true},
		{Name: "$from-entries", Params: items, Result: &shape.Type{Form: shape.Object, Elem: shape.AnyType}, Func: "FromEntries"},
	}
}

func typeRows() []Operator {
	lone := []Param{Lone}
	return []Operator{
		{Name: "$is-null", Params: lone, Result: shape.BoolType},
		{Name: "$is-boolean", Params: lone, Result: shape.BoolType},
		{Name: "$is-number", Params: lone, Result: shape.BoolType},
		{Name: "$is-string", Params: lone, Result: shape.BoolType},
		{Name: "$is-array", Params: lone, Result: shape.BoolType},
		{Name: "$is-object", Params: lone, Result: shape.BoolType},
		{Name: "$string", Params: []Param{ItemIfAny}, Result: shape.StringType, Func: "ToString", CanFail: true},
		// Its result is Optional so that it stays a value, which holds a 64-bit integer exactly.
		{Name: "$number", Params: []Param{Item}, Result: shape.NumberType, Card: Optional, Func: "ToNumber", CanFail: true},
	}
}

// filterRows are the functions of RFC 9535, but for count, which is $count.
func filterRows() []Operator {
	return []Operator{
		{Name: "length", Params: []Param{Lone}, Result: shape.NumberType, Card: Optional, Func: "Length"},
		{Name: "match", Params: []Param{Lone, LonePattern}, Result: shape.BoolType, Func: "MatchValue"},
		{Name: "search", Params: []Param{Lone, LonePattern}, Result: shape.BoolType, Func: "SearchValue"},
		{Name: "value", Params: []Param{Lone}, Card: Optional},
	}
}
