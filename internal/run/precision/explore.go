package precision

import (
	"context"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/run/coverage"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const (
	// perRound is fixed, so that a seed gives the same candidates on any number of cores.
	perRound = 12
	// mostFailures ends a search: further ones are mostly the same mistake.
	mostFailures = 3
	mostReaching = 8
	// mostShrinking is for each failure, after the budget. It seldom needs more than seconds.
	mostShrinking = 30 * time.Second
)

// Exploration is what a search has found.
type Exploration struct {
	// Stage is no pass if the search could not be made.
	outcome.Stage
	// Refused counts the cases that the operator or its reference turns down, and Unjudged those others that say nothing.
	Tried, Refused, Unjudged int
	// Unsure has a sentence for each different failure that need not be the operator's fault.
	Unsure []message.Message
	// Failing has the smallest case of each different failure, and Reaching the cases that run lines which the operator's own do not.
	Failing, Reaching []Discovery
	Before, After     *result.Coverage
}

// Discovery is a case that a search has found.
type Discovery struct {
	outcome.Case
	// Entry is the case as a test-case document lists it, and Row as case data does. Both are empty for one that is listed already.
	Entry string
	Row   *casedata.Variant
	// NewLines counts those that it is the first to run.
	NewLines int
}

// explorer varies the cases that pass, and keeps the variations that reach something new.
type explorer struct {
	*crew
	Exploration
	random *rand.Rand
	sizes  sizeLimits
	tally  *coverage.Tally
	// corpus is what is varied, and edges are the ranges of a size within which the code changes its way.
	corpus []candidate
	edges  []edge
	tried  map[string]bool
	ways   map[uint64]bool
	// failures has the first candidate of each different failure.
	failures  []candidate
	suspected map[string]bool
}

// Explore searches for cases that fail or reach new lines. The budget starts once the operator's own cases have run.
func Explore(ctx context.Context, job Job, budget time.Duration) Exploration {
	run, stage := openCrew(ctx, job, "-explore")
	if run == nil {
		return Exploration{Stage: stage}
	}
	defer run.close()
	e := &explorer{
		crew: run, random: rand.New(rand.NewPCG(uint64(job.Seed), 0)), //nolint:gosec // it must repeat under a seed
		tally: coverage.New(run.operator), tried: map[string]bool{}, ways: map[uint64]bool{}, suspected: map[string]bool{},
	}
	if e.Stage = e.begin(ctx, budget); e.Status != result.Pass {
		return e.Exploration
	}
	start := time.Now()
	for shown, idle := start, 0; time.Since(start) < budget && len(e.failures) < mostFailures && len(e.corpus) > 0 && ctx.Err() == nil && e.Status == result.Pass && idle < perRound; {
		if idle++; e.round(ctx, start.Add(budget)) {
			idle = 0
		}
		if time.Since(shown) >= quietFor {
			e.pace.show("%s: %s tried, %d refused, %d failing; %d of %d lines ran", e.pace.name, message.Count(e.Tried, "case"), e.Refused, len(e.failures), e.After.Covered, e.After.Lines)
			shown = time.Now()
		}
	}
	for _, failure := range e.failures {
		e.pace.show("%s: shrinking %s", e.pace.name, failure.out.ID)
		smallest := e.discovery(ctx, e.shrink(ctx, failure, time.Now().Add(mostShrinking)), 0)
		if !slices.ContainsFunc(e.Failing, func(d Discovery) bool { return d.ID == smallest.ID }) {
			e.Failing = append(e.Failing, smallest)
		}
	}
	if ctx.Err() != nil {
		e.Stage = outcome.Stage{Status: result.Error, Reason: message.New("interrupted")}
	}
	return e.Exploration
}

// begin runs the operator's own cases, which are the first corpus.
func (e *explorer) begin(ctx context.Context, budget time.Duration) outcome.Stage {
	if err := e.tested.Open(ctx); err != nil {
		return e.trouble(notLoaded, err)
	}
	var outcomes []graded
	var stopped *outcome.Stage
	if e.operator.CaseData() != nil {
		e.policy.TimeBudget = min(e.policy.TimeBudget, budget/2)
		rows := runRows(ctx, e.crew, e.Cases)
		outcomes, stopped = rows.outcomes, rows.stopped
	} else {
		e.pace.expect(len(e.Cases))
		outcomes, stopped = e.all(ctx, e.Cases, nil)
	}
	if stopped != nil {
		return *stopped
	}
	models := modelsAmong(outcomes)
	isModel := xslices.Set(xslices.Map(models, func(out graded) string { return out.ID }))
	for _, out := range outcomes {
		listed := xslices.Find(e.Cases, func(c worker.Case) bool { return c.ID == out.ID })
		own := candidate{model: out, params: listed.Params, shape: out.Shape, out: out}
		e.tried[own.asCase().ID] = true
		e.ways[wayOf(out)] = true
		if _, err := e.tally.Add(out.ran.Reach); err != nil {
			return outcome.Stage{Status: result.Error, Reason: message.New("coverage could not be measured: %s", err)}
		}
		if out.Status == result.Fail {
			e.noteFailure(own)
		} else if isModel[out.ID] && listed.Params != worker.Unspellable {
			e.corpus = append(e.corpus, own)
		}
	}
	e.Before = e.tally.Coverage()
	if e.After = e.Before; len(e.corpus)+len(e.failures) == 0 {
		why := xslices.Find(outcomes, func(out graded) bool { return !out.Reason.IsZero() })
		return outcome.Stage{Status: result.Error, Reason: message.Join(": ", message.New("none of its cases can be varied"), why.Reason), Diagnosis: why.Diagnosis}
	}
	e.sizes = sizeLimitsOf(e.operator, models)
	return outcome.Stage{Status: result.Pass}
}

// round tries some candidates side by side, and learns from them in order. It reports whether there were any.
func (e *explorer) round(ctx context.Context, deadline time.Time) bool {
	candidates := e.next()
	e.each(ctx, len(candidates), func(r *runner, i int) bool {
		candidates[i].out = r.variation(ctx, candidates[i].model, candidates[i].asCase())
		return time.Now().Before(deadline)
	})
	for _, c := range candidates {
		switch c.out = e.witness.confirmed(ctx, c.out); {
		case c.out.ID == "":
			continue
		case isRunnersFault(c.out):
			e.Stage = outcome.Stage{Status: result.Error, Reason: c.out.Reason, Diagnosis: c.out.Diagnosis}
		case isFailure(c.out):
			e.noteFailure(c)
		case c.out.Status == result.Pass:
			e.learn(ctx, c)
		case c.out.isRefusal, c.out.unrun == foreign, c.out.unrun == unusable, c.out.Status == result.Error && c.out.kind == 0:
			e.Refused++
		default:
			e.Unjudged++
			if isSuspect(c.out) && !e.suspected[failureOf(c.out)] && len(e.Unsure) < mostFailures {
				e.Unsure, e.suspected[failureOf(c.out)] = append(e.Unsure, unsure(c.out)), true
			}
		}
		e.Tried++
		e.narrow(c)
	}
	return len(candidates) > 0
}

// isFailure reports whether a variation shows a mistake. What the operator or its reference refuses does not.
func isFailure(out graded) bool {
	return out.Status == result.Fail && !out.isRefusal && out.unrun == 0 && out.doubt.IsZero()
}

// failureOf is equal for failures that are likely to be the same mistake.
func failureOf(out graded) string {
	if d := out.Diagnosis; d != nil && out.kind != wrongValues {
		return fmt.Sprint(out.kind, d.Path, d.Line)
	}
	return fmt.Sprint(out.kind)
}

func (e *explorer) noteFailure(c candidate) {
	if !slices.ContainsFunc(e.failures, func(known candidate) bool { return failureOf(known.out) == failureOf(c.out) }) {
		e.failures = append(e.failures, c)
	}
}

func (e *explorer) learn(ctx context.Context, c candidate) {
	way := wayOf(c.out)
	if !e.ways[way] && !c.out.ran.empty {
		e.corpus, e.ways[way] = append(e.corpus, c), true
	}
	if isNew, _ := e.tally.Add(c.out.ran.Reach); isNew { // its libraries were readable a moment ago
		before := e.After.Covered
		if e.After = e.tally.Coverage(); e.After.Covered > before && len(e.Reaching) < mostReaching {
			e.Reaching = append(e.Reaching, e.discovery(ctx, c, e.After.Covered-before))
		}
	}
}

var waySeed = maphash.MakeSeed()

// wayOf is equal for calls that go through the same code and divide their work alike, and for refusals.
func wayOf(out graded) (way uint64) {
	for library, places := range out.ran.Blocks {
		way += maphash.String(waySeed, fmt.Sprint(library, xslices.SortedSet(places)))
	}
	for path, lines := range out.ran.Lines {
		way += maphash.String(waySeed, fmt.Sprint(path, xslices.SortedSet(lines)))
	}
	return way + maphash.String(waySeed, fmt.Sprint(out.ran.Habits))
}

func (e *explorer) discovery(ctx context.Context, c candidate, newLines int) Discovery {
	d := Discovery{Case: c.out.Case, NewLines: newLines}
	d.Reproduce = reproduction(e.job, d.ID)
	switch _, isVaried := worker.RowOf(d.ID); {
	case isVaried && c.model.file == "":
		d.Entry = c.entry(newLines > 0)
	case isVaried:
		var err error
		if d.Row, err = e.reference.Variant(ctx, d.ID); err != nil {
			e.Stage = e.referenceTrouble(message.New("the case %s could not be written as a row", d.ID), err)
		}
	}
	return d
}
