package jsonata

import (
	"math"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Add is `+`.
func Add(a, b value.Value) (value.Value, error) {
	if x, y, ok := operands(a, b); ok {
		return value.Float(x + y), nil
	}
	return noArithmetic(a, "+", b)
}

// Subtract is `-`.
func Subtract(a, b value.Value) (value.Value, error) {
	if x, y, ok := operands(a, b); ok {
		return value.Float(x - y), nil
	}
	return noArithmetic(a, "-", b)
}

// Multiply is `*`.
func Multiply(a, b value.Value) (value.Value, error) {
	if x, y, ok := operands(a, b); ok {
		return value.Float(x * y), nil
	}
	return noArithmetic(a, "*", b)
}

// Divide is `/`.
func Divide(a, b value.Value) (value.Value, error) {
	if x, y, ok := operands(a, b); ok {
		return value.Float(x / y), nil
	}
	return noArithmetic(a, "/", b)
}

// Modulo is `%`.
func Modulo(a, b value.Value) (value.Value, error) {
	if x, y, ok := operands(a, b); ok {
		return value.Float(query.Modulo(x, y)), nil
	}
	return noArithmetic(a, "%", b)
}

func operands(a, b value.Value) (x, y float64, ok bool) {
	x, y = query.Number(a), query.Number(b)
	return x, y, isFinite(x) && isFinite(y)
}

// noArithmetic gives undefined, unless an operand is there and is no finite number.
func noArithmetic(a value.Value, operator string, b value.Value) (value.Value, error) {
	if err := checkNumber(a, "T2001", "before "+operator); err != nil {
		return value.Value{}, err
	}
	return value.Value{}, checkNumber(b, "T2002", "after "+operator)
}

func checkNumber(v value.Value, problem fault.Code, place string) error {
	switch n := query.Number(v); {
	case isFinite(n) || !v.Exists():
		return nil
	case math.IsInf(n, 0):
		return outOfRange(n)
	case v.Kind() == value.KindNumber:
		return Errorf(problem, "expected a number %s, got NaN", place)
	}
	return Errorf(problem, "expected a number %s, got %s", place, v.Kind())
}

// Negate is the unary `-`.
func Negate(v value.Value) (value.Value, error) {
	if err := checkNumber(v, "D1002", "after -"); err != nil || !v.Exists() {
		return value.Value{}, err
	}
	return value.Float(-query.Number(v)), nil
}

// Less is `<`.
func Less(a, b value.Value) (value.Value, error) {
	order, ok, err := compare(a, "<", b)
	return outcome(order < 0, ok), err
}

// LessOrEqual is `<=`.
func LessOrEqual(a, b value.Value) (value.Value, error) {
	order, ok, err := compare(a, "<=", b)
	return outcome(order <= 0, ok), err
}

// Greater is `>`.
func Greater(a, b value.Value) (value.Value, error) {
	order, ok, err := compare(a, ">", b)
	return outcome(order > 0, ok), err
}

// GreaterOrEqual is `>=`.
func GreaterOrEqual(a, b value.Value) (value.Value, error) {
	order, ok, err := compare(a, ">=", b)
	return outcome(order >= 0, ok), err
}

func outcome(holds, defined bool) value.Value {
	if defined {
		return value.Bool(holds)
	}
	return value.Value{}
}

func isOrdered(v value.Value) bool {
	return v.Kind() == value.KindNumber || v.Kind() == value.KindString
}

// compare gives an order of NaN, for which no relation holds, if a number is NaN.
func compare(a value.Value, operator string, b value.Value) (order float64, defined bool, err error) {
	if x, y := query.Number(a), query.Number(b); x < y || x > y {
		return x - y, true, nil
	}
	for _, side := range [...]value.Value{a, b} {
		if side.Exists() && !isOrdered(side) {
			return 0, false, Errorf("T2010", "%s compares numbers or strings, not %s", operator, side.Kind())
		}
	}
	switch {
	case !a.Exists() || !b.Exists():
		return 0, false, nil
	case a.Kind() != b.Kind():
		return 0, false, Errorf("T2009", "%s cannot compare %s with %s", operator, a.Kind(), b.Kind())
	case a.Kind() == value.KindNumber && !query.Equal(a, a), b.Kind() == value.KindNumber && !query.Equal(b, b):
		return math.NaN(), true, nil
	}
	return float64(collate(a, b)), true, nil
}

// collate orders two numbers, or two strings by UTF-16 code unit.
func collate(a, b value.Value) int {
	if x, ok := a.Text(); ok {
		y, _ := b.Text()
		return value.CompareNames(x, y)
	}
	order, _ := value.Compare(a, b)
	return order
}

// In is `in`. An array or object is found only where it is that very one.
func In(sought, among value.Value) bool {
	same := query.Equal
	if sought.Depth() > 0 {
		same = func(a, b value.Value) bool { return a.Identity() == b.Identity() }
	}
	for i := range query.Width(among) {
		if same(sought, query.Unpack(among, i)) {
			return true
		}
	}
	return false
}

// Fresh returns a constant array or object as one that [In] tells from all others.
func Fresh(v value.Value) value.Value { return v.WithChildren(v.AppendChildren(nil)) }

// Concat is `&`.
func Concat(parts ...value.Value) (string, error) {
	texts, size := make([]string, 0, 8), int64(0)
	for _, part := range parts {
		text, err := Text(part, false)
		if size += int64(len(text)); err == nil {
			err = query.CheckSize(0, size)
		}
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	return query.Concat(texts...)
}

// Range is `..`.
func Range(from, to value.Value) (value.Value, error) {
	first, last := query.Number(from), query.Number(to)
	switch {
	case from.Exists() && (!isFinite(first) || first != math.Trunc(first)):
		return value.Value{}, Errorf("T2003", "expected an integer before .., got %.40s", from)
	case to.Exists() && (!isFinite(last) || last != math.Trunc(last)):
		return value.Value{}, Errorf("T2004", "expected an integer after .., got %.40s", to)
	case !(first <= last):
		return value.Value{}, nil
	case last-first >= query.MaxItems:
		return value.Value{}, Errorf("D2014", "the range has more than %d items", query.MaxItems)
	}
	count := int(last-first) + 1
	items := value.NewArrayBuilder(count)
	for i := range count {
		items.Add(value.Float(first + float64(i)))
	}
	return items.Value(), nil
}

// Array is `[...]`. A part that is an array stands for its items.
func Array(parts ...value.Value) (value.Value, error) {
	count, size := 0, int64(0)
	for _, part := range parts {
		count, size = count+width(part), size+part.Size()
	}
	if err := query.CheckSize(count, size); err != nil {
		return value.Value{}, err
	}
	items := value.NewArrayBuilder(count)
	for _, part := range parts {
		for i := range width(part) {
			items.Place(query.Unpack(part, i))
		}
	}
	return items.Value(), nil
}

// Bounded fails for a value that is beyond the limits of a query.
func Bounded(v value.Value) (value.Value, error) { return v, query.Check(v) }

// Result ends a whole expression.
func Result(v value.Value) (value.Value, error) {
	if err := query.Check(v); err != nil {
		return value.Value{}, err
	}
	plain, err := value.Plain(v)
	if err != nil {
		return plain, Errorf(query.WrongType, "the result is or holds a function")
	}
	return plain, nil
}
