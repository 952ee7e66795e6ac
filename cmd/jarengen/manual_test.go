package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/scanner"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/gen/directive"
	"github.com/jarengen/jarengen/gen/scenario"
)

// subject is what a page's blocks speak of.
type subject struct {
	folder   string // a package that the page quotes, and in which its statements compile
	given    string // the variables that the statements use without declaring them, as parameters
	document string // the file name of the page's whole document, whose output the page may quote
	frame    string // makes a whole document of a block that is a part of one
}

const givenCheckout = `services *Services, order Order, checkout *CheckoutWorkflow, store *sqlite.Store, eng *engine.Engine`

var subjects = map[string]subject{
	"README.md":             {folder: "examples/checkout", given: `order Order`},
	"docs/cli.md":           {folder: "examples/checkout"},
	"docs/dags.md":          {document: "quote.json"},
	"docs/deploys.md":       {folder: "examples/deploy", given: `services Services, store *sqlite.Store`},
	"docs/engine.md":        {folder: "examples/checkout", given: givenCheckout + `, pool *pgxpool.Pool, tx pgx.Tx`},
	"docs/inspector.md":     {folder: "examples/checkout", given: givenCheckout + `, mux *http.ServeMux, requireLogin, requireAdmin func(http.Handler) http.Handler`},
	"docs/jsonata.md":       {frame: "StartAt: Charge\nStates:\n%s\n  Ship: {Type: Succeed}"},
	"docs/observability.md": {folder: "examples/checkout", given: givenCheckout + `, logger *slog.Logger, traces trace.TracerProvider, meters metric.MeterProvider`},
	"docs/statecharts.md":   {folder: "examples/player", given: `settings Settings, track Track, now float64, out PlayerResult, device device, store chart.Store[PlayerSnapshot]`},
	"docs/states-language.md": {
		folder: "examples/payroll", given: `services *Services, month Month, store *sqlite.Store, eng *engine.Engine, text string, output value.Value`,
	},
	"docs/stylesheets.md": {frame: `{"$dag": "0.1", "nodes": {"in": {"kind": "input"}, "sheet": {"kind": "jslt", "stylesheet": %s}, "out": {"kind": "output"}},
		"edges": [{"from": "in", "to": "sheet"}, {"from": "sheet", "to": "out"}]}`},
	"docs/types.md":     {folder: "testdata/golden/manual"},
	"docs/workflows.md": {folder: "examples/checkout", given: givenCheckout},
}

// block is a fenced block of the manual.
type block struct {
	page           string
	line           int // of its first line of text
	language, text string
}

var fenced = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")

func blocksOf(t *testing.T, page string) (blocks []block) {
	text := fileText(t, page)
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		blocks = append(blocks, block{page, 1 + strings.Count(text[:at[4]], "\n"), text[at[2]:at[3]], text[at[4]:at[5]]})
	}
	return blocks
}

// manual proves blocks. Its working directory is the repository's root.
type manual struct {
	compiler
	quotable string // the tokens of the files that a block may quote
}

func TestTheManualsBlocks(t *testing.T) {
	t.Chdir("../..")
	m := manual{compiler: loadSubjects(t)}
	for _, pattern := range []string{"examples/*/*.go", "examples/*/*.json", "runtime/temporal/example/*.go", "testdata/golden/manual/*.go"} {
		for _, path := range glob(t, pattern) {
			m.quotable += tokens(fileText(t, path))
		}
	}
	for _, page := range append(glob(t, "docs/*.md"), "README.md") {
		for _, b := range blocksOf(t, filepath.ToSlash(page)) {
			name := fmt.Sprintf("%s:%d:%s", b.page, b.line, b.language)
			switch b.language {
			case "go":
				t.Run(name, func(t *testing.T) { m.proveGo(t, b) })
			case "json", "yaml":
				t.Run(name, func(t *testing.T) { m.proveData(t, b) })
			default:
				assert.Contains(t, []string{"text", "sh", "console", "mermaid"}, b.language, "%s: nothing proves this language", name)
			}
		}
	}
}

// tokens returns Go or JSON without its layout and comments.
func tokens(text string) string {
	text = strings.ReplaceAll(text, "(_ context.Context", "(ctx context.Context")
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var all strings.Builder
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if kind != token.SEMICOLON {
			all.WriteString(kind.String() + literal + " ")
		}
	}
	return all.String()
}

func (m *manual) quotes(text string) bool { return strings.Contains(m.quotable, tokens(text)) }

var (
	directiveLine = regexp.MustCompile(`(?m)^ *//go:generate .*`)
	declaration   = regexp.MustCompile(`(?m)^func .*|^type (?s:.*?)^}`)
)

// proveGo requires a block to be an excerpt, or else its declarations to be excerpts and its statements to compile.
func (m *manual) proveGo(t *testing.T, b block) {
	for _, line := range directiveLine.FindAllString(b.text, -1) {
		proveDirective(t, strings.TrimSpace(line))
	}
	if m.quotes(b.text) {
		return
	}
	b.text = declaration.ReplaceAllStringFunc(b.text, func(text string) string {
		assert.True(t, m.quotes(text+"\n{") || m.quotes(text) && strings.HasPrefix(text, "type"), "no example declares %s", text)
		return strings.Repeat("\n", strings.Count(text, "\n"))
	})
	if tokens(b.text) != "" {
		require.NotEmpty(t, subjects[b.page].folder, "the block is no excerpt of an example, and its page has no folder among the subjects")
		assert.Empty(t, m.statementFaults(t, b))
	}
}

// proveDirective requires the command to accept a directive, and one for an example's document to be the example's own.
func proveDirective(t *testing.T, line string) {
	dir := t.TempDir()
	putFile(t, filepath.Join(dir, "page.go"), "package page\n\n"+line+"\n")
	folder, err := directive.Scan(dir)
	require.NoError(t, err)
	require.Len(t, folder.Directives, 1, line)
	named, err := directiveDocuments(folder.Directives[0])
	require.NoError(t, err, line)
	require.NotEmpty(t, named, line)
	for _, path := range glob(t, "examples/*/"+filepath.Base(named[0].Path)) {
		example, err := directive.Scan(filepath.Dir(path))
		require.NoError(t, err)
		var own [][]string
		for _, d := range example.Directives {
			own = append(own, d.Args)
		}
		assert.Contains(t, own, folder.Directives[0].Args)
	}
}

var (
	wholeDocument  = regexp.MustCompile(`\$(workflow|dag|fsm)\b|\b(StartAt|initial)"?:`)
	partOfDocument = regexp.MustCompile(`\b(Type|body|rules|work|guard|kind": "task)"?[:,]`)
)

// proveData requires a document, or a part of one, to be accepted, and other data to be well-formed.
func (m *manual) proveData(t *testing.T, b block) {
	about, text := subjects[b.page], b.text
	switch {
	case strings.Contains(text, `"steps":`):
		proveScenario(t, text)
		return
	case wholeDocument.MatchString(text):
	case !partOfDocument.MatchString(text):
		require.Equal(t, "json", b.language, "YAML is for documents")
		assert.True(t, json.Valid([]byte(text)), "the block is not JSON")
		return
	case about.frame == "":
		assert.True(t, m.quotes(text), "the block is no excerpt of an example, and its page has no frame among the subjects")
		return
	default:
		text = fmt.Sprintf(about.frame, "  "+strings.ReplaceAll(text, "\n", "\n  "))
	}
	path := filepath.Join(t.TempDir(), cmp.Or(about.document, "page."+b.language))
	result, err := gen.Generate(t.Context(), gen.Document{Path: path, Text: []byte(text), Package: "page"})
	require.NoError(t, err)
	require.False(t, gen.Failed(result.Diagnostics), "%v", result.Diagnostics)
	output := string(result.Files[0].Content)
	assert.Empty(t, m.faults(t, nil, output))
	m.quotable += tokens(output)
}

func proveScenario(t *testing.T, text string) {
	var names struct{ Document string }
	require.NoError(t, json.Unmarshal([]byte(text), &names))
	dir := t.TempDir()
	putFile(t, filepath.Join(dir, names.Document), jobDocument)
	putFile(t, filepath.Join(dir, "page.test.json"), text)
	_, err := scenario.Read(filepath.Join(dir, "page.test.json"))
	assert.NoError(t, err)
}
