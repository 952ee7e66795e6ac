// Package picture holds the JSONata functions that write and read numbers and times by a picture
// string, as XPath defines one. It is for generated code.
//
// Each function that takes a picture has a twin, named with By, for a picture compiled ahead of time.
// Where JSONata 2.0.6 answers with NaN or garbled text, these functions return an error.
package picture

import (
	"math"
	"strings"

	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// maxWhole is the largest integer whose neighbours a float64 tells apart.
const maxWhole = 1 << 53

// compiled compiles a picture that the expression computed.
func compiled[Plan any](picture value.Value, compile func(string) (Plan, error)) (plan Plan, err error) {
	text, ok := picture.Text()
	if !ok {
		return plan, jsonata.Errorf("T0410", "the picture is undefined")
	}
	return compile(text)
}

func whole(n float64) (int64, error) {
	if math.Abs(n) <= maxWhole {
		return int64(n), nil
	}
	return 0, jsonata.Unsupported("the integer %s, beyond 2^53,", value.Float(n))
}

func textResult(text string, err error) (value.Value, error) {
	if err != nil {
		return value.Value{}, err
	}
	return value.String(text), nil
}

func numberResult(n int64, err error) (value.Value, error) {
	if err != nil {
		return value.Value{}, err
	}
	return value.Int(n), nil
}

func padded(digits string, width int) string {
	return strings.Repeat("0", max(0, width-len(digits))) + digits
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

// span returns how many bytes at the start of text are characters of a class.
func span(text string, class func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, class))
}
