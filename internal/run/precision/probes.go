package precision

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const (
	// leastProbing is a third of the shortest run, most of which is the start of Python. mostProbing bounds a first build's share.
	leastProbing, mostProbing = 1500 * time.Millisecond, 20 * time.Second
	// probedElements is enough, in a case's largest tensor, for three tiles on each core of the largest chip.
	probedElements = 1 << 21
	// firstRung gives every core of that chip three rows, and some a fourth. Each further rung is rungStep times as long.
	firstRung, rungStep = 151, 7
	mostWays            = 8
)

// prober tries what documents seldom have, as variations of the cases that pass.
type prober struct {
	*crew
	sizes    sizeLimits
	deadline time.Time

	tried    sync.Map
	mu       sync.Mutex
	outcomes []graded
}

// probe returns the probes that it had time for. It takes at most half the time that the operator has taken so far.
func (c *crew) probe(ctx context.Context, cases []graded, taken time.Duration) []graded {
	models := modelsAmong(cases)
	if len(models) == 0 {
		return nil
	}
	slices.SortStableFunc(models, func(a, b graded) int { return cmp.Compare(a.ran.largest, b.ran.largest) })
	p := &prober{crew: c, sizes: sizeLimitsOf(c.operator, models), deadline: time.Now().Add(min(max(leastProbing, taken/2), mostProbing))}
	plain := plainest(models)
	p.all(ctx, xslices.Map(p.forms(plain), func(probe worker.Case) task { return func(r *runner) { p.try(ctx, r, plain, probe) } }))
	// A dtype or values that no row has are worth a ladder of their own.
	further := xslices.Filter(p.outcomes, func(out graded) bool {
		return out.Status == result.Pass && out.file != "" && len(worker.SettingsIn(out.ID)) > 0
	})
	if at := slices.IndexFunc(further, func(out graded) bool { return out.Weak.IsZero() }); at >= 0 && !plain.Weak.IsZero() {
		plain, further = further[at], slices.Delete(slices.Clone(further), at, at+1)
	}
	var ladders [][]task
	for i, model := range slices.Concat([]graded{plain}, further, otherWays(plain, models)) {
		ladders = append(ladders, p.ladders(ctx, model, i == 0))
	}
	p.all(ctx, slices.Concat(ladders[0], xslices.InTurn(ladders[1:])))
	slices.SortStableFunc(p.outcomes, func(a, b graded) int {
		return cmp.Or(cmp.Compare(design.Count(a.Shape), design.Count(b.Shape)), cmp.Compare(a.ID, b.ID))
	})
	return xslices.Map(p.outcomes, func(out graded) graded { return asProbe(c.witness.confirmed(ctx, out)) })
}

type task func(*runner)

func (p *prober) all(ctx context.Context, tasks []task) {
	p.each(ctx, len(tasks), func(r *runner, i int) bool {
		tasks[i](r)
		return true
	})
}

// otherWays returns cases that go other ways through the code than one does, first those that add the most.
// An offset on a way that only small cases take is never put to the test.
func otherWays(plain graded, smallestFirst []graded) (chosen []graded) {
	rest := xslices.Map(xslices.GroupBy(smallestFirst, wayOf), plainest)
	seen := map[string]bool{}
	news := func(out graded) int {
		return len(xslices.Filter(placesOf(out), func(place string) bool { return !seen[place] }))
	}
	for next := plain; len(chosen) < mostWays; chosen = append(chosen, next) {
		maps.Copy(seen, xslices.Set(placesOf(next)))
		counts := xslices.Map(rest, news)
		if slices.Max(counts) == 0 {
			break
		}
		next = rest[slices.Index(counts, slices.Max(counts))]
	}
	return chosen
}

// ladders returns one for each axis of a case, or only for its first and its last; and one for long rows of which every core has several.
func (p *prober) ladders(ctx context.Context, model graded, everyAxis bool) (tasks []task) {
	last := len(model.Shape) - 1
	for axis := range model.Shape {
		if everyAxis || axis == 0 || axis == last {
			tasks = append(tasks, func(r *runner) { p.climb(ctx, r, model, axis) })
		}
	}
	if rows := p.sizes.atMost(model.Shape, 0, model.Shape[0]*(firstRung/model.Shape[0]|1)); last > 0 && rows > model.Shape[0] {
		tall := model
		tall.Shape, tall.ran.largest = append([]int64{rows}, model.Shape[1:]...), model.ran.largest*(rows/model.Shape[0])
		tasks = append(tasks, func(r *runner) { p.climb(ctx, r, tall, last) })
	}
	return tasks
}

// asProbe lets a refusal pass, and skips a probe that says nothing about the operator.
func asProbe(out graded) graded {
	switch {
	case out.isRefusal:
		out.Status, out.Reason, out.Diagnosis = result.Pass, message.New("the operator refuses it: %s", out.Diagnosis.Message), nil
	case isSuspect(out):
		out.Status, out.Reason = result.Skipped, unsure(out)
	case out.unrun != 0, out.Status != result.Pass && out.Status != result.Fail:
		out.Status = result.Skipped
	}
	if out.Status == result.Skipped {
		out.Diagnosis, out.Outputs, out.ran = nil, nil, record{}
	}
	return out
}

// plainest returns the smallest case in which a wrong layout or stride would show: it has rows, and they are not tiny.
func plainest(smallestFirst []graded) graded {
	for _, leastAxes := range []int{3, 2, 1} {
		for _, out := range smallestFirst {
			long := xslices.Filter(out.Shape, func(size int64) bool { return size > 1 })
			isWhole := len(long) >= leastAxes && len(long) == len(out.Shape) && out.Weak.IsZero() && design.Count(out.Shape) >= tellingSize
			if isWhole && out.ran.largest <= max(1<<12, 4*smallestFirst[0].ran.largest) || isWhole && leastAxes < 3 {
				return out
			}
		}
	}
	return smallestFirst[0]
}

// forms returns the probes that are not contiguous, or are empty, as far as the design allows those; and those that a row's file lacks.
func (p *prober) forms(model graded) (probes []worker.Case) {
	if p.takesViews() {
		probes = append(probes, variantOf(model, model.Shape, slicedInputs, "LAYOUT=sliced"))
	}
	if !model.Weak.IsZero() && slices.Contains(p.Settings["RANGE"], "special") {
		probes = append(probes, variantOf(model, model.Shape, specialValues, "RANGE=special"))
	}
	for _, name := range p.Settings["DTYPE"] {
		probes = append(probes, variantOf(model, model.Shape, anotherDtype, "DTYPE="+name))
	}
	// CANN launches nothing for an OpDef whose outputs are empty.
	if doc := p.operator.Design(); !p.Direct && (doc == nil || !doc.Constraints.NotEmpty) && p.sizes.allowsNone(model.Shape, 0) {
		probes = append(probes, variantOf(model, append([]int64{0}, model.Shape[1:]...), emptyInputs))
	}
	return probes
}

// climb makes one axis longer and longer, until the operator refuses or fails, or the next would be too large or too slow.
// The factors are odd, so that what divides the model's size still does, and a tail remains.
func (p *prober) climb(ctx context.Context, r *runner, model graded, axis int) {
	last, spent := model, time.Duration(0)
	elementsGrowth := float64(1)
	for wish := int64(firstRung); ; wish *= rungStep {
		size := p.sizes.atMost(model.Shape, axis, model.Shape[axis]*(wish/model.Shape[axis]|1))
		if size <= last.Shape[axis] {
			if wish > last.Shape[axis]*rungStep {
				return // the design allows no more
			}
			continue
		}
		// Where the tensors have grown faster than the axis, as the scores of attention do, they will again.
		step := float64(size) / float64(last.Shape[axis])
		growth := max(step, min(elementsGrowth, step*step))
		if float64(last.ran.largest)*growth > 2*probedElements || time.Until(p.deadline) < time.Duration(float64(spent)*growth) {
			return
		}
		shape, start := slices.Clone(model.Shape), time.Now()
		shape[axis] = size
		out := p.try(ctx, r, model, variantOf(model, shape, severalTiles))
		if out.Status != result.Pass || out.ran.largest >= probedElements/2 || size > probedElements {
			return
		}
		last, spent, elementsGrowth = out, time.Since(start), float64(out.ran.largest)/float64(max(1, last.ran.largest))
	}
}

// try runs a probe if there is time.
func (p *prober) try(ctx context.Context, r *runner, model graded, probe worker.Case) graded {
	if time.Now().After(p.deadline) {
		return graded{}
	}
	if _, isRepeat := p.tried.LoadOrStore(probe.ID, true); isRepeat {
		return graded{}
	}
	out := r.variation(ctx, model, probe)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.outcomes = append(p.outcomes, out)
	return out
}

// withProbes fails a stage for a probe that fails, unless it fails no less at the base.
func withProbes(stage outcome.Stage, probes []graded) outcome.Stage {
	failed := xslices.Filter(probes, func(out graded) bool { return out.Status == result.Fail && !out.AlreadyFailing })
	for _, old := range xslices.Filter(probes, func(out graded) bool { return out.AlreadyFailing }) {
		stage.Warnings = append(stage.Warnings, message.New("the probe %s (%s) fails, but no less at the base: %s", old.ID, old.Description, old.Reason))
	}
	if len(failed) > 0 {
		first := failed[0]
		stage.Status, stage.Diagnosis = result.Fail, first.Diagnosis
		stage.Reason = message.New("the cases pass, but for %s the operator must give the right answer or refuse; %s: %s", first.Description, first.ID, first.Reason)
	}
	return stage
}
