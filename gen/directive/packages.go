package directive

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
)

// Package is where a Go package is.
type Package struct {
	Dir    string
	Module struct{ Dir string }
}

// List returns the packages that patterns such as ./... match in dir, even those that do not build.
func List(ctx context.Context, dir string, patterns ...string) ([]Package, error) {
	args := append([]string{"list", "-e", "-find", "-tags=generate", "-json=Dir,Module,Error", "--"}, patterns...)
	cmd := exec.CommandContext(ctx, "go", args...)
	var complaints strings.Builder
	cmd.Dir, cmd.Stderr = dir, &complaints
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, strings.TrimSpace(complaints.String()))
	}
	var packages []Package
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed struct {
			Package
			Error struct{ Err string }
		}
		if err := decoder.Decode(&listed); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		if listed.Dir == "" {
			return nil, fmt.Errorf("not a document, and not a package: %s", listed.Error.Err)
		}
		packages = append(packages, listed.Package)
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("%s matches no package", strings.Join(patterns, " "))
	}
	return packages, nil
}
