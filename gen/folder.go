package gen

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/gopkg"
	"github.com/jarengen/jarengen/gen/internal/names"
)

// folder is the package that generated files join.
type folder struct {
	pkg   string        // empty until some file or flag names it
	files []*gopkg.File // but for the earlier output of the jobs at hand
}

// generateFolder generates the documents whose output shares a folder.
func generateFolder(ctx context.Context, jobs []*job) error {
	f, err := readFolder(jobs)
	if err != nil {
		return err
	}
	for i, j := range jobs {
		j.checkOptions()
		j.checkOutput(jobs[:i], f.files)
		f.join(j)
	}
	if err := bindAll(ctx, jobs); err != nil {
		return err
	}
	taken := f.handWritten()
	for _, j := range jobs {
		if j.failed() {
			continue
		}
		j.code, err = j.unit.Emit(cmp.Or(j.ID, j.stem()), gofile.Options{
			Name: j.name(), Source: filepath.Base(j.Path), Package: f.pkg, Taken: taken,
		})
		if err != nil {
			return fmt.Errorf("%s: %w", j.Path, err)
		}
		f.add(j, gopkg.Parse(j.OutputPath(), j.code))
	}
	return nil
}

func readFolder(jobs []*job) (*folder, error) {
	files, err := gopkg.Read(filepath.Dir(jobs[0].OutputPath()))
	if err != nil {
		return nil, err
	}
	f := &folder{files: slices.DeleteFunc(files, func(file *gopkg.File) bool {
		return slices.ContainsFunc(jobs, func(j *job) bool { return filepath.Base(j.OutputPath()) == filepath.Base(file.Path) })
	})}
	// Earlier output names the package only when nothing else does, for it may be stale.
	for _, generated := range []bool{false, true} {
		for _, file := range f.files {
			if f.pkg != "" || file.Generated != generated {
				continue
			}
			if f.pkg = file.Package; file.IsTest() {
				f.pkg = strings.TrimSuffix(f.pkg, "_test")
			}
		}
	}
	return f, nil
}

// join settles the package's name, or checks that the job agrees with it.
func (f *folder) join(j *job) {
	f.pkg = cmp.Or(f.pkg, j.Package, j.DefaultPackage)
	if f.pkg == "" {
		f.pkg = j.inventPackage()
	}
	if wanted := cmp.Or(j.Package, f.pkg); !token.IsIdentifier(wanted) || wanted == "_" {
		j.fail(codeOption, "%q cannot be the name of a Go package", wanted)
	} else if wanted != f.pkg {
		j.fail(codeOption, "the package cannot be %s: the other Go files beside %s are in package %s", wanted, j.OutputPath(), f.pkg)
	}
}

// inventPackage names a new package after its folder. Outside a module and at its root, where the
// folder's name differs from one checkout to the next, the document names it.
func (j *job) inventPackage() string {
	name := j.stem()
	for dir := j.dir(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			if dir != j.dir() {
				name = filepath.Base(j.dir())
			}
			break
		}
	}
	name = strings.ToLower(names.Exported(name))
	if token.IsKeyword(name) || name == "main" || name == "init" {
		return name + "pkg"
	}
	return name
}

// handWritten returns the top-level names that the user declares. Those of other generated files
// are left out, so that no output depends on whether another is there yet.
func (f *folder) handWritten() map[string]bool {
	taken := map[string]bool{}
	for _, file := range f.files {
		if !file.Generated && file.Package == f.pkg {
			for _, name := range file.Declared() {
				taken[name] = true
			}
		}
	}
	return taken
}

// add puts a job's output into the package, and refuses it if the package would not build.
func (f *folder) add(j *job, output *gopkg.File) {
	declared, builtins := map[string]bool{}, output.Builtins()
	for _, name := range output.Declared() {
		if declared[name] {
			j.fail(codeClash, "the output would declare %s twice; choose another -name, or rename what the document calls so", name)
		}
		declared[name] = true
	}
	for _, file := range f.files {
		if file.Package != f.pkg && !file.Generated {
			continue
		}
		theirs := file.Declared()
		if hidden := among(theirs, builtins); hidden != "" {
			j.fail(codeClash, "%s declares %s, which hides the built-in that the output uses; rename it", file.Path, hidden)
		}
		clashing := among(append(theirs, file.ImportNames()...), declared)
		if clashing != "" && file.Generated {
			j.fail(codeClash, "the output and %s would both declare %s; choose another -name, or delete that file if it is left over", file.Path, clashing)
		} else if clashing != "" {
			j.fail(codeClash, "the output and %s would both declare %s; rename yours, or choose another -name", file.Path, clashing)
		}
	}
	f.files = append(f.files, output)
}

// among lists the first few names that are in a set.
func among(names []string, set map[string]bool) string {
	const shown = 3
	found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !set[name] })
	if len(found) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(found[:shown], ", "), len(found)-shown)
	}
	return strings.Join(found, ", ")
}
