package precision

import (
	"context"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const (
	// mostRounds bounds the attempts to make up for cases that turned out not to serve.
	mostRounds = 8
	// leastSurvey keeps a very small budget from deciding, by the clock, which rows are looked at.
	leastSurvey = 20 * time.Second
	noLimit     = 24 * time.Hour
)

// rowRun takes an operator through its case data: it finds the rows that serve, runs a choice of them, and derives more where they are few.
type rowRun struct {
	*crew
	pool
	outcomes []graded
	stopped  *outcome.Stage
	// started has each case that was run, and had each row that the operator had before the change.
	started map[string]prospect
	had     map[string]bool
	// late counts the chosen rows that the clock left no time for.
	late int
	// derived are the cases that could still be derived. It is nil until they are needed.
	derived []prospect
	// large are rows that do not run, and may be too large.
	large []prospect
	// doubted says why a batch is set aside, and trusted marks one whose failures stand.
	doubted map[batch]message.Message
	trusted map[batch]bool
	// aside are the faults that rows met before they were set aside, and that no doubt about them explains.
	aside []inspect.Finding
}

func runRows(ctx context.Context, c *crew, cases []worker.Case) *rowRun {
	r := &rowRun{crew: c, started: map[string]prospect{}, doubted: map[batch]message.Message{}, trusted: map[batch]bool{}}
	r.budget = c.policy.TimeBudget
	if before := c.job.Before; before != nil && before.CaseData() != nil {
		r.had = xslices.Set(xslices.Map(before.CaseData().Rows(), func(row casedata.Row) string { return row.ID }))
	}
	takesAll := c.job.All || len(c.job.Only) > 0
	// The rows that the change adds are surveyed first, and whatever the time.
	cases = shuffled(cases, c.seed)
	mustRun := func(one worker.Case) bool { return takesAll || r.adds(one.ID) }
	prospects := c.survey(ctx, xslices.Filter(cases, mustRun), noLimit)
	for _, one := range append(prospects, c.survey(ctx, slices.DeleteFunc(cases, mustRun), max(r.budget, leastSurvey))...) {
		if one.ended != nil {
			r.outcomes = append(r.outcomes, *one.ended)
			if one.ended.unrun == foreign && cost(one.Case) > time.Second {
				r.large = append(r.large, one)
			}
		} else {
			r.rest = append(r.rest, one)
		}
	}

	first := r.take(func(one prospect) bool { return mustRun(one.Case) })
	first = append(first, r.cover(groupsOf(first))...)
	more := r.fill()
	r.pace.expect(len(first) + len(more))
	r.run(ctx, first, nil)
	// Every kernel is compiled by now, so the clock measures only the cases.
	deadline := time.Now().Add(r.budget)
	r.run(ctx, r.unlessDoubted(more), func() bool { return time.Now().Before(deadline) })
	for round := 0; round < mostRounds && len(c.job.Only) == 0 && r.stopped == nil; round++ {
		next := r.next(ctx)
		if len(next) == 0 || time.Since(deadline) > max(r.budget, c.policy.CaseTimeout) {
			r.rest = append(r.rest, slices.DeleteFunc(next, isDerived)...)
			break
		}
		r.pace.expect(len(next))
		r.run(ctx, next, nil)
	}
	if r.stopped == nil {
		r.settleUnrun(ctx)
	}
	setAside := xslices.Filter(r.outcomes, func(out graded) bool { return out.unrun == doubted })
	r.aside = tellingFindings(r.operator, setAside)
	r.sort()
	return r
}

func casesOf(chosen []prospect) []worker.Case {
	return xslices.Map(chosen, func(one prospect) worker.Case { return one.Case })
}

func isDerived(one prospect) bool {
	_, derived := worker.RowOf(one.ID)
	return derived
}

func (r *rowRun) adds(id string) bool {
	_, derived := worker.RowOf(id)
	return !derived && !r.had[id]
}

func groupsOf(prospects []prospect) map[string]bool {
	return xslices.Set(xslices.Map(prospects, func(one prospect) string { return one.group }))
}

func (r *rowRun) run(ctx context.Context, chosen []prospect, goesOn func() bool) {
	if r.stopped != nil || len(chosen) == 0 {
		return
	}
	outcomes, stopped := r.all(ctx, casesOf(chosen), goesOn)
	for i, out := range outcomes {
		if out.kind == postponed && stopped == nil {
			r.rest, r.late = append(r.rest, chosen[i]), r.late+1
		} else {
			r.outcomes, r.started[out.ID] = append(r.outcomes, out), chosen[i]
		}
	}
	if r.stopped = stopped; stopped == nil {
		r.settleDoubts(ctx)
	}
}

// judged returns the cases that say something about the operator.
func (r *rowRun) judged() []prospect {
	outcomes := xslices.Filter(r.outcomes, func(out graded) bool { return out.unrun == 0 && out.Uncounted == "" })
	return xslices.Map(outcomes, func(out graded) prospect { return r.started[out.ID] })
}

// next returns what makes up for the groups and the count that the cases so far have left short.
func (r *rowRun) next(ctx context.Context) []prospect {
	r.markUncounted(ctx, r.operator, r.outcomes)
	judged := r.judged()
	next := r.cover(groupsOf(judged))
	next = append(next, r.cheapest(casesource.MinCases-len(judged)-len(next))...)
	lacking := casesource.MinCases - len(judged) - len(next)
	if lacking <= 0 {
		return next
	}
	if r.derived == nil && len(next) == 0 {
		// A row that is too large to run may still give smaller cases.
		r.derived = append([]prospect{}, r.derive(ctx, slices.Concat(judged, r.rest, r.large))...)
	}
	r.derived = r.unlessDoubted(r.derived)
	lacking = min(lacking, len(r.derived))
	next, r.derived = append(next, r.derived[:lacking]...), r.derived[lacking:]
	return next
}

// left counts the rows that could have run and did not.
func (r *rowRun) left() int { return len(r.rest) }

// sort puts the outcomes in the order of the files, with the derived cases last.
func (r *rowRun) sort() {
	place := map[string]int{}
	for i, c := range r.Cases {
		place[c.ID] = i - len(r.Cases)
	}
	slices.SortStableFunc(r.outcomes, func(a, b graded) int { return place[a.ID] - place[b.ID] })
	for i := range r.outcomes {
		if out := &r.outcomes[i]; out.unrun != 0 {
			out.Status, out.ran = result.Skipped, record{}
		}
	}
}
