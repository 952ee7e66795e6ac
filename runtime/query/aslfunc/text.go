package aslfunc

import (
	"encoding/base64"
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Format fills a template that is known only now. In it `\{` and `\}` are plain braces.
func Format(template value.Value, values ...value.Value) (string, error) {
	args := Arguments{Of: "Format"}
	rest := args.text(1, template)
	if args.Err == nil {
		args.Err = query.Check(values...)
	}
	if args.Err != nil {
		return "", args.Err
	}
	var text []byte
	slots := 0
	for rest != "" {
		switch rest[:min(2, len(rest))] {
		case `\{`, `\}`:
			text, rest = append(text, rest[1]), rest[2:]
		case "{}":
			if slots < len(values) {
				text = appendShown(text, values[slots])
			}
			slots, rest = slots+1, rest[2:]
		default:
			text, rest = append(text, rest[0]), rest[1:]
		}
	}
	if err := CheckSlots(slots, len(values)); err != nil {
		return "", err
	}
	return string(text), query.CheckSize(0, int64(len(text)))
}

// CheckSlots refuses a call of States.Format that has not one value for each `{}`.
func CheckSlots(slots, values int) *fault.Error {
	if slots == values {
		return nil
	}
	return fault.New(IntrinsicFailure, "", "States.Format needs a value for each {}: it has %d for %d", values, slots)
}

// Show spells a value as States.Format does: a string bare, and a container as AWS does, like {a=1, b=[x, y]}.
func Show(v value.Value) (string, error) {
	if v.Kind() < value.KindArray {
		return query.Spell(v), nil
	}
	if err := query.Check(v); err != nil {
		return "", err
	}
	return string(appendShown(nil, v)), nil
}

func appendShown(text []byte, v value.Value) []byte {
	if v.Kind() < value.KindArray {
		return append(text, query.Spell(v)...)
	}
	brackets, named := "[]", v.Kind() == value.KindObject
	if named {
		brackets = "{}"
	}
	text = append(text, brackets[0])
	for i := range v.Len() {
		if i > 0 {
			text = append(text, ", "...)
		}
		if named {
			text = append(append(text, v.Name(i)...), '=')
		}
		text = appendShown(text, v.Child(i))
	}
	return append(text, brackets[1])
}

// StringSplit cuts a string at each character of separators, and drops the empty pieces.
func StringSplit(v, separators value.Value) (value.Value, error) {
	args := Arguments{Of: "StringSplit"}
	text, cuts := args.text(1, v), args.text(2, separators)
	if args.Err != nil {
		return value.Value{}, args.Err
	}
	var pieces value.ArrayBuilder
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(cuts, r) }) {
		if err := query.CheckSize(pieces.Len()+1, 0); err != nil {
			return value.Value{}, err
		}
		pieces.Add(value.String(piece))
	}
	return pieces.Value(), nil
}

// Base64Encode encodes a string's UTF-8.
func Base64Encode(v value.Value) (string, error) {
	args := Arguments{Of: "Base64Encode"}
	text := args.ShortText(1, v)
	if args.Err != nil {
		return "", args.Err
	}
	return base64.StdEncoding.EncodeToString([]byte(text)), nil
}

// Base64Decode decodes to a string, in which each byte that is not UTF-8 becomes U+FFFD.
func Base64Decode(v value.Value) (string, error) {
	args := Arguments{Of: "Base64Decode"}
	text := args.ShortText(1, v)
	if args.Err != nil {
		return "", args.Err
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	args.Want(err == nil, 1, "Base64", v)
	return query.Text(string(decoded)), args.Err
}
