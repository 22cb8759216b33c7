// Package result holds what a run found, in the form that result.json stores.
// Every report, status and exit code is a rendering of one Result.
package result

import "github.com/ascend-opdev/opdev/checks"

// Version is the format version of result.json.
const Version = 1

// Verdict is the gate's decision.
type Verdict string

// The verdicts. A failure outranks an error.
const (
	VerdictPass  Verdict = "pass"
	VerdictFail  Verdict = "fail"
	VerdictError Verdict = "error"
)

// Result is one run on one device, or several merged by the gate.
type Result struct {
	Version int     `json:"version"`
	Verdict Verdict `json:"verdict"`
	// Reasons says what stands in the way of a pass, and what to do about it.
	Reasons []string `json:"reasons,omitempty"`
	// Unchecked counts the stages that only policy let through.
	Unchecked int `json:"unchecked"`

	// Device is "cpu" or "npu"; in a merged result, the devices joined by "+".
	Device string `json:"device"`
	// Shard names the part of the plan that was run; empty means all of it.
	Shard string `json:"shard,omitempty"`
	// Partial marks a run of chosen cases, which no gate accepts.
	Partial     bool        `json:"partial,omitempty"`
	Head        string      `json:"head"`
	Base        string      `json:"base,omitempty"`
	Seed        int64       `json:"seed"`
	Environment Environment `json:"environment"`
	// Language is the language of the reports, "en" or "zh".
	Language string `json:"language,omitempty"`

	Operators []Operator `json:"operators"`
	// Findings are the findings that the base did not have.
	Findings []checks.Finding `json:"findings,omitempty"`
	// Untested lists changed kernel sources that belong to no operator.
	Untested []Untested `json:"untested,omitempty"`
	// Notices are changes that a reviewer should look at, such as removed cases.
	Notices []Notice `json:"notices,omitempty"`
	// Problems are reasons why the run as a whole could not check.
	Problems []string `json:"problems,omitempty"`
}

// Environment identifies the machine and the tools behind a result.
type Environment struct {
	Opdev    string `json:"opdev"`
	Chip     string `json:"chip,omitempty"`
	CANN     string `json:"cann,omitempty"`
	Torch    string `json:"torch,omitempty"`
	TorchNPU string `json:"torch_npu,omitempty"`
	Triton   string `json:"triton,omitempty"`
}

// Change says why an operator is part of a run.
type Change string

// The reasons for running an operator.
const (
	// ChangeNew is an operator that the base does not have.
	ChangeNew Change = "new"
	// ChangeChanged is an operator whose own files or entries changed.
	ChangeChanged Change = "changed"
	// ChangeAffected is an operator that uses a changed shared file.
	ChangeAffected Change = "affected"
	// ChangeSelected is an operator taken by name, or because there is no base.
	ChangeSelected Change = "selected"
)

// Operator is one operator's way through the stages, on one device and chip.
type Operator struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Workflow string `json:"workflow"`
	Change   Change `json:"change"`
	// Via is the shared file through which the operator is affected.
	Via string `json:"via,omitempty"`
	// Legacy marks an operator that had code and no runnable cases at the base.
	Legacy bool    `json:"legacy,omitempty"`
	Device string  `json:"device"`
	Chip   string  `json:"chip,omitempty"`
	Phases []Phase `json:"phases,omitempty"`

	Checks      Stage       `json:"checks"`
	Build       Stage       `json:"build"`
	Tests       Stage       `json:"tests"`
	Precision   Precision   `json:"precision"`
	Performance Performance `json:"performance"`
}

// Phase is the state of one phase of an operator's workflow.
type Phase struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

// NamedStage is a stage with the name of its JSON key.
type NamedStage struct {
	Name string
	*Stage
}

// Stages returns the operator's stages in the order in which they run.
func (o *Operator) Stages() []NamedStage {
	return []NamedStage{
		{"checks", &o.Checks},
		{"build", &o.Build},
		{"tests", &o.Tests},
		{"precision", &o.Precision.Stage},
		{"performance", &o.Performance.Stage},
	}
}

// Untested is a group of changed sources that were built but that no operator's cases exercise.
type Untested struct {
	Root  string   `json:"root"`
	Paths []string `json:"paths"`
	Build Stage    `json:"build"`
}

// Notice is a change to what does the grading: references, cases, limits, suppressions or CI files.
type Notice struct {
	Path     string `json:"path,omitempty"`
	Operator string `json:"operator,omitempty"`
	Message  string `json:"message"`
}
