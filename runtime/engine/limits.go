package engine

import (
	"fmt"

	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const (
	maxWrite  = 256 << 20 // bytes of JSON in one commit
	maxReason = 32 << 10  // bytes that are kept of an error's text
)

func checkName(what, text string) error { return storable.CheckName(what, text) }

func checkKey(key workflow.Key) error { return storable.CheckKey(key) }

// plain returns text as any database can hold it.
func plain(text string) string { return storable.Text(text) }

func reason(text string) string {
	if len(text) > maxReason {
		text = text[:maxReason] + "…"
	}
	return plain(text)
}

func name(key workflow.Key) string { return fmt.Sprintf("run %q of %q", key.RunID, key.Workflow) }
