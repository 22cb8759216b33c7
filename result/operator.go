package result

// Operator is one operator's way through the stages, on one device and chip.
type Operator struct {
	// Name need not be unique in a repository; Path is.
	Name string `json:"name"`
	// Path is the operator's folder or module, relative to the repository.
	Path string `json:"path"`
	// Workflow is "ascendc", "catlass" or "triton".
	Workflow string `json:"workflow"`
	// Change says why it was run.
	Change Change `json:"change"`
	// Via is the shared file through which the operator is affected.
	Via string `json:"via,omitempty"`
	// Legacy marks an operator that had code and no runnable cases at the base.
	Legacy bool `json:"legacy,omitempty"`
	// Device is CPU or NPU.
	Device string `json:"device"`
	// Chip is the SoC, where it is known.
	Chip string `json:"chip,omitempty"`
	// Phases are those of its workflow, in order.
	Phases []Phase `json:"phases,omitempty"`

	// Checks is the outcome of the rules that the hook runs too.
	Checks Stage `json:"checks"`
	// Build is the outcome of compiling and loading it.
	Build Stage `json:"build"`
	// Tests is the outcome of its own tests and its README's example.
	Tests Stage `json:"tests"`
	// Precision is the outcome of the cases of its test-case document.
	Precision Precision `json:"precision"`
	// Performance is the outcome of profiling it.
	Performance Performance `json:"performance"`
	// Kernels are those of its sources. The list is empty where the device could not see launches.
	Kernels []Kernel `json:"kernels,omitempty"`
	// Coverage is nil where the device does not see lines, and where only chosen cases ran.
	Coverage *Coverage `json:"coverage,omitempty"`
	// Work is nil where the device does not count it.
	Work *Work `json:"work,omitempty"`
}

// Kernel is a function that the host launches on the chip.
type Kernel struct {
	// Name ends in * where a macro completes it.
	Name string `json:"name"`
	// Path and Line are its place.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Changed marks a kernel that is new, or whose code or helpers differ from the base's.
	Changed bool `json:"changed,omitempty"`
	// Conditional marks one that only some builds or chips have.
	Conditional bool `json:"conditional,omitempty"`
	// Launched reports whether a case launched it.
	Launched bool `json:"launched"`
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

// Phase is one phase of an operator's workflow.
type Phase struct {
	// Name is the phase's name in package phases.
	Name string `json:"name"`
	// State is as `opdev-hook status` gives it, such as "done" or "skipped".
	State string `json:"state"`
}

// The names of the stages, which are their keys in result.json and what a waiver's check names.
const (
	StageChecks      = "checks"
	StageBuild       = "build"
	StageTests       = "tests"
	StagePrecision   = "precision"
	StagePerformance = "performance"
)

// NamedStage is a stage of an operator, through which it can be changed.
type NamedStage struct {
	// Name is StageChecks, StageBuild and so on.
	Name string
	*Stage
}

// Stages returns the operator's stages in the order in which they run.
func (o *Operator) Stages() []NamedStage {
	return []NamedStage{
		{StageChecks, &o.Checks},
		{StageBuild, &o.Build},
		{StageTests, &o.Tests},
		{StagePrecision, &o.Precision.Stage},
		{StagePerformance, &o.Performance.Stage},
	}
}
