package library

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

const (
	alphanumeric = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	unreserved   = alphanumeric + "-_.!~*'()"
	reserved     = ";/?:@&=+$,#"
)

// lowBytes is how JSONata's base 64 reads a string: one byte of each UTF-16 code unit.
func lowBytes(text string) []byte {
	units := utf16.Encode([]rune(text))
	bytes := make([]byte, len(units))
	for i, unit := range units {
		bytes[i] = byte(unit)
	}
	return bytes
}

// Base64Encode is `$base64encode`.
func Base64Encode(_ context.Context, str value.Value) (value.Value, error) {
	return onText(str, func(text string) string { return base64.StdEncoding.EncodeToString(lowBytes(text)) })
}

// Base64Decode is `$base64decode`. It takes both alphabets, skips other characters, and gives Latin-1.
func Base64Decode(_ context.Context, str value.Value) (value.Value, error) {
	return onText(str, func(text string) string {
		text, _, _ = strings.Cut(string(lowBytes(text)), "=")
		digits := strings.Map(func(r rune) rune {
			switch {
			case r == '-':
				return '+'
			case r == '_':
				return '/'
			case strings.ContainsRune(alphanumeric+"+/", r):
				return r
			}
			return -1
		}, text)
		bytes, _ := base64.RawStdEncoding.DecodeString(digits) // Only a last, lone digit is at fault.
		decoded := make([]byte, 0, len(bytes))
		for _, b := range bytes {
			decoded = utf8.AppendRune(decoded, rune(b))
		}
		return string(decoded)
	})
}

// EncodeURL is `$encodeUrl`.
func EncodeURL(_ context.Context, str value.Value) (value.Value, error) {
	return escape(str, unreserved+reserved)
}

// EncodeURLComponent is `$encodeUrlComponent`.
func EncodeURLComponent(_ context.Context, str value.Value) (value.Value, error) {
	return escape(str, unreserved)
}

// DecodeURL is `$decodeUrl`.
func DecodeURL(_ context.Context, str value.Value) (value.Value, error) {
	return unescape(str, reserved)
}

// DecodeURLComponent is `$decodeUrlComponent`.
func DecodeURLComponent(_ context.Context, str value.Value) (value.Value, error) {
	return unescape(str, "")
}

// escape leaves the kept characters as they are. Package url keeps other sets than JavaScript.
func escape(str value.Value, kept string) (value.Value, error) {
	const digits = "0123456789ABCDEF"
	return onText(str, func(text string) string {
		escaped := make([]byte, 0, len(text))
		for _, b := range []byte(text) {
			if strings.IndexByte(kept, b) >= 0 {
				escaped = append(escaped, b)
			} else {
				escaped = append(escaped, '%', digits[b>>4], digits[b&15])
			}
		}
		return string(escaped)
	})
}

// unescape leaves the escapes of the kept characters as they are.
func unescape(str value.Value, kept string) (value.Value, error) {
	text, ok := str.Text()
	if !ok {
		return value.Value{}, nil
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] != '%' {
			plain = append(plain, text[i])
			continue
		}
		switch b, _ := hex.DecodeString(text[i+1 : min(i+3, len(text))]); {
		case len(b) == 0:
			return value.Value{}, jsonata.Errorf("D3140", "the URL has a %% without two hexadecimal digits")
		case strings.IndexByte(kept, b[0]) >= 0:
			plain = append(plain, '%')
		default:
			plain = append(plain, b[0])
			i += 2
		}
	}
	if !utf8.Valid(plain) {
		return value.Value{}, jsonata.Errorf("D3140", "the escapes of the URL are not UTF-8")
	}
	return value.String(string(plain)), nil
}
