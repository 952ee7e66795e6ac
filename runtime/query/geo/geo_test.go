package geo_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/geo"
	"github.com/jarengen/jarengen/runtime/value"
)

const (
	radius = 6_371_008.8
	square = `[[0,0],[4,0],[4,4],[0,4],[0,0]]`
	hole   = `[[1,1],[3,1],[3,3],[1,3],[1,1]]`
)

func geometry(kind, coordinates string) value.Value {
	return value.MustParse(fmt.Sprintf(`{"type":%q,"coordinates":%s}`, kind, coordinates))
}

func features(geometries ...value.Value) value.Value {
	var list value.ArrayBuilder
	for _, g := range geometries {
		list.Add(value.MustParse(`{"type":"Feature","properties":{"coordinates":[99,99]}}`).With("geometry", g))
	}
	return value.MustParse(`{"type":"FeatureCollection"}`).With("features", list.Value())
}

func at(lon, lat float64) value.Value { return value.Array(value.Float(lon), value.Float(lat)) }

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func number(v value.Value, err error) float64 {
	n, ok := must(v, err).Float()
	if !ok {
		return math.NaN()
	}
	return n
}

func text(v value.Value, err error) string { return query.Spell(must(v, err)) }

func TestMeasuresAgreeWithTheSphere(t *testing.T) {
	const quarter, octant, precision = math.Pi * radius / 2, math.Pi * radius * radius / 2, 1e-12
	assert.InEpsilon(t, quarter, number(geo.Distance(at(20, 0), at(-70, 90))), precision)
	assert.InEpsilon(t, 2*quarter, number(geo.Distance(at(0, 0), at(180, 0))), precision)
	assert.InEpsilon(t, quarter/45, number(geo.Distance(at(179, 0), at(-179, 0))), precision)
	assert.InDelta(t, 0, number(geo.Distance(at(0, 100), at(180, 80))), 1, "one place, written twice")

	for _, ring := range []string{`[[0,0],[90,0],[90,90],[0,90],[0,0]]`, `[[0,90],[90,90],[90,0],[0,0]]`} {
		shapes := features(geometry("Polygon", "["+ring+"]"), value.Null(), geometry("LineString", `[[0,0],null,[0,90]]`), at(1, 2))
		assert.InEpsilon(t, octant, number(geo.Area(shapes)), precision, ring)
		assert.InEpsilon(t, 4*quarter, number(geo.Length(shapes)), precision, ring)
	}
	area := func(rings string) float64 { return number(geo.Area(geometry("Polygon", "["+rings+"]"))) }
	assert.Equal(t, area(square)-area(hole), area(square+","+hole))
	assert.Zero(t, area(hole+","+square))
	assert.Zero(t, number(geo.Area(features())))
}

func TestBoxesAndCentroids(t *testing.T) {
	shapes := features(geometry("Polygon", "["+square+"]"), geometry("Point", `[-2,10,500]`))
	assert.Equal(t, `[-2,0,4,10]`, text(geo.Box(shapes)))
	assert.Equal(t, `[1,3]`, text(geo.Centroid(shapes)))
	assert.True(t, must(geo.BoxesIntersect(shapes, at(4, 10))))
	for _, outside := range []value.Value{at(-3, 5), at(5, 5), at(0, -1), at(0, 11), features()} {
		assert.False(t, must(geo.BoxesIntersect(shapes, outside)), outside)
	}
}

func TestWhatIsNotFiniteHasNoMeasure(t *testing.T) {
	for _, bad := range []value.Value{at(math.NaN(), 0), at(0, math.Inf(-1)), at(math.Inf(1), 0)} {
		shapes := features(geometry("Polygon", "["+square+"]"), value.MustParse(`{"type":"Point"}`).With("coordinates", bad))
		for _, measure := range []func(value.Value) (value.Value, error){geo.Box, geo.Centroid, geo.Area, geo.Length, geo.Text} {
			assert.False(t, must(measure(shapes)).Exists())
		}
		assert.False(t, must(geo.Distance(at(1, 1), shapes)).Exists())
		assert.False(t, must(geo.Hash(shapes)).Exists())
		assert.False(t, must(geo.Within(at(1, 1), shapes)))
		assert.False(t, must(geo.BoxesIntersect(at(1, 1), shapes)))
	}
}

func TestErrorsNameTheArgument(t *testing.T) {
	failure := func(_ any, err error) error { return query.At("/q", err) }
	good, bad := at(1, 2), value.String("here")
	for pointer, err := range map[string]error{
		"/q/$bbox":              failure(geo.Box(bad)),
		"/q/$centroid":          failure(geo.Centroid(value.Null())),
		"/q/$area":              failure(geo.Area(bad)),
		"/q/$length":            failure(geo.Length(bad)),
		"/q/$geo-text":          failure(geo.Text(bad)),
		"/q/$distance/0":        failure(geo.Distance(bad, bad)),
		"/q/$distance/1":        failure(geo.Distance(features(), bad)),
		"/q/$within/1":          failure(geo.Within(good, bad)),
		"/q/$bbox-intersects/0": failure(geo.BoxesIntersect(bad, good)),
		"/q/$geohash/0":         failure(geo.Hash(bad)),
		"/q/$geohash/1":         failure(geo.Hash(good, value.Float(2.5))),
		"/q/$geo-simplify/0":    failure(geo.Simplify(bad, 0)),
		"/q/$geo-simplify/1":    failure(geo.Simplify(good, math.NaN())),
	} {
		var coded *fault.Error
		require.ErrorAs(t, query.At("/elsewhere", err), &coded, pointer)
		assert.Equal(t, query.WrongType, coded.Code, pointer)
		assert.Equal(t, pointer, coded.Pointer)
	}
}

func TestWithinIncludesEveryBoundary(t *testing.T) {
	for _, rings := range []string{square + "," + hole, `[[0,4],[4,4],[4,0],[0,0]],[[1,3],[3,3],[3,1],[1,1]]`} {
		frame := geometry("MultiPolygon", "[[],["+rings+"]]")
		for x := -1.; x <= 5; x += 0.5 {
			for y := -1.; y <= 5; y += 0.5 {
				fromMiddle := max(math.Abs(x-2), math.Abs(y-2))
				assert.Equal(t, 1 <= fromMiddle && fromMiddle <= 2, must(geo.Within(at(x, y), frame)), "%v, %v", x, y)
			}
		}
	}
	assert.False(t, must(geo.Within(at(0, 0), geometry("LineString", square))))
}

func TestWithinIsExactBesideAnEdge(t *testing.T) {
	below := geometry("Polygon", `[[[-12,-12],[24,-12],[24,24]]]`)
	for i := range 16 {
		for j := range 16 {
			p := at(0.5+float64(i)*0x1p-53, 0.5+float64(j)*0x1p-53)
			assert.Equal(t, j <= i, must(geo.Within(p, below)), p)
		}
	}
}

func TestGeohashCellsHoldTheirPlaceAndTouchTheirNeighbors(t *testing.T) {
	assert.Equal(t, "u4pruydqqvj", text(geo.Hash(at(10.40744, 57.64911), value.Int(11))))
	assert.Equal(t, "s00000000", text(geo.Hash(at(0, 0))))
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		p := at(random.Float64()*180-90, random.Float64()*90-45)
		hash := text(geo.Hash(p, value.Int(1+random.Int64N(12))))
		assert.True(t, must(geo.Within(p, geo.HashBounds(hash))), hash)
		edges := must(geo.Box(geo.HashBounds(hash)))
		edge := func(i int) float64 { return number(edges.Index(i), nil) }
		width, height := edge(2)-edge(0), edge(3)-edge(1)
		neighbors := must(geo.HashNeighbors(hash))
		require.Len(t, neighbors, 9)
		for i, neighbor := range neighbors {
			middle := at(edge(0)+width*(float64(i%3)-0.5), edge(1)+height*(1.5-float64(i/3)))
			assert.Equal(t, text(geo.Hash(middle, value.Int(int64(len(hash))))), query.Spell(neighbor))
		}
	}
}

func TestGeohashAtTheEndsOfTheMap(t *testing.T) {
	assert.Equal(t, `["zx","zz","bp","zw","zy","bn"]`, value.Array(must(geo.HashNeighbors("zz"))...).String())
	assert.Equal(t, `["r","2","3","p","0","1"]`, value.Array(must(geo.HashNeighbors("0"))...).String())
	for _, hash := range []string{"", "a", "U", "sé"} {
		assert.False(t, geo.HashBounds(hash).Exists(), hash)
		assert.Empty(t, must(geo.HashNeighbors(hash)), hash)
	}
}

func TestSimplify(t *testing.T) {
	for _, c := range []struct {
		kind, from, to string
		tolerance      float64
	}{
		{"LineString", `[[0,0],[1,0.5],[2,0,7],[3,5],[4,0]]`, `[[0,0],[2,0,7],[3,5],[4,0]]`, 1},
		{"LineString", `[[0,0],[1,1],[2,0]]`, `[[0,0],[2,0]]`, 1},
		{"LineString", `[[0,0],[5,0],[2,0]]`, `[[0,0],[5,0],[2,0]]`, 1},
		{"LineString", `[[0,0],[1,0],[2,0]]`, `[[0,0],[1,0],[2,0]]`, 0},
		{"MultiLineString", `[[[0,0],null,[2,0]],[],3]`, `[[[0,0],null,[2,0]],[],3]`, 1},
		{"MultiPoint", `[[0,0],[1,0],[2,0]]`, `[[0,0],[1,0],[2,0]]`, 1},
		{"MultiPolygon", `[[[[0,0],[2,0],[4,0],[4,4],[0,4],[0,0]],` + hole + `]]`, `[[` + square + `,` + hole + `]]`, 2},
	} {
		got := must(geo.Simplify(features(geometry(c.kind, c.from)), c.tolerance))
		assert.Equal(t, features(geometry(c.kind, c.to)).String(), got.String())
	}
}

func TestWellKnownTextRoundTrips(t *testing.T) {
	for _, wkt := range []string{
		"POINT (1e+21 -0.1)", "POINT EMPTY", "MULTIPOINT ((1 2), (3 4))", "LINESTRING (1 2, 3 4)",
		"MULTILINESTRING ((1 2, 3 4), (5 6, 7 8))", "POLYGON ((0 0, 1 0, 1 1, 0 0))", "MULTIPOLYGON (((0 0, 1 0, 1 1, 0 0)))",
		"GEOMETRYCOLLECTION (GEOMETRYCOLLECTION EMPTY, POINT (1 2))",
	} {
		assert.Equal(t, wkt, text(geo.Text(must(geo.Parse(wkt)))))
		for end := range len(wkt) {
			assert.False(t, must(geo.Parse(wkt[:end])).Exists(), wkt[:end])
		}
	}
	assert.Equal(t, "GEOMETRYCOLLECTION (POINT (1 2))", text(geo.Text(features(value.Null(), geometry("Point", `[1,2,3]`)))))
	for _, unspellable := range []value.Value{geometry("Circle", `[1,2]`), geometry("Point", `[1]`), geometry("Polygon", `[[]]`)} {
		assert.False(t, must(geo.Text(unspellable)).Exists(), unspellable)
	}
}

func TestParseIsStrict(t *testing.T) {
	for wkt, coordinates := range map[string]string{
		"point(+1.\n.5)":                       `[1,0.5]`,
		"POINT M (1 2 3)":                      `[1,2]`,
		"POINT ZM (1 2 3 4)":                   `[1,2,3]`,
		"MULTIPOINT (1 2 3,(4 5 6))":           `[[1,2,3],[4,5,6]]`,
		" POINT (1 2)":                         ``,
		"POINT (1 2) ":                         ``,
		"POINT (1-2)":                          ``,
		"POINT (1 2 3 4)":                      ``,
		"POINT Z (1 2)":                        ``,
		"POINT (1 2, 3 4)":                     ``,
		"LINESTRING (1 2)":                     ``,
		"LINESTRING (1 2, 3 4 5)":              ``,
		"POLYGON ((0 0, 1 0, 0 0))":            ``,
		"POLYGON ((0 0, 1 0, 1 1, 0 1))":       ``,
		"POLYGON M((0 0 1,1 0 1,1 1 1,0 0 2))": ``,
	} {
		assert.Equal(t, coordinates, query.Spell(must(geo.Parse(wkt)).Member("coordinates")), wkt)
	}
	nested := func(n int) string {
		return strings.Repeat("GEOMETRYCOLLECTION(", n) + "POINT EMPTY" + strings.Repeat(")", n)
	}
	assert.True(t, must(geo.Parse(nested(8))).Exists())
	assert.False(t, must(geo.Parse(nested(9))).Exists())
}
