package jsonata

import (
	"slices"

	"github.com/jarengen/jarengen/runtime/query/jsonata/picture"
	"github.com/jarengen/jarengen/runtime/value"
)

func init() {
	for _, row := range []Function{
		{Name: "formatNumber", Signature: "<n-so?:s>", Func: "FormatNumber", Prepare: prepareDecimal},
		{Name: "formatBase", Signature: "<n-n?:s>", Func: "FormatBase"},
		{Name: "formatInteger", Signature: "<n-s:s>", Func: "FormatInteger", Prepare: func(literals []value.Value, _ []bool) (*Prepared, error) {
			return preparePicture("FormatIntegerBy", literals[1], picture.CompileInteger)
		}},
		{Name: "parseInteger", Signature: "<s-s:n>", Func: "ParseInteger", Prepare: func(literals []value.Value, _ []bool) (*Prepared, error) {
			return preparePicture("ParseIntegerBy", literals[1], picture.CompileInteger)
		}},
		{Name: "toMillis", Signature: "<s-s?:n>", Func: "ToMillis", Prepare: func(literals []value.Value, _ []bool) (*Prepared, error) {
			return preparePicture("ToMillisBy", literals[1], picture.CompileReading)
		}},
		{Name: "fromMillis", Signature: "<n-s?s?:s>", Func: "FromMillis", Prepare: func(literals []value.Value, _ []bool) (*Prepared, error) {
			return prepareLayout("FromMillisBy", literals[1], literals[2])
		}},
		{Name: "now", Signature: "<s?s?:s>", Func: "Now", Prepare: func(literals []value.Value, _ []bool) (*Prepared, error) {
			return prepareLayout("NowBy", literals[0], literals[1])
		}},
		{Name: "millis", Signature: "<:n>", Func: "Millis"},
	} {
		row.Package = "query/jsonata/picture"
		Define(row)
	}
}

// preparePicture compiles a picture if it is a literal.
func preparePicture[Plan any](function string, literal value.Value, compile func(string) (Plan, error)) (*Prepared, error) {
	text, ok := literal.Text()
	if !ok {
		return nil, nil
	}
	plan, err := compile(text)
	if err != nil {
		return nil, err
	}
	return &Prepared{Func: function, Plan: plan}, nil
}

func prepareDecimal(literals []value.Value, computed []bool) (*Prepared, error) {
	if slices.Contains(computed[1:], true) {
		return nil, nil
	}
	return preparePicture("FormatNumberBy", literals[1], func(text string) (picture.Decimal, error) {
		return picture.CompileDecimal(text, literals[2])
	})
}

func prepareLayout(function string, literal, zone value.Value) (*Prepared, error) {
	if _, err := picture.ReadZone(zone); err != nil {
		return nil, err
	}
	return preparePicture(function, literal, picture.CompileLayout)
}
