package geo

import (
	"strings"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// A geohash's bits, five to a character, halve the longitudes and the latitudes in turn.
const (
	alphabet  = "0123456789bcdefghjkmnpqrstuvwxyz"
	digitBits = 5

	defaultPrecision = 9
	maxPrecision     = 12
)

// The axes, numbered as the parity of their bits.
const (
	lonAxis = 0
	latAxis = 1
)

// cell holds the values of a geohash's characters.
type cell []byte

func parseCell(hash string) (cell, bool) {
	c := make(cell, len(hash))
	for i := range c {
		digit := strings.IndexByte(alphabet, hash[i])
		if digit < 0 {
			return nil, false
		}
		c[i] = byte(digit)
	}
	return c, hash != ""
}

func (c cell) value() value.Value {
	hash := make([]byte, len(c))
	for i, digit := range c {
		hash[i] = alphabet[digit]
	}
	return value.String(string(hash))
}

func (c cell) bits() int { return len(c) * digitBits }

func mask(bit int) byte { return 1 << (digitBits - 1 - bit%digitBits) }

func (c cell) has(bit int) bool { return c[bit/digitBits]&mask(bit) != 0 }

func (c cell) flip(bit int) { c[bit/digitBits] ^= mask(bit) }

// move adds -1, 0 or 1 to the number that an axis's bits spell, and reports whether that wrapped around.
func (c cell) move(axis, step int) (wrapped bool) {
	if step == 0 {
		return false
	}
	for bit := c.bits() - 1; bit >= 0; bit-- {
		if bit%2 != axis {
			continue
		}
		if c.flip(bit); c.has(bit) == (step > 0) {
			return false
		}
	}
	return true
}

// narrow halves the globe a number of times, keeping the eastern or northern half where upper says so.
func narrow(bits int, upper func(bit int, middle float64) bool) box {
	low, high := [2]float64{-180, -90}, [2]float64{180, 90}
	for bit := range bits {
		axis := bit % 2
		if middle := (low[axis] + high[axis]) / 2; upper(bit, middle) {
			low[axis] = middle
		} else {
			high[axis] = middle
		}
	}
	return box{low[lonAxis], low[latAxis], high[lonAxis], high[latAxis]}
}

// Hash is `$geohash`.
func Hash(v value.Value, precision ...value.Value) (value.Value, error) {
	p, ok := centroidOf(v)
	if !ok {
		return value.Value{}, check("$geohash/0", v)
	}
	length := int64(defaultPrecision)
	if len(precision) > 0 {
		if length, ok = precision[0].Int(); !ok || length < 1 || length > maxPrecision {
			return value.Value{}, query.BadArgument("$geohash/1", "the precision must be one integer from 1 to %d", maxPrecision)
		}
	}
	c, target := make(cell, length), [2]float64{p.lon, p.lat}
	narrow(c.bits(), func(bit int, middle float64) bool {
		if target[bit%2] >= middle {
			c.flip(bit)
		}
		return c.has(bit)
	})
	return c.value(), nil
}

// HashBounds is `$geohash-bounds`.
func HashBounds(hash string) value.Value {
	c, ok := parseCell(hash)
	if !ok {
		return value.Value{}
	}
	b := narrow(c.bits(), func(bit int, _ float64) bool { return c.has(bit) })
	start := position{b.west, b.south}.value()
	ring := value.Array(start, position{b.east, b.south}.value(), position{b.east, b.north}.value(), position{b.west, b.north}.value(), start)
	return newGeometry(polygon, value.Array(ring))
}

// HashNeighbors is `$geohash-neighbours`.
func HashNeighbors(hash string) ([]value.Value, error) {
	const around = 9
	middle, ok := parseCell(hash)
	if !ok {
		return nil, nil
	}
	if err := query.CheckSize(around, around*int64(len(hash))); err != nil {
		return nil, err
	}
	cells, c := make([]value.Value, 0, around), make(cell, len(middle))
	for north := 1; north >= -1; north-- {
		for east := -1; east <= 1; east++ {
			copy(c, middle)
			c.move(lonAxis, east)
			if pastPole := c.move(latAxis, north); !pastPole {
				cells = append(cells, c.value())
			}
		}
	}
	return cells, nil
}
