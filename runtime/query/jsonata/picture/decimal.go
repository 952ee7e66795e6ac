package picture

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/query/jsonata/library"
	"github.com/jarengen/jarengen/runtime/value"
)

// Decimal is a compiled picture of `$formatNumber`, with its options.
type Decimal struct {
	Positive, Negative     Subpicture
	Point, Exponent, Minus string
	Zero                   rune
}

// Subpicture is the picture for numbers of one sign.
type Subpicture struct {
	Prefix, Suffix                       string
	Factor                               float64 // 100 for a percentage
	MinInteger, MinFraction, MaxFraction int     // digits
	MinExponent, Scale                   int     // digits of the exponent, if any, and then of the mantissa's integer part
	Grouping                             Grouping
}

// symbols are the options of `$formatNumber`.
type symbols struct{ point, group, exponent, digit, zero, divider, minus, percent, perMille string }

func readSymbols(options value.Value) (symbols, error) {
	s := symbols{".", ",", "e", "#", "0", ";", "-", "%", "‰"}
	for _, option := range [...]struct {
		name   string
		symbol *string
		single bool
	}{
		{"decimal-separator", &s.point, true}, {"grouping-separator", &s.group, true}, {"exponent-separator", &s.exponent, true},
		{"digit", &s.digit, true}, {"zero-digit", &s.zero, true}, {"pattern-separator", &s.divider, true},
		{"minus-sign", &s.minus, false}, {"percent", &s.percent, false}, {"per-mille", &s.perMille, false},
	} {
		if given := options.Member(option.name); given.Exists() {
			text, _ := given.Text()
			c, size := utf8.DecodeRuneInString(text)
			if text == "" || option.single && (size < len(text) || c > 0xFFFF) {
				return s, jsonata.Unsupported("%s as the option %q", given, option.name)
			}
			*option.symbol = text
		}
	}
	// Where only the decimal separator is set, it is often the default grouping separator.
	others := s.exponent + s.digit + s.divider + s.percent + s.perMille
	if strings.ContainsAny(others, s.point+s.group) || strings.ContainsFunc(others+s.point+s.group, s.isDigit) ||
		strings.Count(others, s.exponent)+strings.Count(others, s.digit)+strings.Count(others, s.divider) > 3 {
		return s, jsonata.Unsupported("one character for two options")
	}
	return s, nil
}

func (s symbols) zeroRune() rune {
	zero, _ := utf8.DecodeRuneInString(s.zero)
	return zero
}

func (s symbols) isDigit(c rune) bool { return s.zeroRune() <= c && c <= s.zeroRune()+9 }

// standard returns the default symbol for c, or a blank for a character that is only text.
func (s symbols) standard(c rune) rune {
	if s.isDigit(c) {
		return '0'
	}
	return rune(" .,#e"[1+slices.Index([]string{s.point, s.group, s.digit, s.exponent}, string(c))])
}

// CompileDecimal reads a picture of `$formatNumber`. The options may be absent.
func CompileDecimal(picture string, options value.Value) (Decimal, error) {
	s, err := readSymbols(options)
	if err != nil {
		return Decimal{}, err
	}
	p := Decimal{Point: s.point, Exponent: s.exponent, Minus: s.minus, Zero: s.zeroRune()}
	positive, negative, both := strings.Cut(picture, s.divider)
	if strings.Contains(negative, s.divider) {
		return p, jsonata.Errorf("D3080", "the number picture %q has more than two parts", picture)
	}
	if p.Positive, err = s.compile(positive); err != nil {
		return p, err
	}
	if both {
		p.Negative, err = s.compile(negative)
	} else {
		p.Negative = p.Positive
		p.Negative.Prefix = s.minus + p.Positive.Prefix
	}
	return p, err
}

func (s symbols) compile(picture string) (Subpicture, error) {
	isText := func(c rune) bool { return s.standard(c) == ' ' || s.standard(c) == 'e' }
	start := span(picture, isText)
	body := strings.TrimRightFunc(picture[start:], isText)
	p := Subpicture{Prefix: picture[:start], Suffix: picture[start+len(body):], Factor: 1}
	body = strings.Map(s.standard, body)
	mantissa, exponent, scientific := strings.Cut(body, "e")
	integer, fraction, _ := strings.Cut(mantissa, ".")
	percents, perMilles := strings.Count(picture, s.percent), strings.Count(picture, s.perMille)

	for _, rule := range [...]struct {
		broken bool
		code   fault.Code
		fault  string
	}{
		{strings.Count(body, ".") > 1, "D3081", "several decimal separators"},
		{percents > 1, "D3082", "several percent signs"},
		{perMilles > 1, "D3083", "several per-mille signs"},
		{percents+perMilles > 1, "D3084", "both a percent and a per-mille sign"},
		{!strings.ContainsAny(mantissa, "0#"), "D3085", "no digit"},
		{strings.Contains(body, " "), "D3086", "text among its digits"},
		{strings.Contains(body, ",.") || strings.Contains(body, ".,"), "D3087", "a grouping separator next to the decimal separator"},
		{strings.HasSuffix(integer, ","), "D3088", "a grouping separator after its last digit"},
		{strings.Contains(body, ",,"), "D3089", "two grouping separators in a row"},
		{strings.Contains(strings.TrimLeft(integer, "#,"), "#"), "D3090", "an optional digit after a mandatory one in its integer part"},
		{strings.Contains(strings.TrimRight(fraction, "#,"), "#"), "D3091", "an optional digit before a mandatory one in its fraction"},
		{scientific && percents+perMilles > 0, "D3092", "both an exponent and a percent or per-mille sign"},
		{strings.Trim(exponent, "0") != "" || !scientific && strings.HasPrefix(p.Suffix, s.exponent), "D3093", "an exponent that is not mandatory digits"},
	} {
		if rule.broken {
			return p, jsonata.Errorf(rule.code, "the number picture %q has %s", picture, rule.fault)
		}
	}

	p.MinInteger, p.MinFraction, p.MaxFraction = strings.Count(integer, "0"), strings.Count(fraction, "0"), len(fraction)
	p.MinExponent, p.Scale = len(exponent), p.MinInteger
	switch {
	case strings.Contains(fraction, ","):
		return p, jsonata.Unsupported("grouping in the fraction of the number picture %q", picture)
	case max(p.MaxFraction, p.Scale) > maxDigits:
		return p, jsonata.Unsupported("a number picture with over %d digits on a side", maxDigits)
	case scientific && (p.Prefix != "" || p.MinInteger+p.MaxFraction == 0):
		return p, jsonata.Unsupported("an exponent after a prefix or after only optional digits, as in the number picture %q,", picture)
	case p.MinInteger == 0 && (p.MaxFraction == 0 || scientific && strings.Contains(integer, "#")):
		p.MinInteger = 1
	case p.MinInteger+p.MinFraction == 0:
		p.MinFraction = 1
	}
	if percents > 0 {
		p.Factor = 100
	} else if perMilles > 0 {
		p.Factor = 1000
	}
	var separators Separators
	digits := 0
	for _, group := range slices.Backward(strings.Split(integer, ",")[1:]) {
		digits += len(group)
		separators = append(separators, Separator{digits, s.group})
	}
	p.Grouping = newGrouping(separators)
	return p, nil
}

const maxDigits = 100

// FormatNumber is `$formatNumber`.
func FormatNumber(ctx context.Context, number, picture, options value.Value) (value.Value, error) {
	p, err := compiled(picture, func(text string) (Decimal, error) { return CompileDecimal(text, options) })
	if err != nil && number.Exists() {
		return value.Value{}, err
	}
	return FormatNumberBy(ctx, p, number, picture, options)
}

// FormatNumberBy is [FormatNumber] with a compiled picture.
func FormatNumberBy(_ context.Context, p Decimal, number, _, _ value.Value) (value.Value, error) {
	n, ok := number.Float()
	if !ok {
		return value.Value{}, nil
	}
	return textResult(p.format(n))
}

func (p Decimal) format(n float64) (string, error) {
	part := &p.Positive
	if n < 0 {
		part = &p.Negative
	}
	mantissa, exponent := math.Abs(n*part.Factor), 0
	if part.MinExponent > 0 && mantissa > 0 && mantissa <= math.MaxFloat64 {
		// Stepping by tens gives JSONata's rounding, and its 10.0e0 for ten.
		for ; mantissa < math.Pow10(part.Scale-1); exponent-- {
			mantissa *= 10
		}
		for ; mantissa > math.Pow10(part.Scale); exponent++ {
			mantissa /= 10
		}
	}
	if !(mantissa < 1e21) {
		return "", jsonata.Unsupported("writing out %s, which is not below 1e21,", value.Float(mantissa))
	}
	integer, fraction, _ := strings.Cut(fixed(mantissa, part.MaxFraction), ".")
	text, err := part.Grouping.apply(padded(strings.TrimLeft(integer, "0"), part.MinInteger))
	text = part.Prefix + p.inFamily(text)
	if fraction = fraction[:max(part.MinFraction, len(strings.TrimRight(fraction, "0")))]; fraction != "" {
		text += p.Point + p.inFamily(fraction)
	}
	if part.MinExponent > 0 {
		if text += p.Exponent; exponent < 0 {
			text += p.Minus
		}
		text += p.inFamily(padded(strconv.Itoa(max(exponent, -exponent)), part.MinExponent))
	}
	return text + part.Suffix, err
}

func (p Decimal) inFamily(digits string) string {
	return strings.Map(func(c rune) rune {
		if isDigit(c) {
			return c - '0' + p.Zero
		}
		return c
	}, digits)
}

// fixed rounds as `$round` does, and then writes as ECMAScript's toFixed does.
func fixed(n float64, places int) string {
	const certainDigits = 15
	rounded, _ := library.Round(context.Background(), value.Float(n), value.Int(int64(places))) // it fails for no finite number
	n, _ = rounded.Float()
	if text := strconv.FormatFloat(n, 'f', places, 64); len(text) <= certainDigits {
		return text
	}
	return new(big.Rat).SetFloat64(n).FloatString(places) // a tie goes up here, and to even in strconv
}
