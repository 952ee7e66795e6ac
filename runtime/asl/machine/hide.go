package machine

import (
	"strings"
	"unicode/utf8"
)

// secretLength is the length of a token's last part.
const secretLength = 24

// HideTokens replaces the secret of all that looks like a task token, wherever in the text it stands.
func HideTokens(text string) string {
	var (
		hidden strings.Builder
		copied int
	)
	for start := strings.IndexByte(text, '.') + 1; ; {
		id, rest, found := strings.Cut(text[start:], ".")
		if !found {
			break
		}
		start += len(id) + 1
		if n := secretAt(rest); n > 0 && isRunID(id) {
			hidden.WriteString(text[copied:start])
			hidden.WriteString("[hidden]")
			copied = start + n
		}
	}
	if copied == 0 {
		return text
	}
	return hidden.String() + text[copied:]
}

// secretAt returns the length of the secret that a text may begin with, or 0.
// An ellipsis may have cut it short, as at the end of a stored error.
func secretAt(text string) int {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	head := text[:min(len(text), secretLength)]
	if n := len(head) - len(strings.TrimLeft(head, alphabet)); n == secretLength || strings.HasPrefix(text[n:], "…") {
		return n
	}
	return 0
}

func isRunID(text string) bool {
	id, err := encoding.Strict().DecodeString(text)
	return err == nil && len(id) > 0 && utf8.Valid(id) && !strings.ContainsAny(text, "\r\n") // decoding skips those
}
