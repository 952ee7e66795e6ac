package jsonata

import "github.com/jarengen/jarengen/gen/internal/jsregexp"

func init() {
	defineIn("query/jsonata/library", []Function{
		{Name: "string", Signature: "<x-b?:s>", Func: "String", Arity: 1},
		{Name: "length", Signature: "<s-:n>", Func: "Length"},
		{Name: "substring", Signature: "<s-nn?:s>", Func: "Substring"},
		{Name: "substringBefore", Signature: "<s-s:s>", Func: "SubstringBefore"},
		{Name: "substringAfter", Signature: "<s-s:s>", Func: "SubstringAfter"},
		{Name: "uppercase", Signature: "<s-:s>", Func: "Uppercase"},
		{Name: "lowercase", Signature: "<s-:s>", Func: "Lowercase"},
		{Name: "trim", Signature: "<s-:s>", Func: "Trim"},
		{Name: "pad", Signature: "<s-ns?:s>", Func: "Pad"},
		{Name: "join", Signature: "<a<s>s?:s>", Func: "Join"},
		{Name: "base64encode", Signature: "<s-:s>", Func: "Base64Encode"},
		{Name: "base64decode", Signature: "<s-:s>", Func: "Base64Decode"},
		{Name: "encodeUrl", Signature: "<s-:s>", Func: "EncodeURL"},
		{Name: "encodeUrlComponent", Signature: "<s-:s>", Func: "EncodeURLComponent"},
		{Name: "decodeUrl", Signature: "<s-:s>", Func: "DecodeURL"},
		{Name: "decodeUrlComponent", Signature: "<s-:s>", Func: "DecodeURLComponent"},

		{Name: "number", Signature: "<(nsb)-:n>", Func: "Number"},
		{Name: "abs", Signature: "<n-:n>", Func: "Abs"},
		{Name: "floor", Signature: "<n-:n>", Func: "Floor"},
		{Name: "ceil", Signature: "<n-:n>", Func: "Ceil"},
		{Name: "round", Signature: "<n-n?:n>", Func: "Round"},
		{Name: "power", Signature: "<n-n:n>", Func: "Power"},
		{Name: "sqrt", Signature: "<n-:n>", Func: "Sqrt"},
		{Name: "sum", Signature: "<a<n>:n>", Func: "Sum"},
		{Name: "max", Signature: "<a<n>:n>", Func: "Max"},
		{Name: "min", Signature: "<a<n>:n>", Func: "Min"},
		{Name: "average", Signature: "<a<n>:n>", Func: "Average"},

		{Name: "boolean", Signature: "<x-:b>", Func: "Boolean"},
		{Name: "not", Signature: "<x-:b>", Func: "Not"},
		{Name: "exists", Signature: "<x:b>", Func: "Exists"},
		{Name: "type", Signature: "<x:s>", Func: "Type"},
		{Name: "error", Signature: "<s?:x>", Func: "Error"},
		{Name: "assert", Signature: "<bs?:x>", Func: "Assert"},

		{Name: "count", Signature: "<a:n>", Func: "Count"},
		{Name: "append", Signature: "<xx:a>", Func: "Append"},
		{Name: "sort", Signature: "<af?:a>", Func: "Sort"},
		{Name: "reverse", Signature: "<a:a>", Func: "Reverse"},
		{Name: "shuffle", Signature: "<a:a>", Func: "Shuffle"},
		{Name: "distinct", Signature: "<x:x>", Func: "Distinct"},
		{Name: "zip", Signature: "<a+>", Func: "Zip", Arity: -1},

		{Name: "keys", Signature: "<x-:a<s>>", Func: "Keys"},
		{Name: "lookup", Signature: "<x-s:x>", Func: "Lookup"},
		{Name: "spread", Signature: "<x-:a<o>>", Func: "Spread"},
		{Name: "merge", Signature: "<a<o>:o>", Func: "Merge"},
		{Name: "clone", Signature: "<(oa)-:o>", Func: "Clone"},

		{Name: "map", Signature: "<af>", Func: "Map"},
		{Name: "each", Signature: "<o-f:a>", Func: "Each"},
		{Name: "filter", Signature: "<af>", Func: "Filter"},
		{Name: "sift", Signature: "<o-f?:o>", Func: "Sift"},
		{Name: "single", Signature: "<af?>", Func: "Single"},
		{Name: "reduce", Signature: "<afj?:j>", Func: "Reduce"},
	})
	defineIn("query/jsonata/pattern", []Function{
		{Name: "contains", Signature: "<s-(sf):b>", Func: "Contains"},
		{Name: "match", Signature: "<s-f<s:o>n?:a<o>>", Func: "Match"},
		{Name: "split", Signature: "<s-(sf)n?:a<s>>", Func: "Split"},
		{Name: "replace", Signature: "<s-(sf)(sf)n?:s>", Func: "Replace"},
	})
	defineIn("query/jsonata/added", []Function{
		{Name: "partition", Signature: "<an:a>", Func: "Partition"},
		{Name: "range", Signature: "<nnn:a>", Func: "Range"},
		{Name: "parse", Signature: "<s-:j>", Func: "Parse"},
		{Name: "uuid", Signature: "<:s>", Func: "UUID"},
		{Name: "random", Signature: "<n?:n>", Func: "Random", Arity: -1},
	})
	Define(Function{Name: "hash", Signature: "<s-s:s>", Package: "query/jsonata/addedhash", Func: "Hash"})
	DefineRegexps(Regexps{
		Package: "query/jsonata/pattern", Func: "New",
		Compile: func(source, flags string) (any, error) { return jsregexp.Translate(source, flags) },
	})
}

func defineIn(pkg string, rows []Function) {
	for _, row := range rows {
		row.Package = pkg
		Define(row)
	}
}
