package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const totalKernel = imports + `@triton.jit
def total_kernel(x, out, BLOCK: tl.constexpr):
    tl.store(out, tl.sum(tl.load(x + tl.arange(0, BLOCK)).to(tl.float32)))
def total(x, out):
`

var tileExceedsUB = &checks.Rule{
	ID:       "triton/tile-exceeds-ub",
	Severity: checks.Error,
	Summary:  "One tile is larger than the Unified Buffer",
	Why: "A vector core holds its tiles in the Unified Buffer, and the compiler stops with `ub overflow` when they do not fit. " +
		"The rule is a lower bound: one tile of constant shape, at one byte an element if its type is not known. Real kernels keep several tiles " +
		"alive and overflow much sooner, which only the compiler can tell. Kernels with `tl.dot`, SIMT launches and autotune candidates are left alone.",
	Bad:   totalKernel + "    total_kernel[(1,)](x, out, BLOCK=65536)\n",
	Good:  totalKernel + "    total_kernel[(1,)](x, out, BLOCK=8192)\n",
	Check: eachModule(checkUB),
}

func checkUB(s subject) {
	reported := once[string]{}
	s.eachUse(func(kernel *front.Kernel, launch *front.Launch, place func(*syntax.Node) *syntax.Node) {
		if kernel.Uses("dot", "dot_scaled") || launch == nil && len(kernel.Launches) > 0 || isSIMT(launch) {
			return
		}
		known := true
		for site := range kernel.Calls("load", "zeros", "full", "to", "cast") {
			v := site.Value
			// The compiler folds integer tiles into addresses, and drops branches that a constexpr turns off.
			if v.Form != front.Tile || !v.Calls("load") && !v.Type.IsFloat() || mayBeDropped(site) {
				continue
			}
			elements, ok := elementsOf(v, launch)
			known = known && ok
			size := v.Type.Size()
			if v.Calls("load") {
				size = launch.Loaded(v).Size()
			}
			if bytes := elements * float64(size); bytes > float64(s.Chip.UB) && reported.first(kernel.Name) {
				s.report(place(site.Node), inspect.Issue{
					Key: kernel.Name,
					Message: message.New("a tile of %.0f elements in %q takes at least %.0f KiB, and the Unified Buffer of %s has %d",
						elements, kernel.Name, bytes/1024, s.Chip.SoC, s.Chip.UB/1024),
					Help: message.New("make the tile smaller, and loop over sub-blocks inside the kernel"),
				})
			}
		}
		if !known && kernel.Path == s.Path {
			s.unchecked(kernel.Node, message.New("the size of a tile is not constant"))
		}
	})
}

// elementsOf counts in floating point, which cannot overflow.
func elementsOf(tile *front.Value, launch *front.Launch) (elements float64, known bool) {
	elements = 1
	for _, dimension := range tile.Shape {
		n, ok := launch.Constant(dimension)
		if !ok {
			return 0, false
		}
		elements *= float64(n)
	}
	return elements, tile.Shape != nil
}

func isSIMT(launch *front.Launch) bool {
	return launch != nil && (launch.Arg("force_simt_only") != nil || launch.Arg("compile_mode") != nil)
}

func mayBeDropped(site *front.Site) bool {
	for condition := range site.Guard.Conditions() {
		if condition.From&^front.FromUnknown == 0 {
			return true
		}
	}
	return false
}
