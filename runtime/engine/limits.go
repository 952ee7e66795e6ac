package engine

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/workflow"
)

const (
	maxName   = 512       // bytes; a database's index takes only so much
	maxWrite  = 256 << 20 // bytes of JSON in one commit
	maxReason = 32 << 10  // bytes that are kept of an error's text
)

func checkName(what, text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("%s must not be blank", what)
	case len(text) > maxName:
		return fmt.Errorf("%s may have %d bytes, not %d", what, maxName, len(text))
	case plain(text) != text:
		return fmt.Errorf("%s must be UTF-8 without NUL, not %q", what, text)
	}
	return nil
}

func checkKey(key workflow.Key) error {
	if err := checkName("a workflow's name", key.Workflow); err != nil {
		return err
	}
	return checkName("a run's id", key.RunID)
}

// plain returns text as any database can hold it.
func plain(text string) string {
	const replacement = string(utf8.RuneError)
	return strings.ReplaceAll(strings.ToValidUTF8(text, replacement), "\x00", replacement)
}

func reason(text string) string {
	if len(text) > maxReason {
		text = text[:maxReason] + "…"
	}
	return plain(text)
}

func name(key workflow.Key) string { return fmt.Sprintf("run %q of %q", key.RunID, key.Workflow) }
