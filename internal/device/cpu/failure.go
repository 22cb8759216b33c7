package cpu

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/ascend-opdev/opdev/internal/device/cpu/emulation"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/result"
)

const (
	buildFailed = "the build for the CPU failed"
	cannotBuild = "cannot build for the CPU"
)

// failure is an error that knows how the build stage ends. Any other error is the machine's.
type failure struct{ outcome.Stage }

func (f *failure) Error() string { return f.Reason.String() }

// Said keeps its words a message.
func (f *failure) Said() message.Message { return f.Reason }

func stageOf(err error) outcome.Stage {
	if err == nil {
		return outcome.Stage{Status: result.Pass}
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return f.Stage
	}
	if errors.Is(err, context.Canceled) {
		return outcome.Stage{Status: result.Error, Reason: message.New("interrupted")}
	}
	return diagnose.Runner(message.New(cannotBuild), err)
}

// problemOf returns a stage as the bridge raises it in a case.
func problemOf(stage outcome.Stage) *worker.Problem {
	problem := &worker.Problem{Status: stage.Status, Message: stage.Reason}
	if d := stage.Diagnosis; d != nil {
		problem.Path, problem.Line, problem.Remedy = d.Path, d.Line, d.Remedy
	}
	return problem
}

// worse returns the error to report of two. What is not emulated comes first, since other errors may follow from it.
func worse(first, second error) error {
	if first == nil || second != nil && stageOf(second).Status == result.Unsupported && stageOf(first).Status != result.Unsupported {
		return second
	}
	return first
}

func notEmulated(what message.Message, place project.Place) error {
	return unsupported(message.New("%s is not emulated on the CPU", what), useNPU, place)
}

var useNPU = message.New("run this operator with --device npu")

func unsupported(reason, remedy message.Message, place project.Place) error {
	return &failure{outcome.Stage{Status: result.Unsupported, Reason: reason, Diagnosis: &outcome.Diagnosis{
		Message: reason, Path: place.Path, Line: place.Line, Fault: result.FaultUnknown, Remedy: remedy,
	}}}
}

func authorsFault(said, remedy message.Message, place project.Place) error {
	return &failure{diagnose.Stage(message.New(buildFailed), &outcome.Diagnosis{
		Message: said, Remedy: remedy, Path: place.Path, Line: place.Line, Fault: result.FaultChange,
	})}
}

func unreadable(name string, cause error) error {
	said := message.New("%s cannot be read: %v", name, cause)
	return &failure{outcome.Stage{Status: result.Error, Reason: said, Diagnosis: &outcome.Diagnosis{
		Message: said, Path: name, Fault: result.FaultUnknown, Remedy: message.New("save it as UTF-8 text that can be read"),
	}}}
}

// toolFailure returns the error, if any, of a run of the compiler that cannot be the change's fault.
func toolFailure(ending diagnose.Ending) error {
	if ending.Err == nil {
		return nil
	}
	stage := ending.Stage(message.New(cannotBuild))
	if stage.Status == result.Fail {
		stage.Status, stage.Diagnosis.Fault = result.Error, result.FaultUnknown
		stage.Diagnosis.Remedy = message.New("check that the machine has memory and disk space; else try another g++ or PyTorch, and report this to opdev with the log")
	}
	return &failure{stage}
}

func linkFailure(ending diagnose.Ending) error {
	for line := range strings.Lines(ending.Output) {
		if _, rest, ok := strings.Cut(line, "multiple definition of `"); ok {
			symbol, _, _ := strings.Cut(rest, "'")
			return authorsFault(message.New("%s is defined more than once", demangle.Filter(symbol)), message.New("keep one definition, or make it inline or static"), project.Place{})
		}
	}
	return toolFailure(ending)
}

// A gapFinder returns what a stand-in lacks, if that is why sources with these texts did not compile.
type gapFinder func(output string, sources []string) (emulation.Gap, bool)

// compileFailure tells the author's errors from those that come of what the stand-ins lack.
func (b *build) compileFailure(u *unit, ending diagnose.Ending, findGap gapFinder) error {
	stage := ending.Stage(message.New(buildFailed))
	// A compiler that was killed, or that ran out of something, has said nothing about the source.
	if stage.Status != result.Fail || stage.Diagnosis.Fault != result.FaultChange || strings.Contains(ending.Output, "internal compiler error") {
		return toolFailure(ending)
	}
	name, lacking := b.lackingHeader(u, ending.Output)
	if lacking && isCatlassHeader(name) {
		return b.noCatlass(name, u.outside[name])
	}
	gap := emulation.Named(name)
	if !lacking {
		gap, lacking = findGap(ending.Output, slices.Collect(maps.Values(u.files)))
	}
	if placeInCatlass(u, ending.Output) != "" && (!lacking || !strings.Contains(ending.Output, "required from")) {
		return b.failureInCatlass(u, ending, stage.Diagnosis)
	}
	if !lacking {
		return &failure{stage}
	}
	_, place := placeOfWord(b.root.Project, u.sources(), func(word string) bool { return word == gap.Name[strings.LastIndexAny(gap.Name, ": ")+1:] })
	if _, own := u.files[stage.Diagnosis.Path]; own && gap.OneForm {
		place = project.Place{} // the first use may be of another form
	}
	err := notEmulated(gap.What, cmp.Or(u.outside[gap.Name], place, project.Place{Path: stage.Diagnosis.Path, Line: stage.Diagnosis.Line}))
	stageOf(err).Diagnosis.Log = stage.Diagnosis.Log
	return err
}

func (b *build) undefinedFailure(missing, built []string) error {
	placeOf := func(symbol string) project.Place {
		_, place := placeOfWord(b.root.Project, built, func(word string) bool { return word == baseName(symbol) })
		return place
	}
	for _, symbol := range missing {
		// A C function that a host declares for itself is one of the vendor's libraries'.
		name := demangle.Filter(symbol, demangle.NoParams)
		if name == symbol && !strings.HasPrefix(name, launch.LauncherPrefix) || isVendorName(name) || naming.HasPrefix(name, "torch::", "pybind11::", "opdev::") {
			return notEmulated(message.Verbatim(name), placeOf(symbol))
		}
	}
	return authorsFault(message.New("%s is used, but nothing defines it", demangle.Filter(missing[0])),
		message.New("define it, or make the definition's namespace and parameters those of its declaration"), placeOf(missing[0]))
}
