package jsonata

import (
	"errors"
	"fmt"
	"strings"

	run "github.com/jarengen/jarengen/runtime/query/jsonata"
)

// typeLetters gives the types that each letter of a signature accepts.
var typeLetters = map[byte]string{
	's': "sm", 'n': "nm", 'b': "bm", 'l': "lm", 'o': "om", 'f': "f", 'j': "asnblom", 'x': "asnblofm", 'a': "asnblofm",
}

// readSignature reads the `<...>` at the start of text.
func readSignature(text string) (signature *run.Signature, length int, err error) {
	if length = bracketed(text); length == 0 {
		return nil, 0, errors.New("the signature has no closing >")
	}
	var params run.Parameters
	for rest := text[1 : length-1]; rest != "" && rest[0] != ':'; {
		c, size, last := rest[0], 1, &run.Parameter{}
		if len(params) > 0 {
			last = &params[len(params)-1]
		}
		switch {
		case typeLetters[c] != "":
			params = append(params, run.Parameter{Types: typeLetters[c], Array: c == 'a'})
		case c == '(':
			choice, _, closed := strings.Cut(rest[1:], ")")
			if !closed || strings.Contains(choice, "<") {
				return nil, 0, errors.New("a choice of types is letters between ( and )")
			}
			params, size = append(params, run.Parameter{Types: choice + "m"}), len(choice)+len("()")
		case c == '<':
			if size = bracketed(rest); last.Array {
				last.Items = rest[1 : size-1]
			} else if last.Types != typeLetters['f'] {
				return nil, 0, errors.New("only the types a and f take a parameter")
			}
		case c == '-':
			last.Context = true
		case c == '?':
			last.Optional = !last.Repeats
		case c == '+':
			last.Repeats = true
		case c != 'u' && !strings.ContainsRune(blanks, rune(c)):
			return nil, 0, fmt.Errorf("%q has no meaning in a signature", c)
		}
		rest = rest[size:]
	}
	return &run.Signature{Parameters: params}, length, nil
}

// bracketed returns the length of the `<...>` at the start of text, or 0 if it does not close.
func bracketed(text string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
