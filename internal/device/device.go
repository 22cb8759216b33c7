// Package device is the one interface behind which the NPU and the CPU sit.
package device

import (
	"context"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/result"
)

// Options is what opening a device takes.
type Options struct {
	// Python is the interpreter that the user named, if any; else $OPDEV_PYTHON, else the environment's own.
	Python string
	// Chip is the SoC that the plan asks for, if any. An NPU of another kind is an error.
	Chip string
	// Env is opdev's own environment.
	Env []string
	// OutDir is the run's output folder; logs go under its logs/.
	OutDir string
	// WorkDir is a scratch folder that the caller removes.
	WorkDir string
	// Progress shows one line to the user.
	Progress func(format string, args ...any)
}

// Target is an operator in a tree on disk: the work tree, or an export of the base.
type Target struct {
	Operator *project.Operator
	// Dir is the absolute path of the top of the tree.
	Dir string
	// With lists the other operators that the run will build in this tree, for a build that makes only those that it is told of.
	With []*project.Operator
	// Lazy lets the device leave parts of the operator to be compiled when a case reaches them.
	Lazy bool
	// Part, if not empty, is one that must be compiled now, as Late.Failure names it.
	Part string
}

// Late is what a lazy build compiles while the cases run.
type Late interface {
	// Failure returns how the build ends for a part that a case reached and that does not compile. Without one, part is empty.
	Failure() (stage outcome.Stage, part string)
}

// Built is a target that a worker can load.
type Built struct {
	Target
	Runtime worker.Runtime
	// Host is optional: a process that the device keeps, which imported PyTorch while the build ran.
	Host *worker.Host
	// Late is optional.
	Late Late
	// Failing holds the IDs of the cases that did not pass on precision or do not count, which are not timed.
	Failing []string
	// Chosen has the rows of case data that ran, and the cases derived from them. Only these can be timed.
	Chosen []worker.Case
	// Witness is optional: it is told what each timed case launched.
	Witness Witness
	// Dry takes the inputs of the operator's tiling tests for its cases.
	Dry bool
}

// Cases returns the source of the cases that are run on it.
func (b Built) Cases() casesource.Source {
	if b.Dry {
		return b.Operator.TilingTests()
	}
	return b.Operator.Cases()
}

// Spec describes it to a worker.
func (b Built) Spec() worker.Spec { return worker.Describe(b.Operator, b.Cases(), b.Dir, b.Runtime) }

// Witness follows the launches of an operator's cases on a device that sees only those which it profiles.
type Witness interface {
	// Saw is given the kernels that a case launched, and whether it ran without one that the operator must have.
	Saw(caseID string, kernels []string, withoutOwn bool)
	// Waiting reports whether a kernel that must be seen has not been, so that further cases should be profiled.
	Waiting() bool
}

// Bench is where times are taken.
type Bench struct {
	Options Options
	Chip    chip.Chip
	// Device is leased already.
	Device cann.Device
}

// Device builds operators and measures what it can. A method reports trouble in its stage, never as a pass.
type Device interface {
	// Environment returns the chip and the versions of the tools.
	Environment() result.Environment
	// Build builds the target. A build that serves several operators runs once for each tree.
	Build(ctx context.Context, target Target) (Built, outcome.Stage)
	// BuildRoot builds the sources of a kernel root that belong to no operator.
	BuildRoot(ctx context.Context, dir string, root *project.Root, sources []string) outcome.Stage
	// Bench leases a chip to take times on. Where there is none, it gives nil, and the stage says why.
	Bench(ctx context.Context) (*Bench, outcome.Stage)
	// Close releases the device.
	Close() error
}

// Tester is a Device that runs the operator's own tests as their authors do, and its README's example.
// On any other, opdev's worker runs the pytest files under the runtime's bridge.
type Tester interface {
	Test(ctx context.Context, built Built) outcome.Stage
}
