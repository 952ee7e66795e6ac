package differential

import (
	"fmt"
	"math/rand/v2"
	"time"
)

type object = map[string]any

func several[T any](n int, one func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = one(i)
	}
	return items
}

// newInput returns data of the form that the grammar reads, whose main lists have this length.
func newInput(r *rand.Rand, length int) object {
	number := func(int) float64 {
		return pick(r, float64(r.IntN(9)-2), float64(r.IntN(400))/8, float64(r.IntN(1e5))/100)
	}
	word := func(int) string {
		return pick(r, "apple", "Hello world", "olá", "a, b, ab", " lo  ng ", "😀 ok", "x42", "gold")
	}
	tiers := []string{"gold", "silver", "bronze"}
	line := func(int) object {
		return object{"sku": fmt.Sprint("s", r.IntN(4)), "price": float64(r.IntN(160)) / 4, "qty": 1 + r.IntN(3)}
	}
	order := func(i int) object {
		o := object{
			"id": i + 1, "tier": pick(r, tiers...), "amount": 20 + r.IntN(100), "qty": 1 + r.IntN(4), "paid": r.IntN(3) > 0,
			"tags":  several(pick(r, 0, 1, 2, 3), func(int) string { return pick(r, "new", "gift", "rush") }),
			"lines": several(pick(r, 1, 1, 2, 3), line),
		}
		if r.IntN(3) > 0 {
			o["note"] = word(i)
		}
		return o
	}
	var nested func(depth int) any
	nested = func(depth int) any {
		if depth == 0 {
			return pick[any](r, number(0), word(0), nil, true, 0, "")
		}
		list := several(r.IntN(3), func(int) any { return nested(depth - 1) })
		return pick[any](r, list, object{"a": list}, object{"a": object{"b": list}, "c": nested(0)})
	}
	instant := time.UnixMilli(r.Int64N(4e12)).UTC()
	return object{
		"n": number(0), "m": r.IntN(6), "s": word(0), "t": word(0) + "\n\t" + word(0), "b": r.IntN(2) == 0, "z": nil,
		"digits": fmt.Sprint(number(0)), "ms": instant.UnixMilli(), "when": instant.Format(time.RFC3339Nano),
		"nums": several(length, number), "words": several(length, word),
		"grid":  several(length, func(int) []float64 { return several(1+r.IntN(3), number) }),
		"mixed": several(length+2, func(i int) any { return nested(i % 2) }),
		"deep":  several(length, func(int) any { return nested(2) }),
		"shop":  object{"name": word(0), "odd key": word(0), "address": object{"city": word(0), "zip": r.IntN(99999)}},

		"orders":    several(length, order),
		"customers": several(len(tiers), func(i int) object { return object{"tier": tiers[i], "name": fmt.Sprint("c", i), "rate": number(i)} }),
	}
}
