package scenario

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadPlacesEachMistake(t *testing.T) {
	// Each text follows a line with the name and the document.
	for text, want := range map[string]string{
		`"step":[]}`:                      `2:1: unknown member "step"; did you mean "steps"?`,
		`"steps":{}}`:                     `2:9: want an array, got {}`,
		`"steps":[3]}`:                    `2:10: want an object, got 3`,
		`"name":"b"}`:                     `2:1: the member "name" is repeated; it is also on line 1`,
		`"format":"chart"}`:               `2:10: the format "chart" is none of fsm, statechart, dag, workflow, asl, asl-2016`,
		`"steps":[{"expect":{}}]}`:        `2:10: no action: a step of a fsm has one of "send", "start", and may have "expect"`,
		`"steps":[{"sned":{}}]}`:          `2:11: unexpected "sned": a step of a fsm has one of "send", "start", and may have "expect"; did you mean "send"?`,
		`"steps":[{"send":{"now":1}}]}`:   `2:19: unknown member "now"; the members here are "context", "event", "payload"`,
		`"tasks":{"t":[]}}`:               `2:14: the task "t" needs at least one reply`,
		`"tasks":{"t":[{"retrun":1}]}}`:   `2:16: unknown member "retrun"; did you mean "return"?`,
		`"tasks":{"t":[{"echo":false}]}}`: `2:15: a reply is one of {"return": value}, {"throw": {"message": text}} and {"echo": true}`,

		`"refused":{},"steps":[{"start":{}}]}`: `2:11: a scenario has "steps" or "refused", not both`,
	} {
		_, err := readText(t, "s.json", `{"name":"a","document":`+toggle+",\n"+text)
		assert.EqualError(t, err, "s.json:"+want)
	}
}

func TestReadReportsEveryLineOfAFile(t *testing.T) {
	_, err := readText(t, "s.jsonl", "\ufeff"+strings.Join([]string{
		`{"name":"a","document":` + toggle + `}`,
		``,
		`{"name":"a","document":` + toggle + `}`,
		`{"name":"b",}`,
		`{"name":"c","document":"absent.json"}`,
		`{"name":"d"}`,
		toggle,
	}, "\r\n"))
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, 5)
	assert.Equal(t, `s.jsonl:3:9: the scenario on line 1 is also called "a"`, lines[0])
	assert.Contains(t, lines[1], `s.jsonl:4:13: invalid JSON`)
	assert.Contains(t, lines[2], `s.jsonl:5:24: cannot read the document: open absent.json`)
	assert.Equal(t, `s.jsonl:6:1: the member "document" is missing`, lines[3])
	assert.Contains(t, lines[4], `s.jsonl:7:1: this is not a scenario`)
}

func TestReadRefusesAnEmptyFile(t *testing.T) {
	_, err := readText(t, "s.jsonl", "\r\n")
	require.EqualError(t, err, "s.jsonl: the file holds no scenario")
}

func TestADocumentIsFoundBesideItsScenario(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("cases", 0o755))
	require.NoError(t, os.WriteFile("cases/toggle.json", []byte("\ufeff"+toggle+"\r\n"), 0o644))
	require.NoError(t, os.WriteFile("cases/s.json", []byte("\ufeff{\r\n\"name\":\"a\",\"document\":\"toggle.json\"}\r\n"), 0o644))
	scenarios, err := Read("cases/s.json")
	require.NoError(t, err)
	require.Len(t, scenarios, 1)
	assert.Empty(t, scenarios[0].document.refusal)
}

func TestASharedDocumentIsCheckedOnce(t *testing.T) {
	scenarios, err := readText(t, "s.jsonl", `{"name":"a","document":`+toggle+"}\n"+`{"name":"b","document":`+toggle+"}")
	require.NoError(t, err)
	first, second := scenarios[0].document, scenarios[1].document
	require.NotNil(t, first.checked)
	assert.Same(t, first.checked, second.checked)
	assert.Equal(t, "s.jsonl:2:24", second.origin.String())
}
