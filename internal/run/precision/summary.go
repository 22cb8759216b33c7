package precision

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// summary is all that decides the stage.
type summary struct {
	outcomes []outcome
	listing  worker.Listing
	document string
	// stopped is set where the runner failed before the last case.
	stopped *result.Stage
	// partial means that the user chose the cases.
	partial, mayBeFew bool
}

func (s summary) those(keep func(outcome) bool) []outcome {
	return slices.DeleteFunc(slices.Clone(s.outcomes), func(out outcome) bool { return !keep(out) })
}

func (s summary) with(status result.Status) []outcome {
	return s.those(func(out outcome) bool { return out.Status == status && !out.AlreadyFailing && out.Uncounted == "" })
}

// listed returns the outcomes without those of entries that do not exist in their dtype.
func (s summary) listed() []outcome {
	return s.those(func(out outcome) bool { return out.Status != result.Skipped })
}

func (s summary) counted() []outcome {
	return s.those(func(out outcome) bool { return out.Status != result.Skipped && out.Uncounted == "" })
}

func (s summary) stage() result.Stage {
	stage := s.verdict()
	stage.Warnings = s.warnings()
	return stage
}

func (s summary) verdict() result.Stage {
	total, passed := len(s.counted()), s.with(result.Pass)
	uncounted, uncovered := s.those(func(out outcome) bool { return out.Uncounted != "" }), s.uncovered()
	why := strings.Join(s.uncounted(), "; ")
	about := func(outs []outcome, how string) result.Stage {
		first := outs[0]
		reason := fmt.Sprintf("%d of %s %s%s; %s: %s", len(outs), message.Count(total, "case"), how, s.pattern(outs), first.ID, first.Reason)
		return result.Stage{Status: first.Status, Reason: reason, Diagnosis: first.Diagnosis}
	}
	aboutDocument := func(status result.Status, message, remedy string) result.Stage {
		return result.Stage{Status: status, Reason: message, Diagnosis: &result.Diagnosis{
			Message: message, Path: s.document, Remedy: remedy, Fault: result.FaultChange,
		}}
	}
	switch failed, errored, unsupported := s.with(result.Fail), s.with(result.Error), s.with(result.Unsupported); {
	case len(failed) > 0:
		return about(failed, "failed")
	case s.stopped != nil:
		return *s.stopped
	case len(uncounted) > 0 && !slices.ContainsFunc(s.counted(), func(out outcome) bool { return !out.ran.empty }):
		return aboutDocument(result.Fail, "no case shows a kernel of the operator at work: "+why, remedyFor(uncounted))
	case len(uncovered) > 0 && !s.mayBeFew:
		return aboutDocument(result.Fail, notCovered(uncovered), cmp.Or(remedyFor(uncovered), useLabels))
	case total < testcases.MinCases && !s.mayBeFew:
		message := fmt.Sprintf("the test-case document gives %s to run, and %d are owed", message.Count(total, "case"), testcases.MinCases)
		if why != "" {
			message = fmt.Sprintf("only %d of the cases count, and %d are needed: %s", total, testcases.MinCases, why)
		}
		return aboutDocument(result.Fail, message, strings.TrimSpace(remedyFor(uncounted)+" Add shapes or boundary values. Each counts once in each dtype, and a duplicate does not count."))
	case len(errored) > 0:
		return about(errored, "could not be checked")
	case len(unsupported) > 0:
		return about(unsupported, "cannot run on this device")
	case total == 0:
		return aboutDocument(result.Error, "no case could be run", "Give the document a case that its dtypes can hold.")
	case len(passed) == 0:
		return result.Stage{Status: result.Unverified, Reason: fmt.Sprintf("no case passes; all %d fail no less at the base", total)}
	case !s.partial && !slices.ContainsFunc(passed, func(out outcome) bool { return !out.blank }):
		return aboutDocument(result.Error, "the reference gives no number in any case that passes, so nothing was checked", "Correct CPU_REF or the inputs.")
	case len(passed) < total:
		return result.Stage{Status: result.Pass, Reason: fmt.Sprintf("%d of %s fail, but no less at the base", total-len(passed), message.Count(total, "case"))}
	}
	return result.Stage{Status: result.Pass}
}

// pattern says so if the cases are all of one dtype among several.
func (s summary) pattern(outs []outcome) string {
	other := func(out outcome) bool { return out.DType != outs[0].DType }
	if len(outs) > 1 && !slices.ContainsFunc(outs, other) && slices.ContainsFunc(s.outcomes, other) {
		return ", only in " + outs[0].DType
	}
	return ""
}

func (s summary) warnings() []string {
	var warnings []string
	if !s.partial {
		warnings = append(warnings, atMost(s.listing.Unrun, "more entries are not run")...)
	}
	for _, sentence := range s.uncounted() {
		warnings = append(warnings, "not counted: "+sentence)
	}
	if uncovered := s.uncovered(); len(uncovered) > 0 && s.mayBeFew && !s.partial {
		warnings = append(warnings, notCovered(uncovered))
	}
	var inapplicable, loosened, remarks []string
	for _, out := range s.outcomes {
		if out.Status == result.Skipped {
			inapplicable = append(inapplicable, fmt.Sprintf("%s is not run: %s", out.ID, out.Reason))
		}
		loosened, remarks = append(loosened, out.loosened...), append(remarks, out.remarks...)
	}
	slices.Sort(remarks)
	warnings = append(warnings, slices.Compact(remarks)...)
	warnings = append(warnings, atMost(inapplicable, "more boundary values do not fit their dtype")...)
	if slices.Sort(loosened); len(loosened) > 0 {
		warnings = append(warnings, "policy is looser than the standard for "+strings.Join(slices.Compact(loosened), ", "))
	}
	return append(warnings, s.weakCases()...)
}

// weakCases warns of the cases that a wrong output would pass. That is in the nature of a boundary case
// or a tiny one, so those count only where no case is any better.
func (s summary) weakCases() []string {
	anyStrong := s.partial || slices.ContainsFunc(s.outcomes, func(out outcome) bool { return len(out.Outputs) > 0 && out.Weak == "" })
	var wrongs []string
	ids := map[string][]string{}
	for _, out := range s.those(func(out outcome) bool { return out.Weak != "" && (out.telling || !anyStrong) }) {
		if ids[out.Weak] == nil {
			wrongs = append(wrongs, out.Weak)
		}
		ids[out.Weak] = append(ids[out.Weak], out.ID)
	}
	var warnings []string
	for _, wrong := range wrongs {
		warnings = append(warnings, fmt.Sprintf("%s would pass %s, such as %s; choose inputs for which the output varies",
			wrong, message.Count(len(ids[wrong]), "case"), ids[wrong][0]))
	}
	return warnings
}

// atMost shortens a list of sentences, and counts what it leaves out.
func atMost(sentences []string, rest string) []string {
	const most = 10
	if len(sentences) <= most+1 {
		return sentences
	}
	return append(slices.Clone(sentences[:most]), fmt.Sprintf("%d %s", len(sentences)-most, rest))
}
