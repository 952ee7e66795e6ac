package machine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/runtime/asl/machine"
)

func TestHideTokens(t *testing.T) {
	const token, hidden = "Y2FsbGJhY2s.cg.abcdefghijklmnopqrstuv-_", "Y2FsbGJhY2s.cg.[hidden]"
	for _, text := range []string{"@", "task-@-1", "https://example.com/ok?t=@&x=1", "a.b.@.c", "@@", "@.@", "@\n@", "...@..."} {
		assert.Equal(t, strings.ReplaceAll(text, "@", hidden), machine.HideTokens(strings.ReplaceAll(text, "@", token)))
	}
	assert.Equal(t, hidden+"…", machine.HideTokens(token[:len(token)-1]+"…"))
	for _, text := range []string{"", ".", "..", "1.2.3", "com.example.AClassWhoseNameIsRatherLong", "a..abcdefghijklmnopqrstuvwx", hidden} {
		assert.Equal(t, text, machine.HideTokens(text))
	}
}
