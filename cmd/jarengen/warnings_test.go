package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// warnedProject works in a project with the document of docs/warnings.md, and returns what the page says is printed.
func warnedProject(t *testing.T) (text, jsonLines string) {
	blocks := regexp.MustCompile("(?s)```\\w*\n(.*?)```").FindAllStringSubmatch(fileText(t, "../../docs/warnings.md"), -1)
	require.Len(t, blocks, 3)
	inProject(t, map[string]string{"gate.json": blocks[0][1], "shop.go": "package shop\n\n//go:generate jarengen gate.json\n"})
	return blocks[1][1], blocks[2][1]
}

func TestWarningsFailNothing(t *testing.T) {
	want, _ := warnedProject(t)
	for _, args := range [][]string{{"check"}, {"gate.json"}, {"verify"}} {
		assert.Equal(t, want, expectExit(t, 0, args...))
	}
	assert.FileExists(t, "gate.gen.go")
}

func TestStrictMakesWarningsFaults(t *testing.T) {
	warnings, _ := warnedProject(t)
	want := strings.ReplaceAll(warnings, " warning:", "")
	for _, args := range [][]string{{"check", "-strict"}, {"check", "-strict", "gate.json"}, {"-strict", "gate.json"}, {"verify", "-strict", "./..."}} {
		assert.Equal(t, want, expectExit(t, 1, args...))
	}
	assert.NoFileExists(t, "gate.gen.go")

	putFile(t, "shop.go", "package shop\n\n//go:generate jarengen -strict gate.json\n")
	assert.Equal(t, want, expectExit(t, 1, "check"))
}

func TestCheckPrintsJSON(t *testing.T) {
	_, first := warnedProject(t)
	warnings := expectExit(t, 0, "check", "-json")
	assert.True(t, strings.HasPrefix(warnings, first), warnings)

	putFile(t, "door.json", strings.Replace(doorDocument, `"to": "open"`, `"to": "open", "guard": {"$gtt": 1}`, 1))
	var stdout, stderr strings.Builder
	assert.Equal(t, 1, run(t.Context(), []string{"check", "-json", "gate.json", "door.json"}, streams{&stdout, &stderr}))
	assert.Empty(t, stderr.String())
	assert.Equal(t, warnings+`{"path":"door.json","line":4,"column":86,"severity":"error","code":"JF0007","cause":"JQ0002",`+
		`"pointer":"/transitions/0/guard","message":"unknown operator \"$gtt\"; did you mean \"$gt\"?"}`+"\n", stdout.String())
}
