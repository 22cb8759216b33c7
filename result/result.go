// Package result holds what a run found, in the form that result.json stores.
// Every report, status and exit code is a rendering of one Result.
//
// Later releases may add fields, so build these types with the fields' names.
package result

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
)

// Version is the format version of result.json.
const Version = 1

// The devices.
const (
	// CPU runs the kernels' source on an emulator. It measures no time.
	CPU = "cpu"
	// NPU is an Ascend chip.
	NPU = "npu"
	// CANN is the vendor's compiler on a machine without a chip. It only builds, so its result stands for no run.
	CANN = "cann"
)

// Verdict is the gate's decision.
type Verdict string

// The verdicts. A failure outranks an error.
const (
	// VerdictPass means that all that is owed was checked, or let through by policy.
	VerdictPass Verdict = "pass"
	// VerdictFail means that the change is at fault.
	VerdictFail Verdict = "fail"
	// VerdictError means that something that is owed could not be checked.
	VerdictError Verdict = "error"
)

// Result is one run on one device, or several merged by the gate.
type Result struct {
	// Version is that of the format.
	Version int `json:"version"`
	// Verdict is decided once; nothing that renders a result changes it.
	Verdict Verdict `json:"verdict"`
	// Reasons says what stands in the way of a pass, and what to do about it.
	Reasons []string `json:"reasons,omitempty"`
	// Unchecked counts the stages that only policy let through.
	Unchecked int `json:"unchecked"`

	// Device is CPU or NPU; in a merged result, the devices joined by "+".
	Device string `json:"device"`
	// Shard names the part of the plan that was run; empty means all of it.
	Shard string `json:"shard,omitempty"`
	// Partial marks a run with chosen cases, a chosen seed or a repaired work tree, which no gate accepts.
	Partial bool `json:"partial,omitempty"`
	// Head is the commit that was checked out.
	Head string `json:"head"`
	// Tree is the files that were tested. A result of the first release has none.
	Tree *Tree `json:"tree,omitempty"`
	// Attempt counts the runs of a GitHub workflow run's jobs, from 1. The gate takes each job's latest.
	Attempt int64 `json:"attempt,omitempty"`
	// Base is the commit that it was compared with, if any.
	Base string `json:"base,omitempty"`
	// Seed gives the random inputs.
	Seed int64 `json:"seed"`
	// Environment is the run's; in a merged result, that of an NPU run if there is one.
	Environment Environment `json:"environment"`
	// Language is the language of the reports, "en" or "zh".
	Language string `json:"language,omitempty"`

	// Operators has an entry for each operator on each device and chip.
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

// Devices returns the devices that the result speaks for.
func (r *Result) Devices() []string { return strings.Split(r.Device, "+") }

// Environment identifies the machine and the tools behind a result. What was not there is empty.
type Environment struct {
	// Opdev is the version of opdev-action.
	Opdev string `json:"opdev"`
	// Chip is the SoC, such as "Ascend910B3". The CPU device only borrows its sizes.
	Chip string `json:"chip,omitempty"`
	// CANN, Torch, TorchNPU and Triton are versions.
	CANN     string `json:"cann,omitempty"`
	Torch    string `json:"torch,omitempty"`
	TorchNPU string `json:"torch_npu,omitempty"`
	Triton   string `json:"triton,omitempty"`
}

// Untested is a group of changed sources that were built but that no operator's cases exercise.
type Untested struct {
	// Root is their kernel root.
	Root string `json:"root"`
	// Paths are the sources, relative to the repository.
	Paths []string `json:"paths"`
	// Build is how the root's build ended.
	Build Stage `json:"build"`
}

// Notice is a change to what does the grading: references, cases, limits, suppressions or CI files.
type Notice struct {
	// Path and Operator say where, as far as that is known.
	Path     string `json:"path,omitempty"`
	Operator string `json:"operator,omitempty"`
	// Message says what changed.
	Message string `json:"message"`
}
