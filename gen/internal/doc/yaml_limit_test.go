package doc

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// allocated returns the faults of a document, and all the bytes that reading it allocated.
func allocated(name, text string) ([]Fault, uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, faults := Read(name, []byte(text))
	runtime.ReadMemStats(&after)
	return faults, after.TotalAlloc - before.TotalAlloc
}

func TestDenseYAMLIsRefusedBeforeItIsParsed(t *testing.T) {
	for _, unit := range []string{"a,", "?,", ": ", "[]", "{}", "- ", "&a ", "*a ", "! ", `""`, "'a' ", "a #\n", "\n---", "\n...", "\n%A", "\n%TAG !a! b"} {
		faults, bytes := allocated("a.yaml", "["+strings.Repeat(unit, (maxYAMLSize-1)/len(unit)))
		assert.Regexp(t, `^\d+:\d+ JG0008 the document has more than \d+ (of YAML's punctuation marks|%TAG directives)`, shown(faults), unit)
		assert.Less(t, bytes, uint64(24*maxYAMLSize), unit)
	}
}

func TestLargeYAMLIsRead(t *testing.T) {
	for name, transition := range map[string]string{
		"block": "- from: s%d\n  event: go\n  to: s0 # back\n  guard:\n    $gt: [$.context.total, -1]\n  effects:\n    - run: note\n      with: {id: $.context.id}\n",
		"JSON":  `- {"from":"s%d","event":"go","to":"s0","guard":{"$gt":["$.context.total",-1]},"effects":[{"run":"note","with":{"id":"$.context.id"}}]}` + "\n",
	} {
		var text strings.Builder
		for i := range 8000 {
			fmt.Fprintf(&text, transition, i)
		}
		source, faults := Read("a.yaml", []byte(text.String()))
		assert.Empty(t, faults, name)
		assert.Equal(t, 8000, source.Root.Value.Len(), name)
	}
}

func TestFaultsOfATextAreBounded(t *testing.T) {
	deepRepeats := strings.Repeat("[", 2000) + "{" + strings.Repeat(`"a": 1, `, 10_000) + `"a": 1}` + strings.Repeat("]", 2000)
	for name, text := range map[string]string{"a.json": deepRepeats, "a.yaml": deepRepeats, "tags.yaml": strings.Repeat("- !x a\n", 10_000)} {
		faults, bytes := allocated(name, text)
		assert.Len(t, faults, maxFaults, name)
		assert.Less(t, bytes, uint64(100<<20), name)
	}
}
