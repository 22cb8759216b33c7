// Package outcome holds what a run comes to, before it is put into words. Its types are those of package result,
// which documents them, field for field, with a message where that has a sentence.
package outcome

import (
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// Result is one run on one device, or several merged by the gate.
type Result struct {
	Version       int
	Verdict       result.Verdict
	Reasons       []message.Message
	Unchecked     int
	Device, Shard string
	Partial       bool
	Head          string
	Tree          *result.Tree
	Attempt       int64
	Base          string
	Seed          int64
	Environment   result.Environment
	Language      string
	Operators     []Operator
	Findings      []inspect.Finding
	Untested      []Untested
	Notices       []Notice
	Problems      []message.Message
}

// Worded puts the result into its language.
func (r *Result) Worded() *result.Result {
	return message.Convert[*result.Result](r, message.Language(r.Language))
}

// Stored takes back a result that a job has put into words.
func Stored(res *result.Result) *Result { return message.Convert[*Result](res, "") }

// Untested is a group of changed sources that no operator's cases exercise.
type Untested struct {
	Root  string
	Paths []string
	Build Stage
}

// Notice is a change that a reviewer should look at.
type Notice struct {
	Path, Operator string
	Message        message.Message
}

// Operator is one operator's way through the stages, on one device and chip.
type Operator struct {
	Name, Path, Workflow string
	Change               result.Change
	Via                  string
	Legacy               bool
	Device, Chip         string
	Phases               []result.Phase
	Checks, Build, Tests Stage
	Precision            Precision
	Performance          Performance
	Kernels              []result.Kernel
	Coverage             *result.Coverage
	Work                 *Work
}

// Work is what the CPU device has counted.
type Work struct {
	Cases  []CaseWork
	Advice []inspect.Finding
}

// CaseWork is the work of one call.
type CaseWork struct {
	ID       string
	Shape    []int64
	DType    string
	Counts   result.Counts
	Base     *result.Counts
	Change   message.Message
	MoreWork bool
	Cores    []result.PipeWork
	Buffers  []result.Buffer
}

// NamedStage points at one of an operator's stages.
type NamedStage struct {
	Name string
	*Stage
}

// Stages returns the operator's stages in the order in which they run.
func (o *Operator) Stages() []NamedStage {
	return []NamedStage{
		{result.StageChecks, &o.Checks}, {result.StageBuild, &o.Build}, {result.StageTests, &o.Tests},
		{result.StagePrecision, &o.Precision.Stage}, {result.StagePerformance, &o.Performance.Stage},
	}
}

// Stage is how one stage of one operator ended.
type Stage struct {
	Status    result.Status
	Reason    message.Message
	Excuse    result.Excuse
	Diagnosis *Diagnosis
	Warnings  []message.Message
}

// NotApplicable is a stage that this device does not measure, or that this operator does not have.
func NotApplicable(reason message.Message) Stage {
	return Stage{Status: result.Skipped, Excuse: result.NotApplicable, Reason: reason}
}

// Diagnosis explains a failure: where, what, and what to do next.
type Diagnosis struct {
	Message       message.Message
	Path          string
	Line          int
	Cause, Remedy message.Message
	Fault         result.Fault
	Excerpt, Log  string
}

// Precision is the outcome of an operator's cases.
type Precision struct {
	Stage
	Total, Passed int
	Left          int
	Mode          string
	Partial       bool
	Cases, Probes []Case
}

// Case is one entry in one dtype.
type Case struct {
	ID, Category         string
	Description          message.Message
	Shape                []int64
	DType                string
	Boundary, Derived    bool
	InputShapes          [][]int64
	InputDTypes, Kernels []string
	Uncounted            result.Uncounted
	SameAs               string
	Status               result.Status
	Reason               message.Message
	Diagnosis            *Diagnosis
	AlreadyFailing       bool
	Weak                 message.Message
	Reproduce            string
	Outputs              []result.Output
}

// Performance is what the profiler measured for an operator.
type Performance struct {
	Stage
	Regressed                bool
	Profiler                 string
	Warmup, Active, Sessions int
	Speedup                  float64
	Trend                    result.Trend
	Cases                    []result.Timing
	Conclusions              []message.Message
}
