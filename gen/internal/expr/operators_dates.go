package expr

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/query/dates"
)

const datesPackage = "query/dates"

func init() {
	for name, function := range map[string]string{
		"$is-date": "IsDate", "$is-time": "IsTime", "$is-datetime": "IsDateTime", "$is-duration": "IsDuration",
	} {
		Define(Operator{Name: name, Params: []Param{Lone}, Result: shape.BoolType, Package: datesPackage, Func: function})
	}
	Define(Operator{Name: "date", Params: []Param{ItemIfAny}, Package: datesPackage, Func: "Checked", CanFail: true})
	defineTemporal(datesPackage, dateRows())
}

// defineTemporal adds rows that can fail, and whose errors are placed from their operands.
func defineTemporal(pkg string, rows []Operator) {
	for _, row := range rows {
		prepare := row.Prepare
		row.Package, row.CanFail = pkg, true
		row.Prepare = func(p *Parser, call *Call, args []doc.Node) {
			if call.Pointer += "/" + row.Name; prepare != nil {
				prepare(p, call, args)
			}
		}
		Define(row)
	}
}

func dateRows() []Operator {
	date, withUnit, shift := []Param{TextIfAny}, []Param{TextIfAny, Text}, []Param{TextIfAny, NumberIfAny, Text}
	text, number := shape.StringType, shape.NumberType
	rows := []Operator{
		{Name: "$offset", Params: date, Result: number, Card: Optional, Func: "Offset"},
		{Name: "$datetime", Params: []Param{NumberIfAny}, Result: text, Func: "DateTime"},
		{Name: "$date-add", Params: shift, Optional: 1, Result: text, Func: "Add", Stepwise: true, Prepare: prepareShift},
		{Name: "$date-sub", Params: shift, Optional: 1, Result: text, Func: "Sub", Stepwise: true, Prepare: prepareShift},
		{Name: "$start-of", Params: withUnit, Result: text, Func: "StartOf", Stepwise: true},
		{Name: "$end-of", Params: withUnit, Result: text, Func: "EndOf", Stepwise: true},
		{Name: "$date-diff", Params: []Param{TextIfAny, TextIfAny, Text}, Result: number, Func: "Diff"},
		{Name: "$date-format", Params: []Param{TextIfAny, Item}, Result: text, Func: "FormatComputed", Stepwise: true, Prepare: prepareFormat},
	}
	for name, function := range map[string]string{
		"$year": "Year", "$quarter": "Quarter", "$month": "Month", "$week": "Week", "$week-year": "WeekYear", "$day": "Day",
		"$weekday": "Weekday", "$hours": "Hours", "$minutes": "Minutes", "$seconds": "Seconds", "$epoch": "Epoch",
	} {
		rows = append(rows, Operator{Name: name, Params: date, Result: number, Func: function})
	}
	return rows
}

// specialize has the call use another function of its operator's package.
func (e *Call) specialize(function string, params ...Param) {
	op := *e.Op
	op.Func, op.Params = function, params
	e.Op = &op
}

func prepareShift(_ *Parser, call *Call, args []doc.Node) {
	if len(args) == 2 {
		call.specialize(call.Op.Func+"Duration", TextIfAny, TextIfAny)
	}
	// A malformed date is an error even when there turns out to be nothing to add.
	if _, certain := call.Args[1].(*Literal); !certain {
		call.Args[0] = NewCall(args[0].Pointer, "date", call.Args[0])
	}
}

func prepareFormat(p *Parser, call *Call, args []doc.Node) {
	literal, ok := call.Args[1].(*Literal)
	if !ok {
		return
	}
	if pattern, ok := literal.Value.Text(); ok {
		layout, err := dates.Compile(pattern)
		if err != nil {
			p.Refuse(BadPhrase, args[1], "%v", err)
		}
		call.specialize("Format", TextIfAny, Verbatim)
		call.Plan = layout
	}
}
