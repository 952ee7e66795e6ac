package picture

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jarengen/jarengen/runtime/query/chance"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// maxMillis is the range of an ECMAScript date on either side of 1970.
const maxMillis = 8.64e15

// isoLayout is "[Y0001]-[M01]-[D01]T[H01]:[m01]:[s01].[f001][Z01:01t]".
var isoLayout = Layout{
	{Component: "Y", Number: Integer{Mandatory: 4}}, {Text: "-"},
	{Component: "M", Number: Integer{Mandatory: 2}}, {Text: "-"},
	{Component: "D", Number: Integer{Mandatory: 2}}, {Text: "T"},
	{Component: "H", Number: Integer{Mandatory: 2}}, {Text: ":"},
	{Component: "m", Number: Integer{Mandatory: 2}}, {Text: ":"},
	{Component: "s", Number: Integer{Mandatory: 2}}, {Text: "."},
	{Component: "f", Number: Integer{Mandatory: 3}},
	{Component: "Z", Number: Integer{Mandatory: 4, Grouping: Grouping{Separators{{2, ":"}}, true}}, Zulu: true},
}

// Millis is `$millis`.
func Millis(ctx context.Context) (value.Value, error) { return now(ctx), nil }

func now(ctx context.Context) value.Value { return value.Int(chance.From(ctx).Now().UnixMilli()) }

// Now is `$now`.
func Now(ctx context.Context, picture, zone value.Value) (value.Value, error) {
	return FromMillis(ctx, now(ctx), picture, zone)
}

// NowBy is [Now] with a compiled picture.
func NowBy(ctx context.Context, layout Layout, picture, zone value.Value) (value.Value, error) {
	return FromMillisBy(ctx, layout, now(ctx), picture, zone)
}

// FromMillis is `$fromMillis`.
func FromMillis(ctx context.Context, millis, picture, zone value.Value) (value.Value, error) {
	layout := isoLayout
	if text, ok := picture.Text(); ok && millis.Exists() {
		var err error
		if layout, err = CompileLayout(text); err != nil {
			return value.Value{}, err
		}
	}
	return FromMillisBy(ctx, layout, millis, picture, zone)
}

// FromMillisBy is [FromMillis] with a compiled picture.
func FromMillisBy(_ context.Context, layout Layout, millis, _, zone value.Value) (value.Value, error) {
	n, ok := millis.Float()
	if !ok {
		return value.Value{}, nil
	}
	hhmm, err := ReadZone(zone)
	if err != nil {
		return value.Value{}, err
	}
	if n += float64((hhmm/100*60 + hhmm%100) * 60_000); !(math.Abs(n) <= maxMillis) {
		return value.Value{}, jsonata.Unsupported("the time %s, over 100 million days from 1970,", millis)
	}
	t := time.UnixMilli(int64(n)).UTC()
	var text strings.Builder
	for i := range layout {
		written, err := layout[i].write(t, hhmm)
		if err != nil {
			return value.Value{}, err
		}
		text.WriteString(written)
	}
	return value.String(text.String()), nil
}

// ReadZone reads a time zone such as "-0500" as the number -500. An absent one is UTC.
func ReadZone(zone value.Value) (hhmm int64, err error) {
	text, ok := zone.Text()
	if !ok {
		return 0, nil
	}
	if hhmm, err = strconv.ParseInt(text, 10, 16); err != nil || max(hhmm, -hhmm) > 9999 {
		return 0, jsonata.Unsupported("the time zone %q, which is not of the form ±HHMM,", text)
	}
	return hhmm, checkZone(text, hhmm < 0, hhmm%100 != 0)
}

// checkZone refuses the zones for which JSONata is an hour out.
func checkZone(text string, west, hasMinutes bool) error {
	if west && hasMinutes {
		return jsonata.Unsupported("the time zone %q, west of UTC by a part of an hour,", text)
	}
	return nil
}

func (p Piece) write(t time.Time, hhmm int64) (string, error) {
	switch {
	case p.Component == "":
		return p.Text, nil
	case p.isOneOf("Zz"):
		return p.writeZone(hhmm)
	case p.isOneOf("CE"):
		return "ISO", nil
	case p.Component == "P":
		return inCase([...]string{"am", "pm"}[t.Hour()/12], p.Name), nil
	case p.isOneOf("dWwXx") && t.Year() <= 100:
		return "", jsonata.Unsupported("the component [%s] before the year 101", p.Component)
	}
	n := component(t, p.Component[0])
	switch {
	case p.Name != "" && p.Component == "F":
		return inCase(p.clipped(t.Weekday().String()), p.Name), nil
	case p.Name != "":
		return inCase(p.clipped(time.Month(n).String()), p.Name), nil
	case p.Component == "Y":
		const longestYear = 6
		if digits := p.Number.Mandatory + p.Number.Optional; p.MaxWidth > 0 || digits > 1 {
			n %= int(math.Pow10(min(cmp.Or(p.MaxWidth, digits), longestYear)))
		}
	}
	return p.Number.format(int64(n))
}

func component(t time.Time, letter byte) int {
	switch letter {
	case 'Y':
		return t.Year()
	case 'M':
		return int(t.Month())
	case 'D':
		return t.Day()
	case 'd':
		return t.YearDay()
	case 'H':
		return t.Hour()
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'm':
		return t.Minute()
	case 's':
		return t.Second()
	case 'f':
		return t.Nanosecond() / 1e6
	case 'F':
		return int(t.Weekday()+6)%7 + 1
	}
	// A week belongs to the year and the month of its Thursday.
	thursday := t.AddDate(0, 0, int(time.Thursday)-component(t, 'F'))
	switch letter {
	case 'X':
		return thursday.Year()
	case 'x':
		return int(thursday.Month())
	case 'W':
		return (thursday.YearDay() + 6) / 7
	default:
		return (thursday.Day() + 6) / 7
	}
}

func (p Piece) writeZone(hhmm int64) (text string, err error) {
	if hhmm == 0 && p.Zulu {
		return "Z", nil
	}
	if p.Number.Grouping.Repeats || p.Number.Mandatory > 2 {
		text, err = p.Number.format(hhmm)
	} else if text, err = p.Number.format(hhmm / 100); hhmm%100 != 0 {
		text += ":" + padded(strconv.FormatInt(hhmm%100, 10), 2)
	}
	if hhmm >= 0 {
		text = "+" + text
	}
	if p.Component == "z" {
		text = "GMT" + text
	}
	return text, err
}
