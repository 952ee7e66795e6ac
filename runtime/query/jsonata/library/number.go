package library

import (
	"context"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// Number is `$number`.
func Number(_ context.Context, v value.Value) (value.Value, error) {
	if truth, ok := v.Bool(); ok {
		if truth {
			return value.Int(1), nil
		}
		return value.Int(0), nil
	}
	text, ok := v.Text()
	if !ok {
		return v, nil
	}
	if n, ok := parseNumber(text); ok {
		return value.Float(n), nil
	}
	return value.Value{}, jsonata.Errorf("D3030", "the string %.80q is not a number", text)
}

func parseNumber(text string) (float64, bool) {
	const longestFinite = 1100
	if len(text) > 2 && text[0] == '0' && strings.IndexByte("xXoObB", text[1]) >= 0 {
		if len(text) > longestFinite || strings.Contains(text, "_") {
			return 0, false
		}
		integer, ok := new(big.Int).SetString(text, 0)
		if !ok {
			return 0, false
		}
		n, _ := integer.Float64()
		return n, true
	}
	// ParseFloat also takes names, a leading plus, and a point with digits on one side only.
	digitFirst := func(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }
	_, fraction, hasPoint := strings.Cut(text, ".")
	if !digitFirst(strings.TrimPrefix(text, "-")) || hasPoint && !digitFirst(fraction) || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}

// onNumber applies a function to a number, and passes undefined on.
func onNumber(number value.Value, change func(float64) float64) (value.Value, error) {
	if n, ok := number.Float(); ok {
		return value.Float(change(n)), nil
	}
	return value.Value{}, nil
}

// Abs is `$abs`.
func Abs(_ context.Context, n value.Value) (value.Value, error) { return onNumber(n, math.Abs) }

// Floor is `$floor`.
func Floor(_ context.Context, n value.Value) (value.Value, error) { return onNumber(n, math.Floor) }

// Ceil is `$ceil`.
func Ceil(_ context.Context, n value.Value) (value.Value, error) { return onNumber(n, math.Ceil) }

// Round is `$round`: half to even, of the number as it is written in decimal.
func Round(_ context.Context, number, precision value.Value) (value.Value, error) {
	return onNumber(number, func(n float64) float64 {
		if places, _ := precision.Float(); query.Nonzero(places) {
			n = shift(math.RoundToEven(shift(n, places)), -places)
		} else {
			n = math.RoundToEven(n)
		}
		if n == 0 {
			return 0 // and not -0
		}
		return n
	})
}

// shift moves the decimal point. It gives NaN unless n is finite and places is whole.
func shift(n, places float64) float64 {
	digits, exponent, finite := strings.Cut(strconv.FormatFloat(n, 'e', -1, 64), "e")
	if !finite || places != math.Trunc(places) || math.Abs(places) >= 1e21 {
		return math.NaN()
	}
	power, _ := strconv.ParseFloat(exponent, 64)
	n, _ = strconv.ParseFloat(digits+"e"+strconv.FormatFloat(power+places, 'f', 0, 64), 64)
	return n
}

// Sqrt is `$sqrt`.
func Sqrt(_ context.Context, n value.Value) (value.Value, error) {
	if query.Number(n) < 0 {
		return value.Value{}, jsonata.Errorf("D3060", "the number %s has no square root", n)
	}
	return onNumber(n, math.Sqrt)
}

// Power is `$power`.
func Power(_ context.Context, base, exponent value.Value) (value.Value, error) {
	x, ok := base.Float()
	if !ok {
		return value.Value{}, nil
	}
	y := query.Number(exponent)
	result := math.Pow(x, y)
	if !isFinite(result) || math.Abs(x) == 1 && !isFinite(y) {
		return value.Value{}, jsonata.Errorf("D3061", "%s to the power of %s is not a finite number", base, value.Float(y))
	}
	exact := x == math.Trunc(x) && y == math.Trunc(y) && y >= 0 && math.Abs(result) < 1<<53
	if !exact && result != 0 && isFinite(x) && math.Abs(y) < 1<<63 {
		result = math.Copysign(nearestPower(math.Abs(x), y), result)
	}
	return value.Float(result), nil
}

// nearestPower is for a result within range. That of math.Pow can be several places off, and differs between processors.
func nearestPower(x, y float64) float64 {
	const precision = 160
	wide := func(n float64) *big.Float { return big.NewFloat(n).SetPrec(precision) }
	whole, fraction := math.Modf(math.Abs(y))
	result := wide(1)
	for square, bits := wide(x), uint64(whole); bits > 0; bits >>= 1 {
		if bits&1 == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	for root, i := wide(x), 0; fraction > 0 && i < precision; i++ {
		root.Sqrt(root)
		if whole, fraction = math.Modf(2 * fraction); whole == 1 {
			result.Mul(result, root)
		}
	}
	if y < 0 {
		result.Quo(wide(1), result)
	}
	n, _ := result.Float64()
	return n
}

func isFinite(n float64) bool { return math.Abs(n) <= math.MaxFloat64 }

// Sum is `$sum`.
func Sum(_ context.Context, numbers value.Value) (value.Value, error) {
	if !numbers.Exists() {
		return numbers, nil
	}
	return value.Float(total(numbers)), nil
}

// Average is `$average`.
func Average(_ context.Context, numbers value.Value) (value.Value, error) {
	if numbers.Len() == 0 {
		return value.Value{}, nil
	}
	return value.Float(total(numbers) / float64(numbers.Len())), nil
}

func total(numbers value.Value) (sum float64) {
	for i := range numbers.Len() {
		sum += query.Number(numbers.Child(i))
	}
	return sum
}

// Max is `$max`.
func Max(_ context.Context, numbers value.Value) (value.Value, error) {
	return extreme(numbers, 1), nil
}

// Min is `$min`.
func Min(_ context.Context, numbers value.Value) (value.Value, error) {
	return extreme(numbers, -1), nil
}

// extreme returns the item that lies furthest in a direction, or NaN if there is one.
func extreme(numbers value.Value, direction int) value.Value {
	best := numbers.Child(0)
	for _, n := range numbers.Items() {
		if math.IsNaN(query.Number(n)) {
			return n
		}
		if order, _ := value.Compare(n, best); order*direction > 0 {
			best = n
		}
	}
	return best
}
