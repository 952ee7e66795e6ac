package expr

import "github.com/jarengen/jarengen/gen/internal/shape"

func init() {
	for _, row := range spatialRows() {
		row.Package = "query/geo"
		Define(row)
	}
	Define(Operator{
		Name: "$similarity", Params: []Param{ItemIfAny, ItemIfAny}, Result: shape.NumberType, Card: Optional,
		Package: "query/vector", Func: "Similarity", CanFail: true,
	})
}

func spatialRows() []Operator {
	one, two := []Param{ItemIfAny}, []Param{ItemIfAny, ItemIfAny}
	numbers, kind := shape.ArrayOf(shape.NumberType), shape.Member{Name: "type", Type: shape.StringType}
	polygon := shape.ObjectOf(kind, shape.Member{Name: "coordinates", Type: shape.ArrayOf(shape.ArrayOf(numbers))})
	geometry := shape.ObjectOf(kind,
		shape.Member{Name: "coordinates", Type: shape.ArrayOf(shape.AnyType), Optional: true},
		shape.Member{Name: "geometries", Type: shape.ArrayOf(shape.AnyType), Optional: true},
	)
	return []Operator{
		{Name: "$bbox", Params: one, Result: numbers, Card: Optional, Func: "Box", CanFail: true},
		{Name: "$centroid", Params: one, Result: numbers, Card: Optional, Func: "Centroid", CanFail: true},
		{Name: "$area", Params: one, Result: shape.NumberType, Card: Optional, Func: "Area", CanFail: true},
		{Name: "$length", Params: one, Result: shape.NumberType, Card: Optional, Func: "Length", CanFail: true},
		{Name: "$distance", Params: two, Result: shape.NumberType, Card: Optional, Func: "Distance", CanFail: true},
		{Name: "$within", Params: two, Result: shape.BoolType, Func: "Within", CanFail: true, Predicate: true},
		{Name: "$bbox-intersects", Params: two, Result: shape.BoolType, Func: "BoxesIntersect", CanFail: true, Predicate: true},
		{Name: "$geo-simplify", Params: []Param{ItemIfAny, NumberIfAny}, Func: "Simplify", CanFail: true},
		{Name: "$geo-text", Params: one, Result: shape.StringType, Card: Optional, Func: "Text", CanFail: true},
		{Name: "$geo-parse", Params: []Param{TextIfAny}, Result: geometry, Card: Optional, Func: "Parse", CanFail: true},
		{Name: "$geohash", Params: []Param{ItemIfAny, Lone}, Optional: 1, Result: shape.StringType, Card: Optional, Func: "Hash", CanFail: true, Stepwise: true},
		{Name: "$geohash-bounds", Params: []Param{TextIfAny}, Result: polygon, Card: Optional, Func: "HashBounds"},
		{Name: "$geohash-neighbours", Params: []Param{Text}, Result: shape.StringType, Card: Many, Func: "HashNeighbors", CanFail: true},
	}
}
