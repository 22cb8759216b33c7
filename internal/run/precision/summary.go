package precision

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// summary is all that decides the stage.
type summary struct {
	outcomes []graded
	listing  worker.Listing
	document string
	// stopped is set where the runner failed before the last case.
	stopped *outcome.Stage
	// partial means that the user chose the cases.
	partial, mayBeFew bool
	// rows is set for case data.
	rows *rowRun
}

func (s summary) those(keep func(graded) bool) []graded {
	return xslices.Filter(s.outcomes, keep)
}

func (s summary) with(status result.Status) []graded {
	return s.those(func(out graded) bool { return out.Status == status && !out.AlreadyFailing && out.Uncounted == "" })
}

// listed returns the outcomes without those of entries that do not exist in their dtype.
func (s summary) listed() []graded {
	return s.those(func(out graded) bool { return out.Status != result.Skipped })
}

func (s summary) counted() []graded {
	return s.those(func(out graded) bool { return out.Status != result.Skipped && out.Uncounted == "" })
}

func (s summary) stage() outcome.Stage {
	stage := s.verdict()
	stage.Warnings = s.warnings()
	return stage
}

func (s summary) verdict() outcome.Stage {
	total, passed := len(s.counted()), s.with(result.Pass)
	uncounted, uncovered := s.those(func(out graded) bool { return out.Uncounted != "" }), s.uncovered()
	why := message.Join("; ", s.uncounted()...)
	about := func(outs []graded, how message.Message) outcome.Stage {
		first := outs[0]
		reason := message.New("%d of %s %s%s; %s: %s", len(outs), message.Count(total, "case"), how, s.pattern(outs), first.ID, first.Reason)
		return outcome.Stage{Status: first.Status, Reason: reason, Diagnosis: first.Diagnosis}
	}
	aboutDocument := func(status result.Status, said, remedy message.Message) outcome.Stage {
		return outcome.Stage{Status: status, Reason: said, Diagnosis: &outcome.Diagnosis{
			Message: said, Path: s.document, Remedy: remedy, Fault: result.FaultChange,
		}}
	}
	var shortfall outcome.Stage
	if s.rows != nil {
		shortfall, uncounted, s.mayBeFew = s.shortfall(), nil, true
	}
	switch failed, errored, unsupported := s.with(result.Fail), s.with(result.Error), s.with(result.Unsupported); {
	case len(failed) > 0:
		return about(failed, message.New("failed"))
	case s.stopped != nil:
		return *s.stopped
	case len(uncounted) > 0 && !slices.ContainsFunc(s.counted(), func(out graded) bool { return !out.ran.empty }):
		return aboutDocument(result.Fail, message.New("no case shows a kernel of the operator at work: %s", why), remedyFor(uncounted))
	case len(uncovered) > 0 && !s.mayBeFew:
		return aboutDocument(result.Fail, notCovered(uncovered), message.First(remedyFor(uncovered), message.New(useLabels)))
	case total < casesource.MinCases && !s.mayBeFew:
		said := message.New("the test-case document gives %s to run, and %d are owed", message.Count(total, "case"), casesource.MinCases)
		if !why.IsZero() {
			said = message.New("only %d of the cases count, and %d are needed: %s", total, casesource.MinCases, why)
		}
		return aboutDocument(result.Fail, said, message.Join(" ", remedyFor(uncounted), message.New("Add shapes or boundary values. Each counts once in each dtype, and a duplicate does not count.")))
	case len(errored) > 0:
		return about(errored, message.New("could not be checked"))
	case len(unsupported) > 0:
		return about(unsupported, message.New("cannot run on this device"))
	case shortfall.Status != "":
		return shortfall
	case total == 0:
		return aboutDocument(result.Error, message.New("no case could be run"), message.New("Give the document a case that its dtypes can hold."))
	case len(passed) == 0:
		return outcome.Stage{Status: result.Unverified, Reason: message.New("no case passes; all %d fail no less at the base", total)}
	case !s.partial && !slices.ContainsFunc(passed, func(out graded) bool { return !out.blank }):
		return aboutDocument(result.Error, message.New("the reference gives no number in any case that passes, so nothing was checked"), message.New("Correct CPU_REF or the inputs."))
	case len(passed) < total:
		return outcome.Stage{Status: result.Pass, Reason: message.New("%d of %s fail, but no less at the base", total-len(passed), message.Count(total, "case"))}
	}
	return outcome.Stage{Status: result.Pass}
}

// pattern says so if the cases are all of one dtype among several.
func (s summary) pattern(outs []graded) message.Message {
	other := func(out graded) bool { return out.DType != outs[0].DType }
	if len(outs) > 1 && !slices.ContainsFunc(outs, other) && slices.ContainsFunc(s.outcomes, other) {
		return message.New(", only in %s", outs[0].DType)
	}
	return message.None
}

func (s summary) warnings() []message.Message {
	var warnings []message.Message
	if !s.partial {
		warnings = append(warnings, atMost(s.listing.Unrun, message.New("more entries are not run"))...)
	}
	if s.rows != nil {
		warnings = append(warnings, s.rows.warnings()...)
	}
	for _, sentence := range s.uncounted() {
		warnings = append(warnings, message.New("not counted: %s", sentence))
	}
	if uncovered := s.uncovered(); len(uncovered) > 0 && s.mayBeFew && !s.partial && s.rows == nil {
		warnings = append(warnings, notCovered(uncovered))
	}
	var inapplicable, loosened, remarks []message.Message
	for _, out := range s.outcomes {
		if out.Status == result.Skipped && s.rows == nil {
			inapplicable = append(inapplicable, message.New("%s is not run: %s", out.ID, out.Reason))
		}
		loosened = append(loosened, out.loosened...)
		remarks = append(remarks, out.remarks...)
	}
	warnings = append(warnings, message.Sorted(remarks)...)
	warnings = append(warnings, atMost(inapplicable, message.New("more boundary values do not fit their dtype"))...)
	if len(loosened) > 0 {
		warnings = append(warnings, message.New("policy is looser than the standard for %s", message.Join(", ", message.Sorted(loosened)...)))
	}
	return append(warnings, s.weakCases()...)
}

// weakCases warns of the cases that a wrong output would pass. That is in the nature of a boundary case
// or a tiny one, so those count only where no case is any better.
func (s summary) weakCases() []message.Message {
	anyStrong := s.partial || slices.ContainsFunc(s.outcomes, func(out graded) bool { return len(out.Outputs) > 0 && out.Weak.IsZero() })
	weak := s.those(func(out graded) bool { return !out.Weak.IsZero() && (out.telling || !anyStrong) })
	return xslices.Map(xslices.GroupBy(weak, func(out graded) string { return out.Weak.String() }), func(alike []graded) message.Message {
		return message.New("%s would pass %s, such as %s; choose inputs for which the output varies", alike[0].Weak, message.Count(len(alike), "case"), alike[0].ID)
	})
}

// atMost shortens a list of sentences, and counts what it leaves out.
func atMost(sentences []message.Message, rest message.Message) []message.Message {
	return message.Shorten(sentences, 10, func(left int) message.Message { return message.New("%d %s", left, rest) })
}
