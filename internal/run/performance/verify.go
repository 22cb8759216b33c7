package performance

import (
	"context"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// timed returns the calls after the warm-up, of all sessions.
func (r *run) timed(c *timedCase, s side) (calls []call) {
	return xslices.FlatMap(c.sessions[s], func(session []call) []call { return session[r.Warmup:] })
}

// checkLaunches makes sure that each timed call ran the operator's own kernel, and that each has a time.
func (r *run) checkLaunches() error {
	if !r.own.Exempt.IsZero() {
		launches := slices.ContainsFunc(r.cases, func(c *timedCase) bool { return len(slices.Concat(r.timed(c, operator)...)) > 0 })
		if design := r.op.Design(); design != nil && design.HostOnly && !launches {
			return stop{outcome.NotApplicable(message.New("its design is host-only, and it launches no kernel"))}
		}
		r.warn("no kernel of the operator was looked for in the capture, since %s", r.own.Exempt)
	}
	for _, c := range r.cases {
		if err := r.checkOwnKernel(c); err != nil {
			return err
		}
		if err := r.checkTimes(c); err != nil {
			return err
		}
		if c.lacks[baseline].IsZero() && slices.ContainsFunc(slices.Concat(r.timed(c, baseline)...), r.own.named) {
			c.lacks[baseline] = message.New("it launches the operator's own kernel")
		}
	}
	return nil
}

// checkTimes notes the sides that have no time. It is an error for the operator, and for the base if the profiler is the cause.
func (r *run) checkTimes(c *timedCase) error {
	for s := range sideCount {
		if !c.lacks[s].IsZero() {
			continue
		}
		c.lacks[s] = untimed(r.timed(c, s))
		if !c.lacks[s].IsZero() && (s == operator || s == previous && !c.lacks[s].Is(noKernel)) {
			return halt(result.Error, message.New("run `opdev-action doctor` to see whether the profiler times a native operator"), "%s has no time: %s", block{c, s}.name(), c.lacks[s])
		}
	}
	return nil
}

func (r *run) checkOwnKernel(c *timedCase) error {
	if !r.own.Exempt.IsZero() {
		return nil
	}
	calls := r.timed(c, operator)
	without := slices.DeleteFunc(slices.Clone(calls), func(launched call) bool { return slices.ContainsFunc(launched, r.own.has) })
	if len(without) > 0 {
		return halt(result.Fail, message.New("launch the kernel in every call, with no cache and no fallback to a native operator; a design that chooses ACLNN owes no kernel"),
			"%d of the %d timed calls of %s ran no kernel of the operator (%s); they launched %s",
			len(without), len(calls), c.ID, message.First(brief(slices.Concat(r.own.Types, r.own.Names)), message.New("any that is not CANN's")), message.First(brief(kernelsIn(without)), message.New("nothing")))
	}
	all := slices.Concat(calls...)
	if mine := slices.DeleteFunc(slices.Clone(all), func(l capture.Launch) bool { return !r.own.has(l) }); mine.us() < all.us()/2 {
		r.warn("other kernels than the operator's own take most of the time of %s: %s", c.ID, brief(kernelsIn([]call{slices.DeleteFunc(all, r.own.has)})))
	}
	return nil
}

func kernelsIn(calls []call) (names []string) {
	return xslices.Map(slices.Concat(calls...), capture.Launch.Kernel)
}

// brief lists the first few distinct names.
func brief(names []string) message.Message {
	const most = 4
	if names = xslices.SortedSet(names); len(names) > most {
		return message.New("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return message.Verbatim(strings.Join(names, ", "))
}

var noKernel = message.New("a call launched no kernel")

// untimed says why one of the calls has no time, if one has none.
func untimed(calls []call) message.Message {
	for _, launched := range calls {
		if len(launched) == 0 {
			return noKernel
		}
		if i := slices.IndexFunc(launched, func(l capture.Launch) bool { return !l.Timed }); i >= 0 {
			return message.New("the profiler gave no duration for %s", launched[i].Kernel())
		}
		if launched.us() == 0 {
			return message.New("the profiler gave a duration of zero for %s", launched[0].Kernel())
		}
	}
	return message.None
}

// verify compares the output of every call under the profiler with the reference.
func (r *run) verify(ctx context.Context) error {
	for _, c := range r.cases {
		if len(c.outputs) != len(c.sessions[operator])*r.calls() {
			return halt(result.Error, message.None, "the profiled process did not keep the outputs of every call of %s", c.ID)
		}
		seen := map[string]bool{}
		for i, file := range c.outputs {
			if seen[file] {
				continue
			}
			seen[file] = true
			number := i % r.calls()
			switch got := r.grader.CheckSaved(ctx, c.Case, r.seed+int64(number%variants), file); got.Status {
			case result.Pass:
			case result.Fail:
				return halt(result.Fail, message.New("make every call work out its result from its own inputs; look for a cache, a race, or memory that is read before it is written"),
					"call %d of %s gave a wrong result under the profiler: %s", number+1, c.ID, got.Reason)
			default:
				return stop{outcome.Stage{Status: result.Error, Reason: message.New("the timed calls of %s cannot be checked: %s", c.ID, got.Reason), Diagnosis: got.Diagnosis}}
			}
		}
		tensors, err := worker.ReadOutputs(c.outputs[0])
		if err != nil {
			return err
		}
		for _, tensor := range tensors {
			if tensor.Alias == "" {
				c.bytes += tensor.Size
			}
		}
	}
	return nil
}
