package dates

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/internal/calendar"
	"github.com/jarengen/jarengen/runtime/value"
)

// Layout is a compiled pattern of `$date-format`.
type Layout []Piece

// Piece is fixed text and then, unless it is empty, a token.
type Piece struct{ Text, Token string }

var (
	nameTokens = []string{"MMMM", "MMM", "EEEE", "EEE", "a"}
	// A token comes before those that it begins with.
	tokens = []string{
		"yyyy", "yy", "y", "Q", "MM", "M", "ww", "w", "DDD", "D", "dd", "d", "E",
		"HH", "H", "hh", "h", "mm", "m", "ss", "s", "SSS", "S", "XXX", "XX", "X",
	}
)

// Compile reads a Unicode LDML pattern. Letters that are no token stand for themselves.
func Compile(pattern string) (Layout, error) {
	var layout Layout
	err := scan(pattern, func(piece Piece) error {
		layout = append(layout, piece)
		return nil
	})
	return layout, err
}

func scan(pattern string, take func(Piece) error) error {
	var text []byte
	quoted := false
	for pattern != "" {
		begins := func(token string) bool { return !quoted && strings.HasPrefix(pattern, token) }
		if i := slices.IndexFunc(nameTokens, begins); i >= 0 {
			return fmt.Errorf("%s in a date pattern needs the names of a language; use a number, or put text in 'quotes'", nameTokens[i])
		}
		size := 1
		switch i := slices.IndexFunc(tokens, begins); {
		case i >= 0:
			if err := take(Piece{string(text), tokens[i]}); err != nil {
				return err
			}
			text, size = text[:0], len(tokens[i])
		case strings.HasPrefix(pattern, "''"):
			text, size = append(text, '\''), 2
		case pattern[0] == '\'':
			quoted = !quoted
		default:
			text = append(text, pattern[0])
		}
		pattern = pattern[size:]
	}
	switch {
	case quoted:
		return errors.New("a quote in the date pattern is not closed")
	case len(text) > 0:
		return take(Piece{Text: string(text)})
	}
	return nil
}

// Format is `$date-format` with a literal pattern.
func Format(text string, layout Layout) (string, error) {
	m, err := parse(text)
	out := make([]byte, 0, 32)
	for i := 0; i < len(layout) && err == nil; i++ {
		out, err = layout[i].append(out, m)
	}
	if err != nil {
		return "", query.BadOperand(0, err)
	}
	return string(out), nil
}

// FormatComputed is `$date-format` with a pattern that the query computes.
func FormatComputed(text string, pattern value.Value) (string, error) {
	source, ok := pattern.Text()
	if !ok {
		return "", query.BadOperand(1, fmt.Errorf("expected a date pattern, got %s", pattern.Kind()))
	}
	m, err := parse(text)
	if err != nil {
		return "", query.BadOperand(0, err)
	}
	var out []byte
	err = scan(source, func(piece Piece) (err error) {
		if out, err = piece.append(out, m); err != nil {
			return err
		}
		return query.CheckSize(1, int64(len(out)))
	})
	if err != nil && !errors.Is(err, query.TooLarge) {
		err = query.BadOperand(1, err)
	}
	return string(out), err
}

func (p Piece) append(dst []byte, m calendar.Moment) ([]byte, error) {
	dst = append(dst, p.Text...)
	switch {
	case p.Token == "" || p.Token[0] == 'X' && !m.HasOffset:
		return dst, nil
	case p.Token[0] != 'X':
		n, unit := field(m, p.Token)
		return calendar.AppendPadded(dst, n, len(p.Token)), m.Require(unit)
	case p.Token != "X" && m.Offset == 0:
		return append(dst, 'Z'), nil
	case p.Token == "XX":
		return calendar.AppendOffset(dst, m.Offset, ""), nil
	}
	return calendar.AppendOffset(dst, m.Offset, ":"), nil
}

// field returns the number that a token stands for, and the unit that it is read from.
func field(m calendar.Moment, token string) (int, calendar.Unit) {
	switch token {
	case "yyyy", "y":
		return m.Year, calendar.Year
	case "yy":
		return m.Year % 100, calendar.Year
	case "Q":
		return m.Quarter(), calendar.Quarter
	case "MM", "M":
		return m.Month, calendar.Month
	case "ww", "w":
		_, week := m.Midnight().ISOWeek()
		return week, calendar.Week
	case "DDD", "D":
		return m.Midnight().YearDay(), calendar.Day
	case "dd", "d":
		return m.Day, calendar.Day
	case "E":
		return m.Weekday(), calendar.Day
	case "HH", "H":
		return m.Hour, calendar.Hour
	case "hh", "h":
		return (m.Hour+11)%12 + 1, calendar.Hour
	case "mm", "m":
		return m.Minute, calendar.Minute
	case "ss", "s":
		return int(m.Second), calendar.Second
	}
	nanoseconds := int64(math.Round(m.Second*1e9)) % 1e9
	return int(float64(nanoseconds) / math.Pow10(9-len(token))), calendar.Second
}
