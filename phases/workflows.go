// Package phases holds the three operator workflows as tables, and the rules that keep their phases in order.
package phases

// The names of the phases.
const (
	Init        = "init"
	Design      = "design"
	Cases       = "cases"
	Code        = "code"
	Review      = "review"
	Readme      = "readme"
	Precision   = "precision"
	Performance = "performance"
)

// Workflow is a sequence of phases.
type Workflow struct {
	// Name is "ascendc", "catlass" or "triton".
	Name   string
	Phases []Phase
}

// Phase is one step of a workflow.
type Phase struct {
	Name string
	// Deliverable says what the phase leaves in the repository.
	Deliverable string
	// PartOf is set on a step that the workflow owes as part of the next phase. It may be done early.
	PartOf string
	// Measured marks a phase for which the merge gate's own measurements stand.
	Measured bool
}

var (
	initPhase        = Phase{Name: Init, Deliverable: "the operator's folder"}
	designPhase      = Phase{Name: Design, Deliverable: "the design"}
	casesPhase       = Phase{Name: Cases, Deliverable: "the test-case document"}
	lateCasesPhase   = Phase{Name: Cases, Deliverable: casesPhase.Deliverable, PartOf: Precision}
	codePhase        = Phase{Name: Code, Deliverable: "the code"}
	reviewPhase      = Phase{Name: Review, Deliverable: "the review"}
	readmePhase      = Phase{Name: Readme, Deliverable: "the README"}
	precisionPhase   = Phase{Name: Precision, Deliverable: "the precision report", Measured: true}
	performancePhase = Phase{Name: Performance, Deliverable: "the performance report", Measured: true}
)

// Workflows returns the three workflows. Their environment phase is a matter of the machine, which
// opdev-action doctor checks, and tuning leaves no file, so neither is listed.
func Workflows() []Workflow {
	return []Workflow{
		{"ascendc", []Phase{initPhase, designPhase, casesPhase, codePhase, readmePhase, precisionPhase, performancePhase}},
		{"catlass", []Phase{initPhase, designPhase, codePhase, readmePhase, lateCasesPhase, precisionPhase, performancePhase}},
		{"triton", []Phase{designPhase, codePhase, reviewPhase, lateCasesPhase, precisionPhase, performancePhase, readmePhase}},
	}
}
