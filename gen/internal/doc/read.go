// Package doc reads JSON and YAML documents, keeping the place of every value, and collects their faults.
package doc

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// The faults of a document's text.
const (
	CodeSyntax    = "JG0001"
	CodeDuplicate = "JG0002"
	codeLimit     = "JG0008"
	codeNotJSON   = "JG0009"
)

// The limits of a document.
const (
	maxSize     = 8 << 20 // bytes of text
	maxYAMLSize = 2 << 20 // less, for it takes far more memory to read
	maxValues   = 500_000 // values and members' names
	maxDepth    = 2500    // objects and arrays inside one another
	maxRepeated = 4 << 20 // what YAML aliases stand for, as value.Value.Size counts it

	maxMarks      = 250_000 // of YAML's punctuation
	maxDirectives = 100     // the library compares each %TAG with each
)

// maxFaults is how many faults of a text are reported. Each holds a pointer, which can be as long as the text.
const maxFaults = 20

var (
	tooDeep = fmt.Sprintf("the document nests more than %d levels deep", maxDepth)
	tooMany = fmt.Sprintf("the document has more than %d values and names", maxValues)
)

const (
	conflictMarker = "<<<<<<<"
	conflictHint   = "; the document holds a merge conflict"
	fence          = "```"
	fenceHint      = "; remove the Markdown fence around the document"
	isEmpty        = "the document is empty"
)

// Source is the text of a document, read.
type Source struct {
	Root Node // absent when the text could not be read

	text   string
	lines  lines
	places *place
}

// Fault is a diagnostic with its position in the text.
type Fault struct {
	Diagnostic
	Position
}

// isYAML reports whether a file's name says that it is YAML.
func isYAML(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

// Load returns a file's text, but of one that is too large only enough for [Read] to refuse it.
func Load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxSize+1))
}

// Read reads a document: as YAML if its file's name says so, and otherwise as JSON.
// A document that only repeats members has faults and a root all the same.
func Read(name string, data []byte) (*Source, []Fault) {
	limit, read := maxSize, readLimitedJSON
	if isYAML(name) {
		limit, read = maxYAMLSize, readYAML
	}
	if len(data) > limit {
		return unread("", 0, codeLimit, fmt.Sprintf("the document is larger than %d MiB", limit>>20))
	}
	return decode(data, read)
}

// ReadData reads JSON that does not become Go, and so is not under a document's limits.
func ReadData(data []byte) (*Source, []Fault) { return decode(data, readJSON) }

func decode(data []byte, read func(text string) (*Source, []Fault)) (*Source, []Fault) {
	text := strings.TrimPrefix(string(data), "\ufeff")
	if offset, reason := notText(text); reason != "" {
		return unread(text, offset, CodeSyntax, reason)
	}
	return read(text)
}

func unread(text string, offset int, code, reason string) (*Source, []Fault) {
	source := &Source{lines: splitLines(text), places: &place{}}
	return source, []Fault{source.lines.fault(offset, code, reason)}
}

// notText says where and why text can be no document in any notation, or returns "".
func notText(text string) (offset int, reason string) {
	if strings.TrimSpace(text) == "" {
		return 0, isEmpty
	}
	if start := text[:min(2, len(text))]; start == "\xff\xfe" || start == "\xfe\xff" || strings.Contains(start, "\x00") {
		return 0, "the document looks like UTF-16 or UTF-32; save it as UTF-8"
	}
	for offset, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)) {
			return offset, fmt.Sprintf("the byte %#x is not UTF-8; save the document as UTF-8", text[offset])
		}
	}
	return 0, ""
}
