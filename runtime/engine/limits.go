package engine

import (
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const maxWrite = 256 << 20 // bytes of JSON in one commit

func checkName(what, text string) error { return storable.CheckName(what, text) }

func checkKey(key workflow.Key) error { return storable.CheckKey(key) }

// plain returns text as any database can hold it.
func plain(text string) string { return storable.Text(text) }

func reason(text string) string { return hosted.Reason(text) }

func name(key workflow.Key) string { return hosted.Name(key) }
