package expr

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/query/series"
	"github.com/jarengen/jarengen/runtime/value"
)

func init() {
	number, numberOrNull := shape.NumberType, shape.Join(shape.NumberType, shape.NullType)
	point := shape.ObjectOf(
		shape.Member{Name: "at", Type: number}, shape.Member{Name: "count", Type: number}, shape.Member{Name: "value", Type: numberOrNull},
	)
	pair := shape.ObjectOf(
		shape.Member{Name: "left", Type: shape.AnyType}, shape.Member{Name: "right", Type: shape.AnyType},
		shape.Member{Name: "distance", Type: numberOrNull},
	)
	rows, bucket := []Param{Items, Verbatim}, []Param{ItemIfAny, ItemIfAny, Item, Verbatim}
	defineTemporal("query/series", []Operator{
		{Name: "$overlaps", Params: []Param{ItemIfAny, ItemIfAny}, Result: shape.BoolType, Func: "Overlaps"},
		{Name: "$time-bucket", Params: bucket, Optional: 2, Result: number, Func: "BucketComputed", Prepare: prepareBucket},
		{Name: "$resample", Params: rows, Result: point, Card: Many, Func: "Resample", Prepare: prepareResample},
		{Name: "$rolling", Params: rows, Result: point, Card: Many, Func: "Rolling", Prepare: prepareRolling},
		{Name: "$asof", Params: []Param{Items, Items, Verbatim}, Optional: 1, Result: pair, Card: Many, Func: "AsOf", Prepare: prepareAsOf},
	})
}

func prepareBucket(p *Parser, call *Call, args []doc.Node) {
	if len(args) == 2 {
		call.Args = append(call.Args, &Literal{At(call.Pointer), value.Null()})
	}
	clock := p.settings(call, args, 3, clockSettings...).clock()
	call.Plan = clock
	every, isLiteral := call.Args[1].(*Literal)
	if origin, ok := call.Args[2].(*Literal); ok && isLiteral {
		ladder, err := series.NewLadder(every.Value, origin.Value, clock)
		if err != nil {
			p.Refuse(BadPhrase, args[1], "$time-bucket: %v", err)
		}
		call.specialize("Bucket", ItemIfAny, Verbatim)
		call.Args, call.Plan = call.Args[:2], ladder
	}
}

func prepareResample(p *Parser, call *Call, args []doc.Node) {
	s := p.settings(call, args, 1, append([]string{"every", "origin", "start", "end", "aggregate", "fill", "at", "value"}, clockSettings...)...)
	spec := series.ResampleSpec{
		Ladder: series.Ladder{Every: s.width("every"), Clock: s.clock()},
		Start:  s.bound("start"), End: s.bound("end"), Aggregate: s.aggregate(),
		Fill: choice(s, "fill", series.Omit, series.Null, series.Zero, series.Carry, series.Linear),
		At:   s.selector("at"), Value: s.selector("value"),
	}
	spec.Ladder.Origin = spec.Ladder.Clock.Origin()
	if origin := s.bound("origin"); origin.Given {
		spec.Ladder.Origin = origin.At
	}
	if spec.Start.Given && spec.End.Given && spec.End.At <= spec.Start.At {
		s.refuse("end", "it must come after the start")
	}
	call.Plan = spec
}

func prepareRolling(p *Parser, call *Call, args []doc.Node) {
	s := p.settings(call, args, 1, append([]string{"width", "aggregate", "minPeriods", "at", "value"}, clockSettings...)...)
	call.Plan = series.RollingSpec{
		Width: s.width("width"), Clock: s.clock(), Aggregate: s.aggregate(), MinPeriods: s.count("minPeriods"),
		At: s.selector("at"), Value: s.selector("value"),
	}
}

func prepareAsOf(p *Parser, call *Call, args []doc.Node) {
	s := p.settings(call, args, 2, "direction", "tolerance", "by", "leftAt", "rightAt")
	tolerance, limited := setting(s, "tolerance", series.SpanOf)
	if tolerance.Months != 0 {
		s.refuse("tolerance", "years and months have no fixed length")
	}
	call.Plan = series.AsOfSpec{
		Direction: choice(s, "direction", series.Backward, series.Forward, series.Nearest),
		Tolerance: tolerance.Milliseconds, HasTolerance: limited,
		By: s.selector("by"), LeftAt: s.selector("leftAt"), RightAt: s.selector("rightAt"),
	}
}
