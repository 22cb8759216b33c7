package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/readme"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/schema"
)

// DesignPath returns where the design is, or where it belongs.
func (o *Operator) DesignPath() string { return o.document(o.Dir, "design.md") }

// ReadmePath returns where the interface page is, or where it belongs.
func (o *Operator) ReadmePath() string { return o.document(o.Dir, "README.md") }

// CasesPath returns where the test-case document is, or where it belongs.
func (o *Operator) CasesPath() string {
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
	return filter(o.Files(), func(name string) bool {
		for _, suffix := range suffixes {
			if strings.HasSuffix(strings.ToLower(name), suffix) {
				return true
			}
		}
		return false
	})
}

// Design returns the design, or nil if it is absent or cannot be read.
func (o *Operator) Design() *design.Document {
	return Parsed(o.Project, o.DesignPath(), "design", design.Parse)
}

// Cases returns the test-case document, or nil if it is absent or cannot be read.
func (o *Operator) Cases() *testcases.Document {
	return Parsed(o.Project, o.CasesPath(), "cases", testcases.Parse)
}

// Readme returns the interface page, or nil if it is absent or cannot be read.
func (o *Operator) Readme() *readme.Document {
	return Parsed(o.Project, o.ReadmePath(), "readme", readme.Parse)
}

// Report returns a report or a list of performance cases, or nil if it is absent or cannot be read.
func (o *Operator) Report(name string) *reports.Report {
	if strings.HasSuffix(strings.ToLower(name), ".md") {
		return Parsed(o.Project, name, "report", reports.ParseMarkdown)
	}
	return Parsed(o.Project, name, "report", reports.ParseJSON)
}

// Schema returns the operator's first schema, or nil if it has none that can be read.
func (o *Operator) Schema() *schema.Schema {
	return cached(o, "schema", func() *schema.Schema {
		defs := o.Schemas()
		if len(defs) == 0 {
			return nil
		}
		parsed, _ := schema.Parse(defs[0].Text) // m.def may give only a name, and leave the rest to the function
		return parsed
	})
}

// HasRunnableCases is false where it is certain, without running it, that the test-case document cannot be run.
func (o *Operator) HasRunnableCases() bool {
	cases := o.Cases()
	if cases == nil || !cases.Runnable() {
		return false
	}
	reason, _ := o.NeedsMakeInputs()
	return reason == ""
}

// NeedsMakeInputs says why one tensor of the case's shape for each tensor argument cannot serve as the inputs, and on which
// line of the test-case document that shows. The reason is empty where they may, or where the document makes its own.
func (o *Operator) NeedsMakeInputs() (reason string, line int) {
	cases := o.Cases()
	if cases == nil || cases.Defined["MAKE_INPUTS"] > 0 {
		return "", 0
	}
	var inputs []design.Parameter
	if doc := o.Design(); doc != nil && !o.shapesAreOfTheOnlyInput() {
		inputs = slices.DeleteFunc(doc.Inputs(), func(p design.Parameter) bool {
			return p.Shape == nil || slices.ContainsFunc(p.Shape, design.IsAnyDimensions) || !o.requires(p.Name)
		})
	}
	for _, entry := range cases.Entries() {
		for _, name := range entry.Params {
			if s := o.Schema(); s != nil && entry.Form == testcases.Runnable {
				if _, ok := s.Argument(name); !ok {
					return fmt.Sprintf("%q is no argument of the operator", name), entry.Line
				}
			}
		}
		for _, p := range inputs {
			if entry.Form == testcases.Runnable && entry.Shape != nil && len(entry.Shape) != len(p.Shape) {
				return fmt.Sprintf("the design gives %q the shape [%s]", p.Name, strings.Join(p.Shape, ", ")), entry.Line
			}
		}
	}
	return "", 0
}

// requires reports whether every call must pass an argument, as far as is known.
func (o *Operator) requires(name string) bool {
	if o.Schema() == nil {
		return name == o.Design().Inputs()[0].Name
	}
	argument, ok := o.Schema().Argument(name)
	return ok && !argument.IsOptional()
}

// shapesAreOfTheOnlyInput reports whether the operator takes one tensor, and the cases do not name their numbers otherwise.
func (o *Operator) shapesAreOfTheOnlyInput() bool {
	tensors := 0
	if s := o.Schema(); s != nil {
		for _, argument := range s.Arguments {
			if strings.HasPrefix(argument.Type, "Tensor") {
				tensors++
			}
		}
	} else if doc := o.Design(); doc != nil {
		tensors = len(doc.Inputs())
	}
	return tensors == 1 && o.ShapesAreTensors()
}

// ShapesAreTensors reports whether a case's shape is that of the first input. For many operators with several inputs
// it is a vector of sizes, such as (B, H, K, P, N, T), from which the tensors are made.
func (o *Operator) ShapesAreTensors() bool {
	cases := o.Cases()
	var inputs []design.Parameter
	if doc := o.Design(); doc != nil {
		inputs = doc.Inputs()
	}
	switch {
	case cases == nil:
		return false
	case cases.PassesShapeWhole():
		return true
	case cases.Axes != nil:
		return len(inputs) > 0 && (slices.Equal(cases.Axes, inputs[0].Shape) || len(inputs) == 1 && cases.Defined["MAKE_INPUTS"] == 0)
	case cases.Defined["MAKE_INPUTS"] > 0:
		return false
	}
	return len(inputs) > 0 && !slices.ContainsFunc(inputs, func(p design.Parameter) bool { return !slices.Equal(p.Shape, inputs[0].Shape) }) ||
		len(inputs) == 0 && !slices.ContainsFunc(cases.Entries(), func(e testcases.Entry) bool { return e.Form == testcases.Unrunnable })
}

// designedWorkflow returns the workflow that the design chooses.
func (o *Operator) designedWorkflow() Workflow {
	switch doc := o.Design(); {
	case doc == nil:
	case doc.Path == design.Catlass:
		return Catlass
	case doc.Path == design.Triton && !o.Project.hasNativeLayout(o.Dir):
		return Triton
	}
	return AscendC
}
