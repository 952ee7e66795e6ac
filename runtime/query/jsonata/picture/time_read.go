package picture

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jarengen/jarengen/runtime/query/chance"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// descending lists the components of a time from the largest.
const descending = "YMDHmsf"

// CompileReading reads a picture of `$toMillis`.
func CompileReading(picture string) (Layout, error) {
	layout, err := CompileLayout(picture)
	if err != nil {
		return nil, err
	}
	for _, p := range layout {
		if p.isOneOf("WwXxCE") {
			return nil, jsonata.Unsupported("reading the component [%s]", p.Component)
		}
		if p.MaxWidth > 0 && p.Number.Optional > 0 {
			return nil, jsonata.Unsupported("reading the component [%s] with both optional digits and a greatest width", p.Component)
		}
		if n := p.Number; n.Numbering != "" || n.Grouping.Separators != nil && (!p.isOneOf("Zz") || !n.Grouping.Repeats) {
			return nil, jsonata.Unsupported("reading the component [%s] as words, letters, a Roman numeral or grouped digits", p.Component)
		}
	}
	given := layout.components("YMdDHPhmsf")
	if given == "Yd" || given != "" && strings.Contains(descending, strings.Replace(given, "Ph", "H", 1)) {
		return layout, nil
	}
	return nil, jsonata.Errorf("D3136", "the date picture %q has neither a run of the components Y, M, D, H (or h and P), m, s and f, nor just Y and d", picture)
}

// components returns those of the letters that the layout has.
func (l Layout) components(letters string) string {
	return strings.Map(func(letter rune) rune {
		if slices.ContainsFunc(l, func(p Piece) bool { return p.Component == string(letter) }) {
			return letter
		}
		return -1
	}, letters)
}

// ToMillis is `$toMillis`.
func ToMillis(ctx context.Context, text, picture value.Value) (value.Value, error) {
	s, ok := text.Text()
	if !ok {
		return value.Value{}, nil
	}
	if !picture.Exists() {
		return numberResult(readISO(s))
	}
	layout, err := compiled(picture, CompileReading)
	if err != nil {
		return value.Value{}, err
	}
	return ToMillisBy(ctx, layout, text, picture)
}

// ToMillisBy is [ToMillis] with a compiled picture. Text that does not fit it gives undefined.
func ToMillisBy(ctx context.Context, layout Layout, text, _ value.Value) (value.Value, error) {
	const maxText = 1000 // bounds the backtracking
	s, ok := text.Text()
	if len(s) > maxText {
		return value.Value{}, jsonata.Unsupported("reading a date of over %d bytes", maxText)
	}
	m := matcher{layout: layout, fields: make([]string, len(layout))}
	if !ok || !m.match(0, s) {
		return value.Value{}, nil
	}
	var parts ['z' + 1]int // by the component's letter
	for i, p := range layout {
		if p.Component != "" {
			n, err := p.read(m.fields[i])
			if err != nil {
				return value.Value{}, err
			}
			parts[strings.Replace(p.Component, "z", "Z", 1)[0]] = n
		}
	}
	given := layout.components("YMDdHPmsf")
	if strings.Contains(given, "P") {
		if parts['H'] = parts['h']; parts['H'] == 12 {
			parts['H'] = 0
		}
		parts['H'] += 12 * parts['P']
	}
	if strings.Contains(given, "d") {
		parts['D'] = parts['d']
	} else if !strings.Contains(given, "D") {
		parts['D'] = 1
	}
	// What is larger than the first component is taken from the present.
	if larger, _, _ := strings.Cut(descending, strings.Replace(given[:1], "P", "H", 1)); larger != "" {
		present := chance.From(ctx).Now().UTC()
		for _, letter := range []byte(larger) {
			parts[letter] = component(present, letter)
		}
	}
	if parts['Y'] < 100 {
		parts['Y'] += 1900
	}
	t := time.Date(parts['Y'], time.Month(max(1, parts['M'])), parts['D'], parts['H'], parts['m'], parts['s'], 0, time.UTC)
	millis := t.UnixMilli() + int64(parts['f']) - int64(parts['Z'])*60_000
	if math.Abs(float64(millis)) > maxMillis {
		return value.Value{}, jsonata.Unsupported("the time %q, over 100 million days from 1970,", s)
	}
	return value.Int(millis), nil
}

// matcher splits text among the pieces of a layout. An earlier piece takes as much as it can.
type matcher struct {
	layout Layout
	fields []string
	failed map[[2]int]bool // by piece and bytes left
}

func (m *matcher) match(i int, text string) bool {
	if i == len(m.layout) {
		return text == ""
	}
	place := [2]int{i, len(text)}
	if m.failed[place] {
		return false
	}
	least, most := m.layout[i].extent(text)
	for n := most; n >= least; n-- {
		if m.fields[i] = text[:n]; m.match(i+1, text[n:]) {
			return true
		}
	}
	if m.failed == nil {
		m.failed = map[[2]int]bool{}
	}
	m.failed[place] = true
	return false
}

func hasPrefixFold(text, prefix string) bool {
	return strings.EqualFold(text[:min(len(text), len(prefix))], prefix)
}

// extent returns the range of lengths that the piece can take from the start of text. It may be empty.
func (p Piece) extent(text string) (least, most int) {
	switch {
	case p.Component == "":
		if hasPrefixFold(text, p.Text) {
			return len(p.Text), len(p.Text)
		}
		return 1, 0
	case p.Name != "":
		return 1, span(text, func(c rune) bool { return 'a' <= c|' ' && c|' ' <= 'z' })
	case p.isOneOf("Zz"):
		return p.zoneExtent(text)
	}
	digits := span(text, isDigit)
	least, most = p.Number.Mandatory, p.Number.Mandatory+p.Number.Optional
	if !p.isOneOf("YMD") || most == 1 && p.MaxWidth == 0 {
		least, most = 1, digits
	}
	if !p.Number.Ordinal {
		return least, min(most, digits)
	}
	for _, suffix := range [...]string{"st", "nd", "rd", "th"} {
		if least <= digits && digits <= most && hasPrefixFold(text[digits:], suffix) {
			return digits + len(suffix), digits + len(suffix)
		}
	}
	return 1, 0
}

func (p Piece) zoneExtent(text string) (least, most int) {
	at := 0
	if p.Component == "z" {
		if at = len("GMT"); !hasPrefixFold(text, "GMT") {
			return 1, 0
		}
	}
	if !strings.HasPrefix(text[at:], "+") && !strings.HasPrefix(text[at:], "-") {
		return 1, 0
	}
	at++
	for _, s := range p.Number.Grouping.Separators {
		hours := span(text[at:], isDigit)
		if hours == 0 || !strings.HasPrefix(text[at+hours:], s.Text) {
			return 1, 0
		}
		at += hours + len(s.Text)
	}
	return at + 1, at + span(text[at:], isDigit)
}

// read returns the number that a matched field stands for: for a time zone, its minutes.
func (p Piece) read(field string) (int, error) {
	const maxField = 9_999_999
	switch {
	case p.Component == "F":
		return 0, nil
	case p.isOneOf("Zz"):
		return p.readZone(field)
	case p.Component == "P":
		if i := slices.Index([]string{"am", "pm", "AM", "PM"}, field); i >= 0 {
			return i % 2, nil
		}
	case p.Name != "":
		for month := time.December; month >= time.January; month-- {
			if p.clipped(month.String()) == field {
				return int(month), nil
			}
		}
	default:
		if n, err := strconv.Atoi(field[:span(field, isDigit)]); err == nil && n <= maxField && (n > 0 || !p.isOneOf("dh")) && (n <= 366 || p.Component != "d") {
			return n, nil
		}
	}
	return 0, jsonata.Unsupported("reading %q as the component [%s]", field, p.Component)
}

func (p Piece) readZone(field string) (int, error) {
	signed := field[strings.IndexAny(field, "+-"):]
	cut := min(len("+00"), len(signed))
	hoursText, minutesText := signed[:cut], signed[cut:]
	for _, s := range p.Number.Grouping.Separators {
		cut = 1 + span(signed[1:], isDigit)
		hoursText, minutesText = signed[:cut], signed[cut+len(s.Text):]
	}
	hours, hoursErr := strconv.ParseInt(hoursText, 10, 16)
	minutes, minutesErr := strconv.ParseInt("0"+minutesText, 10, 16)
	if hoursErr != nil || minutesErr != nil {
		return 0, jsonata.Unsupported("the time zone %q", field)
	}
	return int(hours*60 + minutes), checkZone(field, signed[0] == '-', minutes != 0)
}
