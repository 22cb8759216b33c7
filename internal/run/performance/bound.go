package performance

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Bound is what limits an operator's slowest case.
type Bound struct {
	// Kind is "memory", "vector", "cube", "scalar" or "launch"; or "" where the profiler gave no counters.
	Kind string
	Said message.Message
}

// launchUS is about the time of a kernel that does next to nothing. Public captures show 2 to 5 us.
const launchUS = 5

// kernelPrefix is the part of a name that msprof op takes for --kernel-name.
var kernelPrefix = regexp.MustCompile(`^\w+`)

// findBound looks at the slowest case with msprof op. If that gives nothing, the counters of the timed calls serve.
func (r *run) findBound(ctx context.Context) error {
	_, slowest := extremes(r.Cases, operatorTime)
	c := xslices.Find(r.cases, func(c *timedCase) bool { return c.ID == slowest.ID })
	kernel, err := r.inspect(ctx, c)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		r.warn("msprof op gave no counters, so those of %s are used: %v", r.Profiler, err)
	}
	if len(kernel.Pipes) > 0 {
		slowest.Pipes = kernel.Pipes
	}
	if kernel.BandwidthGBs > 0 {
		slowest.BandwidthGBs = kernel.BandwidthGBs
	}
	r.bound = boundOf(slowest, r.Chip)
	return nil
}

// inspect returns the longest of a case's own kernels. msprof op exits with 0 whatever happens, so only its files count.
func (r *run) inspect(ctx context.Context, c *timedCase) (capture.Kernel, error) {
	own := xslices.Filter(r.timed(c, operator)[0], r.own.has)
	names := xslices.Map(own, func(l capture.Launch) string {
		return strings.TrimSuffix(strings.TrimSuffix(kernelPrefix.FindString(l.Name), "_mix_aic"), "_mix_aiv")
	})
	if len(names) == 0 || slices.Contains(names, "") {
		return capture.Kernel{}, message.Errorf("the capture does not name the operator's kernel")
	}
	s, err := r.runSession(ctx, r.head, []block{{c, operator}}, "--kernel-name="+strings.Join(xslices.Distinct(names), "|"), fmt.Sprint("--launch-count=", len(own)))
	if err != nil {
		return capture.Kernel{}, err
	}
	summary, err := capture.Summarise(s.dir)
	if !s.record.Complete || err != nil || len(summary.Kernels) == 0 {
		return capture.Kernel{}, message.Errorf("it left no whole capture; see %s", s.Log)
	}
	for _, note := range summary.Notes {
		r.warn("%s", note)
	}
	return summary.Kernels[0], keepCapture(summary.Files, filepath.Join(r.Options.OutDir, CapturesDir, "msprof-op-"+r.op.Name))
}

func boundOf(t result.Timing, soc chip.Chip) Bound {
	bound := func(kind string, name, why message.Message) Bound {
		return Bound{kind, message.New("The slowest case (%s, %.2f us) is bound by %s: %s.", t.ID, t.OperatorUS, name, why)}
	}
	traffic := message.New("it moves %.1f GB/s, and no limit is published for the %s", t.BandwidthGBs, soc.SoC)
	if soc.BandwidthGBs > 0 {
		traffic = message.New("it moves %.1f GB/s, %.0f%% of the %s's %.0f GB/s", t.BandwidthGBs, 100*t.BandwidthGBs/soc.BandwidthGBs, soc.SoC, soc.BandwidthGBs)
		if t.BandwidthGBs >= busyShare*soc.BandwidthGBs {
			return bound("memory", message.New("memory"), traffic)
		}
	}
	if kernels := max(1, t.Kernels); t.OperatorUS <= launchUS*float64(kernels) {
		return bound("launch", message.New("the launch"), message.New("a kernel that does nothing takes up to %d us, and this call has %d", launchUS, kernels))
	}
	if len(t.Pipes) == 0 {
		return Bound{Said: onPipes([]result.Timing{t})}
	}
	pipe := capture.Busiest(t.Pipes)[0]
	busy := message.New("%s is busy for %.0f%% of the time", pipe, 100*t.Pipes[pipe])
	if t.Pipes[pipe] < busyShare {
		busy = message.New("%s is the busiest pipe, at only %.0f%%, so the pipes wait for each other", pipe, 100*t.Pipes[pipe])
	}
	switch pipe {
	case "vec":
		return bound("vector", message.New("the vector unit"), busy)
	case "mac":
		return bound("cube", message.New("the Cube unit"), busy)
	case "scalar":
		return bound("scalar", message.New("the scalar unit"), busy)
	}
	return bound("memory", message.New("memory"), message.Join("; ", busy, traffic))
}
