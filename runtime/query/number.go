package query

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Quotient is `$idiv`.
func Quotient(a, b float64) (float64, error) { return Truncated(a, b), checkDivisor(b) }

// Remainder is `$mod`.
func Remainder(a, b float64) (float64, error) { return Modulo(a, b), checkDivisor(b) }

func checkDivisor(b float64) error {
	if b == 0 {
		return Raise(DivisionByZero, "", "division by zero")
	}
	return nil
}

// Truncated is [Quotient] for a divisor that is not zero.
func Truncated(a, b float64) float64 {
	if math.IsInf(a, 0) {
		return math.NaN()
	}
	return math.Trunc(a / b)
}

// Modulo is [Remainder] for a divisor that is not zero.
func Modulo(a, b float64) float64 {
	// math.Mod is slow, and most operands are counts.
	if a >= 1 && b >= 1 && isSafeInteger(a) && isSafeInteger(b) {
		return float64(int64(a) % int64(b))
	}
	return math.Mod(a, b)
}

func isSafeInteger(n float64) bool { return math.Abs(n) < 1<<53 && n == math.Trunc(n) }

// Range returns the bounds of a `$range`, which is bounded when it may have only [MaxRange] items.
func Range(from, to float64, bounded bool) (first, last int64, err error) {
	switch {
	case !isSafeInteger(from) || !isSafeInteger(to):
		return 0, 0, fault.New(WrongType, "", "a range lies between integers below 2^53, not %s and %s", value.Float(from), value.Float(to))
	case bounded && to-from >= MaxRange:
		return 0, 0, fault.New(RangeTooLong, "", "the range has more than %d items", MaxRange)
	}
	return int64(from), int64(to), nil
}

// ToNumber is `$number`.
func ToNumber(v value.Value) (value.Value, error) {
	switch v.Kind() {
	case value.KindAbsent, value.KindNumber:
		return v, nil
	case value.KindBool:
		if Truth(v) {
			return value.Float(1), nil
		}
		return value.Float(0), nil
	case value.KindString:
		return parseNumber(Spell(v))
	}
	return value.Value{}, Want(WrongType, "", "a number, string or boolean", v.Kind())
}

func parseNumber(text string) (value.Value, error) {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	// These ends leave JSON's grammar only a number, without space around it.
	if text == "" || text[0] != '-' && !isDigit(text[0]) || !isDigit(text[len(text)-1]) || !json.Valid([]byte(text)) {
		return value.Value{}, fault.New(WrongType, "", "%.40q is not a number", text)
	}
	if number, err := value.Parse(text); err == nil {
		return number, nil
	}
	infinity, _ := strconv.ParseFloat(text, 64) // the only fault left is its range
	return value.Float(infinity), nil
}
