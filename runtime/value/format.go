package value

import "sync"

// String returns the value as compact JSON with members in their order, which for a [Canonical]
// value is its RFC 8785 text. An absent value is null. NaN and the infinities go by name.
func (v Value) String() string {
	const worthKeeping = 64 << 10
	buffer := textBuffers.Get().(*[]byte)
	text := v.Append((*buffer)[:0])
	if cap(text) <= worthKeeping {
		*buffer = text
	}
	defer textBuffers.Put(buffer)
	return string(text)
}

var textBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Append appends the text of [Value.String] to dst.
func (v Value) Append(dst []byte) []byte {
	switch v.Kind() {
	case KindBool:
		if v.bits&1 == 1 {
			return append(dst, "true"...)
		}
		return append(dst, "false"...)
	case KindNumber:
		return appendNumber(dst, v)
	case KindString:
		return appendString(dst, v.text())
	case KindArray:
		dst = append(dst, '[')
		for i, item := range v.children() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = item.Append(dst)
		}
		return append(dst, ']')
	case KindObject:
		dst = append(dst, '{')
		names := v.shape().names
		for i, member := range v.children() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = member.Append(append(appendString(dst, names[i]), ':'))
		}
		return append(dst, '}')
	default:
		return append(dst, "null"...)
	}
}

// MarshalJSON implements json.Marshaler. It fails for what [Canonical] refuses.
func (v Value) MarshalJSON() ([]byte, error) {
	if _, err := Canonical(v); err != nil {
		return nil, err
	}
	return v.Append(nil), nil
}

// shortEscapes gives the letter that follows the backslash, for the bytes that have one.
var shortEscapes = [...]byte{'\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '"': '"', '\\': '\\'}

func appendString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	start := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst = append(dst, s[start:i]...)
		if letter := shortEscapes[c]; letter != 0 {
			dst = append(dst, '\\', letter)
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		start = i + 1
	}
	return append(append(dst, s[start:]...), '"')
}
