package convert

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// pathError is a failure on its way out of a value. It gains a step at each level.
type pathError struct {
	steps []string // innermost first
	cause error
}

func (e *pathError) Error() string { return e.cause.Error() }

func within(step string, err error) *pathError {
	failure, ok := err.(*pathError) //nolint:errorlint // one that an application's error wraps is finished
	if !ok {
		failure = &pathError{cause: err}
	}
	failure.steps = append(failure.steps, step)
	return failure
}

func memberStep(name string) string {
	isOdd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || strings.ContainsFunc(name, isOdd) {
		return "[" + strconv.Quote(name) + "]"
	}
	return "." + name
}

func indexStep(i int) string { return "[" + strconv.Itoa(i) + "]" }

// finish returns the coded error for a failure inside the value called root.
func finish(code fault.Code, root string, err error) error {
	const maxSteps = 24
	failure := within(root, err)
	steps := failure.steps
	slices.Reverse(steps)
	if len(steps) > maxSteps {
		steps = slices.Concat(steps[:maxSteps/2], []string{" ... "}, steps[len(steps)-maxSteps/2:])
	}
	return fault.Wrap(failure.cause, code, "", "%s", strings.Join(steps, ""))
}

// Mismatch turns the error of a decoder for the named Go type into a [fault.TypeMismatch].
// It returns nil for nil.
func Mismatch(goType string, err error) error {
	if err == nil {
		return nil
	}
	return finish(fault.TypeMismatch, goType, err)
}

var errMissing = errors.New("the value is missing")

// expected explains that v is not what a Go type needs. It quotes no text, which may be a secret.
func expected(what string, v value.Value) error {
	switch v.Kind() {
	case value.KindAbsent:
		return errMissing
	case value.KindNumber:
		return fmt.Errorf("expected %s, found %s", what, v)
	}
	return fmt.Errorf("expected %s, found %s", what, v.Kind())
}
