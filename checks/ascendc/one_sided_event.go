package ascendc

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

var oneSidedEvent = &checks.Rule{
	ID:       "ascendc/one-sided-event",
	Severity: checks.Warning,
	Summary:  "A kind of `HardEvent` is waited for and never set, or the reverse",
	Why: "A `WaitFlag` that nothing sets hangs the core until the timeout. A `SetFlag` that nothing waits for orders nothing, and stays set for " +
		"the next kernel. Only whole kinds are compared across the operator, since counts differ in correct code. Kinds that a helper or a " +
		"shared header also names are not judged.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Step() {
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Step() {
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
}
`,
	Check: kernel.Check(checkEvents),
}

func checkEvents(pass kernel.Pass) {
	// The calls by the kind of event, and then by their name.
	sides := map[string]map[string][]*kernel.Call{}
	for _, call := range pass.CallsOf("SetFlag", "WaitFlag", "FetchEventID", "AllocEventID", "ReleaseEventID") {
		event := cmp.Or(call.TemplateArg(0), call.Arg(0))
		if kind := kernel.LastName(event).Text(); kernel.QualifiedBy(event, "HardEvent") {
			if sides[kind] == nil {
				sides[kind] = map[string][]*kernel.Call{}
			}
			sides[kind][call.Name] = append(sides[kind][call.Name], call)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(sides)) {
		sets, waits := sides[kind]["SetFlag"], sides[kind]["WaitFlag"]
		if (len(sets) == 0) == (len(waits) == 0) {
			continue
		}
		first, seen := slices.Concat(sets, waits)[0], 0
		for _, calls := range sides[kind] {
			seen += len(calls)
		}
		if seen < len(pass.Named(kind)) || !pass.SeesAll(kind) || mayPairElsewhere(pass, first, kind) {
			pass.Unknown(first.Node, message.New("the other side of %s may be in a helper, a macro or a header", kind))
			continue
		}
		issue := inspect.Issue{
			Key:     kind,
			Message: message.New("the event %q is waited for and never set, so the core hangs here", kind),
			Help:    message.New("add SetFlag<HardEvent::%s> with the same id after the step that produces the data", kind),
		}
		if len(sets) > 0 {
			issue.Message = message.New("the event %q is set and never waited for, so it orders nothing and stays set", kind)
			issue.Help = message.New("add WaitFlag<HardEvent::%s> with the same id before the step that needs the data", kind)
		}
		pass.At(first.Node, issue)
	}
}

// mayPairElsewhere reports whether code that the unit does not show, or does not spell this way, can hold the other side.
func mayPairElsewhere(pass kernel.Pass, call *kernel.Call, kind string) bool {
	p := pass.Project
	if len(pass.Gaps) > 0 || p.CodeMentions(pass.Sources, "set_flag", "wait_flag", "SET_FLAG", "WAIT_FLAG") {
		return true
	}
	if pass.Operator == nil && project.IsHeader(pass.FileOf(call.Node).Path) {
		return true
	}
	files := withHeaders(p, pass.Sources)
	// Catlass's blocks wait for flags that the kernel around them sets.
	usesBlocks := func(name string) bool {
		text, _ := p.Text(name)
		return p.CodeMentions([]string{name}, "BlockMmad", "BlockEpilogue") && kernel.IncludeLine(text, "catlass/") > 0
	}
	return slices.ContainsFunc(files, usesBlocks) || p.CodeMentions(files[len(pass.Sources):], kind)
}

// withHeaders returns the sources, followed by the other files that those in C++ include, directly or not.
func withHeaders(p *project.Project, sources []string) []string {
	return xslices.Reach(sources, func(name string) []string {
		if !project.IsCpp(name) {
			return nil
		}
		return p.Uses(name)
	})
}
