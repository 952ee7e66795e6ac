package typegen

// leaf is a type without random parts.
type leaf struct {
	name     string
	scalar   bool
	literals []string
	rare     []string // values that JSON cannot hold
}

var (
	texts = []string{`""`, `"a"`, `"gold"`, `"<é\"\n>"`, `"bad\xff\xc3"`, `"😀"`, `"12"`}
	cents = leaf{name: "Cents", scalar: true, literals: []string{"0", "1", "-250", "1<<53 + 1"}}
)

var leaves = []leaf{
	{name: "bool", scalar: true, literals: []string{"false", "true"}},
	{name: "string", scalar: true, literals: texts},
	{name: "Tier", scalar: true, literals: texts},
	{name: "int", scalar: true, literals: []string{"0", "1", "2", "-7", "750"}},
	{name: "int8", scalar: true, literals: []string{"0", "127", "-128"}},
	{name: "uint8", scalar: true, literals: []string{"0", "1", "255"}},
	{name: "Octet", scalar: true, literals: []string{"0", "1", "255"}},
	{name: "int64", scalar: true, literals: []string{"0", "2", "1 << 53", "1<<53 + 1", "math.MaxInt64", "math.MinInt64"}},
	{name: "uint64", scalar: true, literals: []string{"0", "2", "1 << 63", "math.MaxUint64"}},
	cents,
	{
		name: "float64", scalar: true, rare: []string{"math.NaN()", "math.Inf(1)"},
		literals: []string{"0", "math.Copysign(0, -1)", "0.1", "2", "-2.5", "750", "1e-7", "1e21", "1.5e300"},
	},
	{
		name: "float32", scalar: true, rare: []string{"math.NaN()", "math.Inf(-1)"},
		literals: []string{"0", "0.1", "2", "1e-6", "7.038531e-26", "123456789", "math.MaxFloat32"},
	},
	{name: "json.Number", scalar: true, literals: []string{`""`, `"1.50"`, `"-3e2"`, `"9007199254740993"`}, rare: []string{`"0x1"`, `" 1"`}},
	{name: "Bytes", literals: []string{"nil", `""`, `"\x00\xffhi"`}},
	{name: "json.RawMessage", literals: []string{"nil", "` {\"b\": 1, \"a\": [null]}`", `"2"`}, rare: []string{`"{"`, `""`}},
	{
		name: "time.Time", rare: []string{"time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)"},
		literals: []string{"time.Time{}", "time.Unix(1700000000, 120).UTC()", `time.Unix(86400, 0).In(time.FixedZone("", 5400))`},
	},
	{name: "value.Value", literals: []string{"value.Value{}", "value.Null()", "value.Int(2)", "value.MustParse(`{\"z\":1,\"a\":[]}`)"}},
	{name: "any", rare: []string{"func() {}", "math.NaN()"}, literals: []string{
		"nil", "2", "true", `"gold"`, "float32(0.1)", "Cents(3)", "[]any{1.5, nil}", "[]string(nil)",
		`map[string]any{"b": 1, "a": Level(1)}`, "Page[int]{First: 1}",
	}},
	{name: "Level", literals: []string{"0", "1", "2"}, rare: []string{"9"}},
	{name: "Point", literals: []string{"Point{}", "Point{1, 2}"}},
	{name: "Window", literals: []string{"Window{}", "Window{From: 3, To: 3}", "Window{To: 4}"}},
}

var keys = []leaf{
	{name: "string", literals: []string{`""`, `"a"`, `"B"`, `"total"`, `"😀"`, `"\uff01"`}},
	{name: "Tier", literals: []string{`"gold"`, `"a"`, `"z\xff"`}},
	{name: "int", literals: []string{"-1", "2", "10"}},
	{name: "uint64", literals: []string{"0", "math.MaxUint64"}},
	{name: "Level", literals: []string{"0", "1", "2"}},
}
