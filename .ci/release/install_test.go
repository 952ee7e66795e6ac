package release_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const (
	root        = "github.com/jarengen/jarengen"
	tool        = root + "/cmd/jarengen"
	temporalDir = "runtime/temporal"
	version     = "v0.999.0" // it exists only in this test's folders
)

func TestInstall(t *testing.T) {
	checkout := inCheckout(t)
	clone := release(checkout)
	others := dependencies(checkout)
	for source, variables := range map[string][]string{
		"zip": {"GOPROXY=" + proxy(clone) + "," + others, "GONOSUMDB=" + root},
		"git": {"GOPROXY=" + others, "GOPRIVATE=" + root, "GIT_CONFIG_GLOBAL=" + redirect(clone)},
	} {
		t.Run(source, func(t *testing.T) {
			// Go's index of modules assumes that a version's files never change.
			user := inCheckout(t).with(variables...).with("GOMODCACHE="+emptyModuleCache(t), "GODEBUG=goindex=0",
				"GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0", "GIT_ALLOW_PROTOCOL=file")
			for _, way := range []struct {
				name string
				try  func(app shell)
			}{{"go get -tool", asTool}, {"go install", asProgram}, {"-modfile", apart}, {"Temporal", onTemporal}} {
				t.Run(way.name, func(t *testing.T) {
					app := shell{t, t.TempDir(), user.env}
					app.run("go", "mod", "init", "example.com/app")
					way.try(app)
				})
			}
		})
	}
}

// emptyModuleCache keeps the made-up version out of the machine's cache. Unless another run has the folder,
// it is the same one each time: go tool ignores -trimpath, and would compile everything anew for a new path.
func emptyModuleCache(t *testing.T) string {
	dir := filepath.Join(os.TempDir(), "jarengen-release-modules")
	if os.Mkdir(dir, 0o700) != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(dir)) })
	return dir
}

func asTool(app shell) {
	app.run("go", "get", "-tool", tool+"@latest")
	assert.Contains(app.t, app.run("go", "tool", "jarengen", "version"), version)
	app.run("go", "tool", "jarengen", "init", "order/order")
	app.run("go", "generate", "./...")
	assert.Contains(app.t, app.run("go", "test", "-v", "./order"), "--- PASS: TestOrderWorkflow")
	runOrder(app)
	app.run("go", "tool", "jarengen", "verify", "./...")
	assert.NotRegexp(app.t, "temporal|sqlite|pgx|opentelemetry", app.read("go.mod"))
}

func asProgram(app shell) {
	bin := app.t.TempDir()
	app = app.with("GOBIN="+bin, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	app.run("go", "install", tool+"@latest")
	jarengen := filepath.Join(bin, "jarengen")
	assert.Contains(app.t, app.run(jarengen, "version"), version)
	app.run(jarengen, "init", "order/order")
	generateWith(app, "jarengen")
	runOrder(app)
	app.run(jarengen, "verify", "./...")
}

func apart(app shell) {
	app.run("go", "mod", "init", "-modfile=tools.mod", "example.com/app")
	app.run("go", "get", "-modfile=tools.mod", "-tool", tool+"@latest")
	app.run("go", "tool", "-modfile=tools.mod", "jarengen", "init", "order/order")
	generateWith(app, "go tool -modfile=../tools.mod jarengen")
	runOrder(app)
	app.run("go", "tool", "-modfile=tools.mod", "jarengen", "verify", "./...")
	assert.NotContains(app.t, app.read("go.mod"), "// indirect")
}

// generateWith generates the starter by another command, in a module that requires only the runtime.
func generateWith(app shell, command string) {
	app.replace("order/order.go", "go tool jarengen", command)
	require.NoError(app.t, os.Remove(app.path("order/order_test.go"))) // its coverage imports the generator
	app.run("go", "get", root+"@latest")
	app.run("go", "generate", "./...")
}

func runOrder(app shell) {
	app.write("main.go", inCheckout(app.t).read(".ci/release/testdata/order/main.go"))
	app.run("go", "mod", "tidy")
	assert.Equal(app.t, "paid 1200", app.run("go", "run", "."))
}

func onTemporal(app shell) {
	app.run("go", "get", root+"/"+temporalDir+"@latest") // first, so that it has to find the root module by itself
	app.run("go", "get", "-tool", tool+"@latest")
	checkout := inCheckout(app.t)
	for _, name := range []string{"main.go", "main_test.go", "services.go", "refund.json"} {
		app.write(name, checkout.read(temporalDir+"/example/"+name))
	}
	app.write("internal/devserver/devserver.go", checkout.read(temporalDir+"/internal/devserver/devserver.go"))
	app.replace("main_test.go", root+"/"+temporalDir+"/internal", "example.com/app/internal")
	app.run("go", "generate", ".")
	app.run("go", "mod", "tidy")
	output := app.run("go", "test", "-v", "-vet=off", ".")
	if strings.Contains(output, "--- SKIP") {
		app.t.Skip(output)
	}
	assert.Contains(app.t, output, "--- PASS: TestSettle")
}

// release copies the last commit into a new repository, and releases it there as docs/architecture.md says.
func release(checkout shell) shell {
	clone := checkout.in(checkout.t.TempDir()).with("GIT_CONFIG_GLOBAL=" + os.DevNull)
	clone.run("git", "init")
	checkout.run("git", "archive", "--output", clone.path(".git/source.tar"), "HEAD")
	clone.run("tar", "-xf", ".git/source.tar")
	clone.run("go", "mod", "edit", "-require", root+"@"+version, temporalDir+"/go.mod")
	clone.run("git", "add", "--force", ".")
	clone.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message", version)
	clone.run("git", "tag", version)
	clone.run("git", "tag", temporalDir+"/"+version)
	return clone
}

// proxy returns the URL of a module proxy that holds the zips of both modules.
func proxy(clone shell) string {
	files := clone.in(clone.t.TempDir())
	for _, dir := range []string{"", temporalDir} {
		released := module.Version{Path: path.Join(root, dir), Version: version}
		var archive strings.Builder
		require.NoError(clone.t, zip.CreateFromDir(&archive, released, clone.path(dir)))
		for name, content := range map[string]string{
			"list":            version + "\n",
			version + ".info": fmt.Sprintf(`{"Version": %q}`, version),
			version + ".mod":  clone.read(path.Join(dir, "go.mod")),
			version + ".zip":  archive.String(),
		} {
			files.write(released.Path+"/@v/"+name, content)
		}
	}
	return fileURL(files.dir)
}

// redirect returns a git configuration in which the project's URL leads to the clone.
func redirect(clone shell) string {
	config := filepath.Join(clone.t.TempDir(), "gitconfig")
	clone.run("git", "config", "--file", config, "url."+fileURL(clone.dir)+".insteadOf", "https://"+root)
	return config
}

// dependencies returns a GOPROXY for all other modules: what this machine has downloaded, and then its own proxies.
func dependencies(s shell) string {
	proxies := strings.FieldsFunc(s.run("go", "env", "GOPROXY"), func(r rune) bool { return r == ',' || r == '|' })
	proxies = slices.DeleteFunc(proxies, func(proxy string) bool { return proxy == "direct" })
	return strings.Join(append([]string{fileURL(s.run("go", "env", "GOMODCACHE") + "/cache/download")}, proxies...), ",")
}

func fileURL(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }
