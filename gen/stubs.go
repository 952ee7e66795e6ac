package gen

import (
	"bytes"
	"context"
	"fmt"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/stubs"
)

// Stubs returns, as Go declarations, the methods that each document's Tasks type still lacks, and
// those that the type effects lacks for the effects of the charts. Effects may be empty.
func Stubs(ctx context.Context, effects string, documents ...Document) ([]byte, []Diagnostic, error) {
	jobs := readAll(documents)
	var sheets [][]byte
	for _, group := range byFolder(jobs) {
		sheet, err := folderStubs(ctx, effects, group)
		if err != nil {
			return nil, diagnostics(jobs), fmt.Errorf("%s: %w", group[0].Path, err)
		}
		if sheet != nil {
			sheets = append(sheets, sheet)
		}
	}
	return bytes.Join(sheets, []byte("\n")), diagnostics(jobs), nil
}

func folderStubs(ctx context.Context, effects string, jobs []*job) ([]byte, error) {
	flags, outputs := []bind.Flags{{Tasks: effects}}, []string{}
	for _, j := range jobs {
		flags, outputs = append(flags, j.flags()), append(outputs, filepath.Join(j.dir(), filepath.Base(j.OutputPath())))
	}
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool {
		return !j.checked() || j.Tasks == "" && (effects == "" || j.unit.Model.Chart == nil)
	})
	if len(jobs) == 0 {
		return nil, nil
	}
	pkg, err := bind.Load(ctx, jobs[0].dir(), outputs, flags...)
	if err != nil {
		return nil, err
	}
	sheet := stubs.New(pkg.Types)
	for _, j := range jobs {
		if err := j.addStubs(sheet, pkg, effects); err != nil {
			return nil, err
		}
	}
	return sheet.Source()
}

func (j *job) addStubs(sheet *stubs.Sheet, pkg *bind.Package, effects string) error {
	document := j.unit.Model
	bindings, _ := pkg.BindExisting(document, j.flags(), &j.unit.Report)
	switch {
	case j.failed():
	case document.Chart == nil:
		if owner := j.owner(pkg, "-tasks", j.Tasks); owner != nil {
			sheet.Tasks(owner, document, bindings)
		}
	default:
		if owner := j.owner(pkg, "-effects", effects); owner != nil {
			return sheet.Effects(owner, j.name(), document.Chart, bindings)
		}
	}
	return nil
}

// owner returns the type that a flag wants methods for, or nil after failing the job.
func (j *job) owner(pkg *bind.Package, flag, expression string) (owner *types.Named) {
	t, err := pkg.Type(expression)
	if err == nil {
		owner, err = stubs.Owner(t)
	}
	if err != nil {
		j.fail(codeOption, "%s=%s: %v", flag, expression, err)
	}
	return owner
}
