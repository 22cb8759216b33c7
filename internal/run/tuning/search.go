package tuning

import (
	"cmp"
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// mostFinalists bounds the second attempts: with many, one would pass the regression standard by chance.
const mostFinalists = 3

// Search is the search for one operator.
type Search struct {
	// Present is built for the NPU, where it passes so many cases, and has those Times.
	Present device.Built
	Passed  int
	Times   []result.Timing
	NPU     device.Device
	Bench   device.Bench
	// CPU is nil unless the present code passes there. It passes so many cases, with those hazards.
	CPU        device.Device
	CPUPassed  int
	CPUHazards []inspect.Finding
	// Export writes the work tree into an empty folder.
	Export func(dir string) error
	Seed   int64
	// Tries is the most candidates that take time on the chip.
	Tries int

	misfits []inspect.Finding
	tried   []*Candidate
}

// Run tries the options of one choice after another, each with the best of those before. It returns all that it has tried.
func (s *Search) Run(ctx context.Context, choices []Choice) ([]*Candidate, error) {
	s.misfits = misfits((&Candidate{}).operator(s.Present.Operator))
	best := &Candidate{Ratio: 1}
	for i, choice := range choices {
		kept, until := best.options, s.Tries-(len(choices)-1-i)*(s.Tries/len(choices))
		for _, option := range choice.Options {
			if s.onChip() >= until {
				break
			}
			c, err := s.try(ctx, append(slices.Clone(kept), option))
			if err != nil {
				return s.tried, err
			}
			if c.Fate == Timed && c.Ratio < best.Ratio {
				best = c
			}
		}
	}
	return s.tried, s.crown(ctx)
}

func (s *Search) onChip() int {
	return len(xslices.Filter(s.tried, func(c *Candidate) bool { return c.Fate != DoesNotFit && c.Fate != FailsOnCPU }))
}

func (s *Search) try(ctx context.Context, options []Option) (*Candidate, error) {
	c, err := candidateOf(s.Present.Operator, options)
	if err != nil {
		return nil, err
	}
	s.Bench.Options.Progress("trying %s", c.Label)
	target := device.Target{Operator: c.operator(s.Present.Operator)}
	if f, isNew := firstNew(s.misfits, misfits(target.Operator)); isNew {
		c.Fate, c.Why = DoesNotFit, f.Message
	} else if target.Dir, err = c.write(s.Bench.Options.WorkDir, s.Export); err != nil {
		return nil, err
	} else if s.screen(ctx, c, target); c.Fate == "" {
		err = s.time(ctx, c, target)
	}
	if err = cmp.Or(context.Cause(ctx), err); err == nil {
		s.tried = append(s.tried, c)
	}
	return c, err
}

// screen gives a fate to a candidate that fails on the CPU, or meets a hazard there that the present code does not.
func (s *Search) screen(ctx context.Context, c *Candidate, target device.Target) {
	if s.CPU == nil {
		return
	}
	target.Lazy = true
	built, stage := s.CPU.Build(ctx, target)
	var hazards []inspect.Finding
	if stage.Status == result.Pass {
		job := s.job(built)
		job.Report = func(found []inspect.Finding) { hazards = found }
		stage = atLeast(precision.Run(ctx, job), s.CPUPassed)
	}
	if f, isNew := firstNew(s.CPUHazards, hazards); stage.Status == result.Fail {
		c.Fate, c.Why = FailsOnCPU, stage.Reason
	} else if isNew {
		c.Fate, c.Why = FailsOnCPU, f.Message
	}
}

// job takes no row for a new one, and lets no failure pass as old.
func (s *Search) job(built device.Built) precision.Job {
	return precision.Job{Head: built, Before: s.Present.Operator, Seed: s.Seed, AllowFew: true, Options: s.Bench.Options}
}

// atLeast fails a candidate that has come through by refusing cases.
func atLeast(p outcome.Precision, passed int) outcome.Stage {
	if isThrough := p.Status == result.Pass || p.Status == result.Unverified; isThrough && p.Passed+p.Left < passed {
		return outcome.Stage{Status: result.Fail, Reason: message.New("it passes %d cases, and the present code %d", p.Passed, passed)}
	} else if isThrough {
		p.Status = result.Pass
	}
	return p.Stage
}

// stands ends a candidate at a stage that did not pass. Trouble with the runner ends the search.
func stands(c *Candidate, stage outcome.Stage) (bool, error) {
	if stage.Status == result.Pass {
		return true, nil
	}
	c.Fate, c.Why = FailsOnNPU, stage.Reason
	if stage.Diagnosis != nil && stage.Diagnosis.Fault == result.FaultRunner {
		return false, message.Errorf("the search stopped at %s: %s", c.Label, stage.Reason)
	}
	return false, nil
}

func (s *Search) time(ctx context.Context, c *Candidate, target device.Target) error {
	var stage outcome.Stage
	c.built, stage = s.NPU.Build(ctx, target)
	if goesOn, err := stands(c, stage); !goesOn {
		return err
	}
	c.built.Chosen, c.built.Failing = s.Present.Chosen, s.Present.Failing
	timed := performance.Race(ctx, s.Bench, c.built, nil, s.Seed)
	goesOn, err := stands(c, timed.Stage)
	if goesOn {
		c.Fate, c.Ratio = Timed, performance.Ratio(timed.Cases, s.Times)
	}
	return err
}

// crown takes the quickest candidate that passes every case, and that is faster when it is timed anew beside the present code.
func (s *Search) crown(ctx context.Context) error {
	finalists := xslices.Filter(s.tried, func(c *Candidate) bool { return c.Fate == Timed && c.Ratio > 0 && c.Ratio < 1 })
	slices.SortStableFunc(finalists, func(a, b *Candidate) int { return cmp.Compare(a.Ratio, b.Ratio) })
	races := 0
	for _, c := range finalists {
		s.Bench.Options.Progress("checking %s", c.Label)
		job := s.job(c.built)
		job.All = true
		goesOn, err := stands(c, atLeast(precision.Run(ctx, job), s.Passed))
		if goesOn {
			races++
			err = s.race(ctx, c)
		}
		if err = cmp.Or(context.Cause(ctx), err); err != nil || c.Fate == Winner || races == mostFinalists {
			return err
		}
	}
	return nil
}

func (s *Search) race(ctx context.Context, c *Candidate) error {
	raced := performance.Race(ctx, s.Bench, c.built, &s.Present, s.Seed)
	goesOn, err := stands(c, raced.Stage)
	if !goesOn {
		return err
	}
	c.Fate, c.Why = NotFaster, map[result.Trend]message.Message{
		result.Unchanged: message.New("beside the present code, the gain is too small to count"),
		result.Slower:    message.New("beside the present code, at least one case is slower"),
		result.TooNoisy:  message.New("beside the present code, the times are too noisy to tell"),
	}[raced.Trend]
	if raced.Trend == result.Faster {
		c.Fate = Winner
	}
	rival := xslices.Map(raced.Cases, func(t result.Timing) result.Timing { return result.Timing{ID: t.ID, OperatorUS: t.BaseUS} })
	c.Ratio = performance.Ratio(raced.Cases, rival)
	return nil
}
