package project

import (
	"cmp"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/readme"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// DesignPath returns where the design is, or where it belongs.
func (o *Operator) DesignPath() string { return o.document(o.Dir, "design.md") }

// ReadmePath returns where the interface page is, or where it belongs.
func (o *Operator) ReadmePath() string { return o.document(o.Dir, "README.md") }

// CaseDocumentPath returns where the test-case document is, or where it belongs.
func (o *Operator) CaseDocumentPath() string {
	base := o.Name + "-test-cases.md"
	if found := cmp.Or(o.Project.findFile(path.Join(o.Dir, "test"), base), o.Project.findFile(o.Dir, base)); found != "" {
		return found
	}
	// A folder that was renamed may still hold the document under its old name.
	if others := o.documents("-test-cases.md"); len(others) == 1 {
		return others[0]
	}
	return path.Join(o.Dir, "test", base)
}

// PrecisionReports returns the precision reports that exist, in Markdown and JSON.
func (o *Operator) PrecisionReports() []string {
	return o.documents("precision_report.md", "precision_report.json")
}

// PerformanceReports returns the performance reports that exist.
func (o *Operator) PerformanceReports() []string {
	return o.documents("_perf_report.md", "_torch_npu_profiler_report.md", "performance_report.md")
}

// PerformanceCases returns the JSONL lists of performance cases that exist.
func (o *Operator) PerformanceCases() []string { return o.documents("_cases.jsonl") }

func (o *Operator) document(dir, base string) string {
	return cmp.Or(o.Project.findFile(dir, base), path.Join(dir, base))
}

func (o *Operator) documents(suffixes ...string) []string {
	return filter(o.Files(), func(name string) bool { return naming.HasSuffix(strings.ToLower(name), suffixes...) })
}

// Design returns the design, or nil if it is absent or cannot be read.
func (o *Operator) Design() *design.Document {
	return Parsed(o.Project, o.DesignPath(), "design", design.Parse)
}

// CaseDocument returns the test-case document, or nil if it is absent or cannot be read.
// It is for the rules and generators that are about that document; all else asks Cases.
func (o *Operator) CaseDocument() *testcases.Document {
	return Parsed(o.Project, o.CaseDocumentPath(), "cases", testcases.Parse)
}

// Readme returns the interface page, or nil if it is absent or cannot be read.
func (o *Operator) Readme() *readme.Document {
	return Parsed(o.Project, o.ReadmePath(), "readme", readme.Parse)
}

// CaseList returns a list of performance cases, or nil if it is absent or cannot be read.
func (o *Operator) CaseList(name string) *reports.CaseList {
	return Parsed(o.Project, name, "case list", func(text string) (*reports.CaseList, error) { return reports.ParseCaseList(text), nil })
}

// Report returns a report, or nil if it is absent or cannot be read.
func (o *Operator) Report(name string) *reports.Report {
	if strings.HasSuffix(strings.ToLower(name), ".md") {
		return Parsed(o.Project, name, "report", reports.ParseMarkdown)
	}
	return Parsed(o.Project, name, "report", reports.ParseJSON)
}
