package picture

import (
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/query/jsonata"
)

// Layout is a compiled picture of a date and time.
type Layout []Piece

// Piece is fixed text or else a marker, such as `[MNn,*-3]`.
type Piece struct {
	Text      string
	Component string  // a letter, such as "Y"
	Name      string  // "N", "n" or "Nn" if the component is written as a name
	Number    Integer // otherwise
	MaxWidth  int     // 0 for any
	Zulu      bool    // an offset of zero is "Z"
}

// CompileLayout reads a picture of `$fromMillis` or `$now`.
func CompileLayout(picture string) (Layout, error) {
	layout := Layout{}
	for rest := picture; rest != ""; {
		text, after, opened := strings.Cut(rest, "[")
		text = strings.ReplaceAll(text, "]]", "]")
		if rest = after; strings.HasPrefix(after, "[") {
			text, rest, opened = text+"[", after[1:], false
		}
		if text != "" {
			layout = append(layout, Piece{Text: text})
		}
		if !opened {
			continue
		}
		marker, after, closed := strings.Cut(rest, "]")
		if !closed {
			return nil, jsonata.Errorf("D3135", "the date picture %q has a [ that is not closed", picture)
		}
		piece, err := compileMarker(strings.Join(strings.Fields(marker), ""))
		if err != nil {
			return nil, err
		}
		layout, rest = append(layout, piece), after
	}
	return layout, nil
}

func defaultPresentation(component byte) string {
	switch component {
	case 'Y', 'M', 'D', 'd', 'W', 'w', 'X', 'x', 'H', 'h', 'f':
		return "1"
	case 'm', 's':
		return "01"
	case 'Z', 'z':
		return "01:01"
	case 'F', 'P', 'C', 'E':
		return "n"
	}
	return ""
}

func compileMarker(marker string) (p Piece, err error) {
	if marker == "" || defaultPresentation(marker[0]) == "" {
		return p, jsonata.Errorf("D3132", "the marker [%s] names no component of a date", marker)
	}
	p.Component = marker[:1]
	presentation, minWidth := marker[1:], 0
	if at := strings.LastIndexByte(presentation, ','); at >= 0 {
		least, most, ranged := strings.Cut(presentation[at+1:], "-")
		var leastOK, mostOK bool
		minWidth, leastOK = readWidth(least)
		p.MaxWidth, mostOK = readWidth(most)
		if presentation = presentation[:at]; !leastOK || ranged && !mostOK {
			return p, jsonata.Unsupported("the width in the marker [%s]", marker)
		}
	}
	modifier := ""
	if last := len(presentation) - 1; last < 0 {
		presentation = defaultPresentation(marker[0])
	} else if last > 0 && strings.ContainsAny(presentation[last:], "atco") {
		presentation, modifier = presentation[:last], presentation[last:]
	}
	p.Zulu = modifier == "t"

	switch {
	case presentation == "N" || presentation == "n" || presentation == "Nn":
		if p.Name = presentation; !p.isOneOf("MxFPCE") {
			return p, jsonata.Errorf("D3133", "the component of the marker [%s] has no name", marker)
		}
		return p, nil
	case p.isOneOf("PCE") || strings.ContainsAny(presentation, ";Nn"):
		return p, jsonata.Unsupported("the presentation in the marker [%s]", marker)
	case p.isOneOf("Zz"):
		p.Number, err = CompileInteger(presentation)
		if err != nil || !p.Number.Grouping.Repeats && (p.Number.Mandatory < 1 || p.Number.Mandatory > 4) {
			return p, jsonata.Errorf("D3134", "the marker [%s] does not give a time zone one to four digits", marker)
		}
		return p, nil
	}
	p.Number, err = CompileInteger(presentation)
	p.Number.Ordinal = modifier == "o"
	if p.Number.Numbering == "" {
		p.Number.Mandatory = max(p.Number.Mandatory, minWidth)
	}
	if p.isOneOf("YMD") && p.MaxWidth > 0 {
		p.Number.Mandatory = p.MaxWidth
	}
	return p, err
}

// readWidth gives 0 for "*".
func readWidth(text string) (int, bool) {
	width, err := strconv.ParseUint(text, 10, 8)
	return int(width), text == "*" || err == nil && width > 0
}

func (p Piece) isOneOf(components string) bool {
	return p.Component != "" && strings.Contains(components, p.Component)
}

// clipped shortens a name to the marker's width.
func (p Piece) clipped(name string) string {
	if p.MaxWidth > 0 {
		return name[:min(len(name), p.MaxWidth)]
	}
	return name
}
