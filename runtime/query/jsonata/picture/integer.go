package picture

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// Integer is a compiled picture of `$formatInteger` and `$parseInteger`.
type Integer struct {
	Numbering           string // one of A, a, I, i, W, w and Ww; empty for digits
	Ordinal             bool
	Mandatory, Optional int // digits
	Grouping            Grouping
}

// CompileInteger reads a picture of `$formatInteger` or `$parseInteger`.
func CompileInteger(picture string) (Integer, error) {
	var p Integer
	token := picture
	if at := strings.LastIndexByte(picture, ';'); at >= 0 {
		token, p.Ordinal = picture[:at], strings.HasPrefix(picture[at+1:], "o")
	}
	switch token {
	case "A", "a", "I", "i", "W", "w", "Ww":
		p.Numbering = token
		return p, nil
	}
	var separators Separators
	previous := 0
	for _, c := range slices.Backward([]rune(token)) {
		switch digits := p.Mandatory + p.Optional; {
		case isDigit(c):
			p.Mandatory++
		case c == '#':
			p.Optional++
		case unicode.IsDigit(c) || c > 0xFFFF:
			return p, jsonata.Unsupported("the character %q in the integer picture %q", c, picture)
		case digits > previous:
			separators, previous = append(separators, Separator{digits, string(c)}), digits
		case strings.ContainsFunc(token, isDigit):
			return p, jsonata.Unsupported("a separator that no digit follows, in the integer picture %q,", picture)
		}
	}
	if p.Mandatory == 0 {
		return p, jsonata.Errorf("D3130", "the integer picture %q has no digit and is none of A, a, I, i, W, w and Ww", picture)
	}
	p.Grouping = newGrouping(separators)
	return p, nil
}

// FormatInteger is `$formatInteger`.
func FormatInteger(ctx context.Context, number, picture value.Value) (value.Value, error) {
	p, err := compiled(picture, CompileInteger)
	if err != nil && number.Exists() {
		return value.Value{}, err
	}
	return FormatIntegerBy(ctx, p, number, picture)
}

// FormatIntegerBy is [FormatInteger] with a compiled picture.
func FormatIntegerBy(_ context.Context, p Integer, number, _ value.Value) (value.Value, error) {
	f, ok := number.Float()
	if !ok {
		return value.Value{}, nil
	}
	n, err := whole(math.Floor(f))
	if err != nil {
		return value.Value{}, err
	}
	return textResult(p.format(n))
}

func (p Integer) format(n int64) (string, error) {
	if n < 0 {
		text, err := p.format(-n)
		return "-" + text, err
	}
	var text string
	switch p.Numbering {
	case "":
		digits, err := p.Grouping.apply(padded(strconv.FormatInt(n, 10), p.Mandatory))
		if err == nil && p.Ordinal {
			digits += ordinalSuffix(digits)
		}
		return digits, err
	case "A", "a":
		text = letters(n)
	case "I", "i":
		if n > maxRoman {
			return "", jsonata.Unsupported("a Roman numeral above %d", maxRoman)
		}
		text = roman(n)
	default:
		text = words(n, p.Ordinal)
	}
	return inCase(text, p.Numbering), nil
}

// inCase gives text, which is in title case, the case of a model such as "W", "w" or "Ww".
func inCase(text, model string) string {
	switch {
	case len(model) > 1:
		return text
	case model[0] < 'a':
		return strings.ToUpper(text)
	default:
		return strings.ToLower(text)
	}
}

func ordinalSuffix(digits string) string {
	if last := strings.IndexByte("123", digits[len(digits)-1]); last >= 0 && !strings.HasSuffix(digits[:len(digits)-1], "1") {
		return [...]string{"st", "nd", "rd"}[last]
	}
	return "th"
}

// ParseInteger is `$parseInteger`.
func ParseInteger(ctx context.Context, text, picture value.Value) (value.Value, error) {
	p, err := compiled(picture, CompileInteger)
	if err != nil && text.Exists() {
		return value.Value{}, err
	}
	return ParseIntegerBy(ctx, p, text, picture)
}

// ParseIntegerBy is [ParseInteger] with a compiled picture.
func ParseIntegerBy(_ context.Context, p Integer, text, _ value.Value) (value.Value, error) {
	s, ok := text.Text()
	if !ok {
		return value.Value{}, nil
	}
	n, ok := p.parse(s)
	if !ok || max(n, -n) > maxWhole {
		return value.Value{}, jsonata.Unsupported("reading %q, which is not an integer as the picture writes one,", s)
	}
	return value.Int(n), nil
}

func (p Integer) parse(text string) (n int64, ok bool) {
	switch p.Numbering {
	case "":
		return p.parseDigits(text)
	case "A", "a":
		n = readLetters(strings.ToUpper(text))
	case "I", "i":
		n = readRoman(strings.ToUpper(text))
	default:
		return readWords(text)
	}
	written, err := p.format(n)
	return n, err == nil && n >= 0 && written == text
}

// parseDigits ignores whatever follows the number, as ECMAScript's parseInt does.
func (p Integer) parseDigits(text string) (int64, bool) {
	if p.Ordinal {
		characters := []rune(text)
		text = string(characters[:max(0, len(characters)-len("th"))])
	}
	for _, s := range p.Grouping.Separators {
		if p.Grouping.Repeats && s.Text != "," && strings.ContainsAny(text, s.Text+",") {
			return 0, false // JSONata would stop at the first separator
		}
		text = strings.ReplaceAll(text, s.Text, "")
	}
	text = strings.TrimLeft(text, " \t\r\n")
	unsigned := strings.TrimLeft(text, "+-")
	rest := unsigned[span(unsigned, isDigit):]
	n, err := strconv.ParseInt(strings.TrimSuffix(text, rest), 10, 55)
	return n, err == nil && !strings.HasPrefix(strings.ToLower(unsigned), "0x")
}

// FormatBase is `$formatBase`.
func FormatBase(_ context.Context, number, radix value.Value) (value.Value, error) {
	f, ok := number.Float()
	if !ok {
		return value.Value{}, nil
	}
	base := 10.0
	if given, ok := radix.Float(); ok {
		base = math.RoundToEven(given)
	}
	if !(2 <= base && base <= 36) {
		return value.Value{}, jsonata.Errorf("D3100", "the radix %s is not between 2 and 36", radix)
	}
	n, err := whole(math.RoundToEven(f))
	return textResult(strconv.FormatInt(n, int(base)), err)
}
