package scenario

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	jarengenruntime "github.com/jarengen/jarengen/runtime"
)

// The temporary module has this one's path and layout, so that it needs no other module
// and its generated packages may import the internal player.
const (
	modulePath  = "github.com/jarengen/jarengen"
	scenarioDir = "gen/scenario"
	programDir  = scenarioDir + "/internal/program"
	goMod       = "module " + modulePath + "\n\ngo 1.26.0\n"
)

//go:embed internal/player
var playerSources embed.FS

// unit is the Go of one document, as a part of the program.
type unit struct {
	name   string // the prefix of its declarations, and the stem of its files
	pkg    string
	code   []byte
	glue   []byte
	broken error // why it is left out of the program
}

// workspace is the folder of the temporary module.
type workspace string

func (w workspace) path(name string) string {
	return filepath.Join(string(w), filepath.FromSlash(name))
}

func (w workspace) program() string { return w.path("player.exe") } // Windows insists on the suffix

func (w workspace) write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(w.path(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(w.path(name), data, 0o644)
}

func (w workspace) unpack(dir string, sources fs.FS) error {
	return fs.WalkDir(sources, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := fs.ReadFile(sources, name)
		if err != nil {
			return err
		}
		return w.write(path.Join(dir, name), data)
	})
}

// build makes the program. It marks the units that do not compile as broken, and leaves them out.
func (w workspace) build(ctx context.Context, units []*unit) error {
	err := errors.Join(w.write("go.mod", []byte(goMod)),
		w.unpack("runtime", jarengenruntime.Sources), w.unpack(scenarioDir, playerSources))
	for err == nil {
		units = slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.broken != nil })
		if err = w.writeProgram(units); err != nil {
			break
		}
		output, failure := w.goBuild(ctx)
		if failure == nil {
			return nil
		}
		if !blame(units, output) {
			err = fmt.Errorf("building the generated code: %w\n%s", failure, output)
		}
	}
	return err
}

func (w workspace) writeProgram(units []*unit) error {
	if err := os.RemoveAll(w.path(programDir)); err != nil {
		return err
	}
	var packages []string
	for _, u := range units {
		stem := path.Join(programDir, u.pkg, u.name)
		if err := errors.Join(w.write(stem+".gen.go", u.code), w.write(stem+".glue.go", u.glue)); err != nil {
			return err
		}
		packages = append(packages, modulePath+"/"+path.Dir(stem))
	}
	source, err := render("main", slices.Compact(packages))
	if err != nil {
		return err
	}
	return w.write(programDir+"/main.go", source)
}

func (w workspace) goBuild(ctx context.Context) (string, error) {
	// With -trimpath the runtime's objects are cached across folders. The documents' own code runs
	// once, so optimizing it would cost more than it gives.
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w",
		"-gcflags=./"+programDir+"/...=-N -l -e -dwarf=false", "-o", w.program(), "./"+programDir)
	cmd.Dir = string(w)
	// The program is for this machine and this module, whatever the user builds for. An empty
	// variable would let the value of "go env -w" through.
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-mod=mod", "GOWORK=off", "GO111MODULE=on", "CGO_ENABLED=0",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	cmd.Env = append(cmd.Env, "GOGC=400") // the compiler spends a fifth of its time collecting otherwise
	output, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		err = fmt.Errorf("the Go toolchain is needed: %w", err)
	}
	return string(output), err
}

var compilerError = regexp.MustCompile(`(?m)^\S*[/\\]((\w+)\.(?:gen|glue)\.go:\d+.*)$`)

// blame marks the units in whose files the compiler found errors, and reports whether there are any.
func blame(units []*unit, output string) (found bool) {
	const shown = 5
	messages := map[string][]string{}
	for _, match := range compilerError.FindAllStringSubmatch(output, -1) {
		messages[match[2]] = append(messages[match[2]], match[1])
	}
	for _, u := range units {
		if list := messages[u.name]; list != nil {
			u.broken = fmt.Errorf("the generated Go does not build, which is a bug in jarengen:\n%s",
				strings.Join(list[:min(len(list), shown)], "\n"))
			found = true
		}
	}
	return found
}
