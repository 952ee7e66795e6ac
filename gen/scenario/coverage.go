package scenario

import (
	"path/filepath"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/gen/cover"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/stepper"
)

// Coverage returns a report for each accepted document, over all the scenarios that share it:
// those that name the same file, or hold the same text.
func Coverage(results []Result) ([]cover.Report, error) {
	var documents []*document
	coverages := map[string]*cover.Coverage{}
	for _, result := range results {
		d := result.Scenario.document
		if d.checked == nil {
			continue
		}
		if coverages[d.identity()] == nil {
			documents = append(documents, d)
			coverages[d.identity()] = cover.Of(gen.Document{Path: d.file, Text: []byte(d.text), Format: string(d.format)})
		}
		coverage := coverages[d.identity()]
		for _, taken := range result.taken.Items() {
			state, _ := taken.Index(0).Text()
			field, _ := taken.Index(1).Text()
			index, _ := taken.Index(2).Int()
			coverage.Add(stepper.Transition{State: state, Field: field, Index: int(index)})
		}
	}
	reports := make([]cover.Report, len(documents))
	for i, d := range documents {
		report, err := coverages[d.identity()].Report()
		if err != nil {
			return nil, err
		}
		reports[i] = d.place(report)
	}
	return reports, nil
}

func (d *document) identity() string {
	if d.file == "" {
		return d.text
	}
	path, _ := filepath.Abs(d.file) // the file has been read, so there is a working directory
	return path
}

// place moves the report of a document that stands in a scenario to that scenario's file.
func (d *document) place(report cover.Report) cover.Report {
	if d.file != "" {
		return report
	}
	report.Document = d.origin.String()
	for i := range report.Missed {
		missed := &report.Missed[i]
		at := d.origin.plus(doc.Position{Line: missed.Line, Column: missed.Column})
		missed.Path, missed.Line, missed.Column = at.path, at.line, at.column
	}
	return report
}
