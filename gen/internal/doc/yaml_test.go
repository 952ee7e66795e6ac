package doc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readClean(t *testing.T, text string) *Source {
	t.Helper()
	source, faults := Read("a.YML", []byte(text))
	require.Empty(t, faults, text)
	return source
}

func shown(faults []Fault) string {
	lines := make([]string, len(faults))
	for i, f := range faults {
		lines[i] = fmt.Sprintf("%d:%d %s %s", f.Line, f.Column, f.Code, f.Message)
	}
	return strings.Join(lines, "\n")
}

func TestYAMLValues(t *testing.T) {
	for _, c := range [][2]string{
		{"{z: 1, on: 2, no: 3, y: 4, 007: 5, 2001-01-02: 6}", `{"z":1,"on":2,"no":3,"y":4,"007":5,"2001-01-02":6}`},
		{"[yes, NO, on, Off, true, FALSE, ~, null, '', 'true', =, <<]", `["yes","NO","on","Off",true,false,null,null,"","true","=","<<"]`},
		{"[2001-01-02, 2016-03-14T01:59:00.50Z, 2001-1-2 3:04:05, 12:30]", `["2001-01-02","2016-03-14T01:59:00.50Z","2001-1-2 3:04:05","12:30"]`},
		{"[0777, 089, 012345678901, 01.5, 0b11, 2024_01, 1.2.3, ., -.e1]", `["0777","089","012345678901","01.5","0b11","2024_01","1.2.3",".","-.e1"]`},
		{"[0, -7, +7, 1.10, .5, -.5, 2., 1e3, 0x1F, 0o17]", `[0,-7,7,1.1,0.5,-0.5,2,1000,31,15]`},
		{"[9007199254740993, -9223372036854775808, 18446744073709551615]", `[9007199254740993,-9223372036854775808,18446744073709551615]`},
		{`[!!str 1.10, !!int "3", !!float 2, !!bool true, !!null "", ! 12, !!map {}, !!seq [], !!str .inf]`, `["1.10",3,2,true,null,"12",{},[],".inf"]`},
		{"a:\nb: |\r\n  1\r\n  2\r\nc: >-\n  3\n  4 # text\nd: 5 # comment", `{"a":null,"b":"1\n2\n","c":"3 4 # text","d":5}`},
		{"%YAML 1.2\n---\na: ${Name}\n...\n", `{"a":"${Name}"}`},
		{"# comment\n---\na: 1\n---\n", `{"a":1}`},
		{"{\n\t\"a\": [1,\t\"\\u00e9\\/\"]\n}", `{"a":[1,"é/"]}`},
		{"a: &x [1]\nb: *x\n&k c: *k\nd: {*k : 1}", `{"a":[1],"b":[1],"c":"c","d":{"c":1}}`},
		{"- &x {a: 1, b: 1}\n- &y {<<: *x, b: 2, c: 2}\n- {c: 3, <<: [*y, {a: 4, d: 4}]}\n- {'<<': 1}", `[{"a":1,"b":1},{"a":1,"b":2,"c":2},{"c":3,"a":1,"b":2,"d":4},{"<<":1}]`},
	} {
		assert.Equal(t, c[1], readClean(t, c[0]).Root.Value.String(), c[0])
	}
}

func TestYAMLPositions(t *testing.T) {
	const text = "# note\na/b:\n  - &x {é: ü, k: 1}\n  - *x\n  - <<: *x\n    k: |\n      text\n"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		source := readClean(t, "\ufeff"+strings.ReplaceAll(text, "\n", end))
		for d, want := range map[Diagnostic]Position{
			{Pointer: "/a~1b", AtName: true}:     {2, 1},
			{Pointer: "/a~1b"}:                   {3, 3},
			{Pointer: "/a~1b/0/k"}:               {3, 20},
			{Pointer: "/a~1b/1"}:                 {4, 5},
			{Pointer: "/a~1b/1/missing"}:         {4, 5},
			{Pointer: "/a~1b/1/k", AtName: true}: {3, 17},
			{Pointer: "/a~1b/2/é"}:               {3, 13},
			{Pointer: "/a~1b/2/k"}:               {6, 8},
		} {
			assert.Equal(t, want, source.Locate(d).Position, d)
		}
	}
}

func TestYAMLRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n---\n":             `^1:1 JG0001 the document is empty$`,
		"a: 1\n---\nb: 2":              `^2:1 JG0001 a second YAML document`,
		"a: 1\n---\n[":                 `^3:2 JG0001 invalid YAML`,
		"é: b: c":                      `^1:6 JG0001 .*quote text that holds ": "$`,
		"a:\n\tb: 1":                   `^2:1 JG0001 .*not tabs`,
		"a: 1\nb:\u00a02\nc: 3":        `JG0001 .*line 2 is followed by a no-break space`,
		"a: [$.b[0]]":                  `^1:8 JG0001 .*quote text that holds brackets`,
		"a: 'b\nc: 1\n":                `JG0001 .*quoted scalar from line 1`,
		"<<<<<<< HEAD\na: 1\n":         `JG0001 .*merge conflict`,
		"a: 1\nb: \"x\u0085y\"":        `^2:6 JG0001 .*U\+0085`,
		"a: *b":                        `^1:4 JG0001 .*unknown anchor`,
		"a: &b [*b]":                   `^1:8 JG0009 the alias \*b must follow`,
		"404: a\ntrue: b\n~: c":        `^1:1 JG0009 .*write "404"\n2:1 JG0009 .*write "true"\n3:1 JG0009 .*write "~"$`,
		"a: {{ name }}":                `^1:5 JG0009 a key must be a string`,
		"a: !Sub x\nb: !GetAtt [c]":    `^1:4 JG0009 the tag !Sub .*CloudFormation.*\n2:4 JG0009 the tag !GetAtt`,
		"a: !!binary aGk=":             `^1:4 JG0009 the tag !!binary`,
		"a: &b !!set {c}\nd: *b":       `^1:4 JG0009 the tag !!set is not supported here$`,
		"a: !!int b":                   `^1:4 JG0009 "b" does not fit the tag !!int$`,
		"[-.inf, .NaN]":                `^1:2 JG0009 .*hold -.inf.*\n1:9 JG0009 .*hold .NaN`,
		"[1e999, 0x123456789abcdef01]": `^1:2 JG0009 the number is too large.*\n1:9 JG0009 the number is too large`,
		"a: 1_000":                     `^1:4 JG0009 .*leave out the underscores; write "1_000" if it is text$`,
		"<<: [{a: 1}, 2]":              `^1:14 JG0009 << merges a mapping`,
	} {
		source, faults := Read("a.yaml", []byte(text))
		assert.Regexp(t, want, shown(faults), text)
		assert.False(t, source.Root.Exists(), text)
	}
}

func TestYAMLDuplicates(t *testing.T) {
	source, faults := Read("a.yaml", []byte("a:\n  - b: 1\n    'b': 2"))
	assert.Equal(t, `3:5 JG0002 the member "b" is repeated; it is also on line 2`, shown(faults))
	assert.Equal(t, "/a/0/b", faults[0].Pointer)
	assert.Equal(t, `{"a":[{"b":2}]}`, source.Root.Value.String())
}

func TestTakeAsText(t *testing.T) {
	wants := func(pointers ...string) (all []Diagnostic) {
		for _, pointer := range pointers {
			all = append(all, Diagnostic{At: pointer, WantsText: true})
		}
		return all
	}
	source := readClean(t, "a: &x {v: 1.10}\nb: *x\nc: [True, null, !!int 3, 4]")
	diagnostics := append(wants("/b/v", "/c/0", "/c/1", "/c/2", "/missing/x"), Diagnostic{At: "/c/3"})
	assert.True(t, source.TakeAsText(diagnostics))
	assert.Equal(t, `{"a":{"v":1.1},"b":{"v":"1.10"},"c":["True",null,3,4]}`, source.Root.Value.String())
	assert.False(t, source.TakeAsText(diagnostics))

	source, _ = Read("a.json", []byte(`{"v": 3}`))
	assert.False(t, source.TakeAsText(wants("/v")))
}

func TestLimits(t *testing.T) {
	nested := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	for name, mebibytes := range map[string]int{"a.json": 8, "a.yaml": 2} {
		for _, c := range [][2]string{
			{nested(maxDepth, "1"), `^$`},
			{nested(maxDepth+1, ""), `^1:2501 JG0008 .*2500 levels deep$`},
			{strings.Repeat("[", 100_000), `JG0008 .*2500 levels deep$`},
			{"1" + strings.Repeat(" ", mebibytes<<20), fmt.Sprintf(`^1:1 JG0008 .*larger than %d MiB$`, mebibytes)},
		} {
			_, faults := Read(name, []byte(c[0]))
			assert.Regexp(t, c[1], shown(faults), name)
		}
	}
	_, faults := Read("a.yaml", []byte("- &a "+nested(maxDepth-1, "")+"\n- [*a]"))
	assert.Regexp(t, `^2:4 JG0008 .*levels deep$`, shown(faults))

	_, faults = Read("a.json", []byte("["+strings.Repeat("1,", maxValues-1)+"1]"))
	assert.Regexp(t, `^1:1000000 JG0008 .*more than 500000 values`, shown(faults))

	_, faults = ReadData([]byte(nested(maxDepth+1, "")))
	assert.Empty(t, faults)
}

func TestAliasBombs(t *testing.T) {
	for _, doubling := range []string{"- &a%d [*a%[2]d, *a%[2]d]\n", "- &a%d {l: {<<: *a%[2]d}, r: {<<: *a%[2]d}}\n"} {
		var text strings.Builder
		text.WriteString("- &a0 {l: ''}\n")
		for i := range 200 {
			fmt.Fprintf(&text, doubling, i+1, i)
		}
		_, faults := Read("a.yaml", []byte(text.String()))
		assert.Regexp(t, `^\d+:\d+ JG0008 .*aliases stand for more than 4 MiB$`, shown(faults))
	}
}

func FuzzYAML(f *testing.F) {
	f.Add("a: &x {é: [1.10, !!str b], ? c : |\n}\nd: {<<: *x}")
	f.Add("%YAML 1.1\n---\n- &x {a: 0x1}\n- <<: [*x]\n  \"b\": >\n    c\n...")
	f.Fuzz(func(t *testing.T, text string) {
		source, faults := Read("a.yaml", []byte(text))
		if !source.Root.Exists() {
			require.NotEmpty(t, faults)
			return
		}
		var walk func(Node)
		walk = func(n Node) {
			require.Positive(t, source.Locate(Diagnostic{Pointer: n.Pointer}).Column)
			source.TakeAsText([]Diagnostic{{At: n.Pointer, WantsText: true}})
			for _, member := range n.Members() {
				walk(member)
			}
			for _, item := range n.Items() {
				walk(item)
			}
		}
		walk(source.Root)
	})
}
