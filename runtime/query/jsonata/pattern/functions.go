package pattern

import (
	"context"
	"math"
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// Contains is `$contains`.
func Contains(ctx context.Context, str, pattern value.Value) (value.Value, error) {
	text, ok := str.Text()
	if !ok {
		return value.Value{}, nil
	}
	if part, ok := pattern.Text(); ok {
		return value.Bool(strings.Contains(text, part)), nil
	}
	found, err := first(ctx, pattern, newSubject(text))
	return value.Bool(found != nil), err
}

// limitOf reads an optional limit, and fails with the code if it is negative.
func limitOf(limit value.Value, code fault.Code) (float64, error) {
	switch n, ok := limit.Float(); {
	case !ok:
		return math.Inf(1), nil
	case n < 0:
		return 0, jsonata.Errorf(code, "the limit must not be negative, but is %s", limit)
	default:
		return n, nil
	}
}

var resultShape = value.NewShape("match", "index", "groups")

// Match is `$match`.
func Match(ctx context.Context, str, pattern, limit value.Value) (value.Value, error) {
	text, ok := str.Text()
	if !ok {
		return value.Value{}, nil
	}
	most, err := limitOf(limit, "D3040")
	if err != nil || most == 0 {
		return jsonata.Sequence(value.Array()), err
	}
	var results jsonata.BoundedArray
	err = each(ctx, pattern, newSubject(text), most, func(m *match) error {
		text, start, groups, err := m.parts()
		if err != nil {
			return err
		}
		return results.Add(resultShape.Of(text, start, groups))
	})
	return results.Sequence(), err
}

// Split is `$split`.
func Split(ctx context.Context, str, separator, limit value.Value) (value.Value, error) {
	text, ok := str.Text()
	if !ok {
		return value.Value{}, nil
	}
	most, err := limitOf(limit, "D3020")
	if err != nil || most == 0 {
		return value.Array(), err
	}
	if separator, ok := separator.Text(); ok {
		if limit.Exists() {
			most = math.Mod(most, 1<<32) // as JavaScript's split does
		}
		return splitAtText(text, separator, clamp(most, math.MaxInt32))
	}
	var parts jsonata.BoundedArray
	in, position := newSubject(text), 0
	cut := func(end int) error {
		part, err := whole(in.fragment(position, end))
		if err != nil {
			return err
		}
		return parts.Add(part)
	}
	err = each(ctx, separator, in, most, func(m *match) error {
		err := cut(m.start)
		position = m.end
		return err
	})
	if err == nil && float64(parts.Len()) < most {
		err = cut(in.length)
	}
	return parts.Array(), err
}

func splitAtText(text, separator string, most int) (value.Value, error) {
	var parts jsonata.BoundedArray
	for part := range strings.SplitSeq(text, separator) {
		if parts.Len() == most {
			break
		}
		item, err := value.String(part), error(nil)
		if separator == "" {
			item, err = whole(newSubject(part).fragment(0, 1))
		}
		if err == nil {
			err = parts.Add(item)
		}
		if err != nil {
			return value.Value{}, err
		}
	}
	return parts.Array(), nil
}

// Replace is `$replace`.
func Replace(ctx context.Context, str, pattern, replacement, limit value.Value) (value.Value, error) {
	text, ok := str.Text()
	if !ok {
		return value.Value{}, nil
	}
	old, isText := pattern.Text()
	if isText && old == "" {
		return value.Value{}, jsonata.Errorf("D3010", "the pattern of $replace must not be empty")
	}
	most, err := limitOf(limit, "D3011")
	if err != nil || most == 0 {
		return str, err
	}
	if isText {
		return replaceText(text, old, replacement, clamp(math.Ceil(most), strings.Count(text, old)))
	}
	var result []byte
	in, position := newSubject(text), 0
	err = each(ctx, pattern, in, most, func(m *match) (err error) {
		result = append(result, in.fragment(position, m.start)...)
		position = m.end
		result, err = m.replace(ctx, result, replacement)
		return err
	})
	if err != nil {
		return value.Value{}, err
	}
	return whole(string(result) + in.fragment(position, in.length))
}

func replaceText(text, old string, replacement value.Value, count int) (value.Value, error) {
	with, ok := replacement.Text()
	if !ok && count > 0 {
		return value.Value{}, jsonata.Unsupported("replacing a string by %s", replacement.Kind())
	}
	if err := query.CheckSize(0, int64(count)*int64(len(with))); err != nil {
		return value.Value{}, err
	}
	return value.String(strings.Replace(text, old, with, count)), nil
}

// replace appends what takes the place of the match.
func (m *match) replace(ctx context.Context, dst []byte, replacement value.Value) ([]byte, error) {
	if template, ok := replacement.Text(); ok {
		return m.expand(dst, template)
	}
	if function := jsonata.FunctionOf(replacement); function != nil {
		argument, err := m.value()
		if err == nil {
			replacement, err = function.Call(ctx, argument)
		}
		if err != nil {
			return nil, err
		}
	}
	text, ok := replacement.Text()
	if !ok {
		return nil, jsonata.Errorf("D3012", "a match must be replaced by a string, not by %s", replacement.Kind())
	}
	return append(dst, text...), query.CheckSize(0, int64(len(dst)+len(text)))
}

// expand appends a template, in which $$ is a dollar and $N is a group.
func (m *match) expand(dst []byte, template string) ([]byte, error) {
	for {
		plain, rest, found := strings.Cut(template, "$")
		dst = append(dst, plain...)
		if err := query.CheckSize(0, int64(len(dst))); err != nil || !found {
			return dst, err
		}
		if group, digits := m.groupAt(rest); digits > 0 {
			dst, template = append(dst, m.group(group)...), rest[digits:]
		} else {
			dst, template = append(dst, '$'), strings.TrimPrefix(rest, "$")
		}
	}
}

// groupAt reads one digit, and more as long as they name a group.
func (m *match) groupAt(text string) (group, digits int) {
	for ; digits < len(text) && '0' <= text[digits] && text[digits] <= '9'; digits++ {
		longer := group*10 + int(text[digits]-'0')
		if digits > 0 && (group == 0 || longer > m.groupCount()) {
			break
		}
		group = longer
	}
	return group, digits
}
