// Package storable says which texts every database can hold, and find again by an index.
package storable

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/workflow"
)

const maxName = 512 // bytes; a database's index takes only so much

// CheckName says why a text cannot name anything.
func CheckName(what, text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("%s must not be blank", what)
	case len(text) > maxName:
		return fmt.Errorf("%s may have %d bytes, not %d", what, maxName, len(text))
	case Text(text) != text:
		return fmt.Errorf("%s must be UTF-8 without NUL, not %q", what, text)
	}
	return nil
}

// CheckKey says why a key cannot name a run.
func CheckKey(key workflow.Key) error {
	if err := CheckName("a workflow's name", key.Workflow); err != nil {
		return err
	}
	return CheckName("a run's id", key.RunID)
}

// Text replaces what a database cannot hold.
func Text(text string) string {
	const replacement = string(utf8.RuneError)
	return strings.ReplaceAll(strings.ToValidUTF8(text, replacement), "\x00", replacement)
}
