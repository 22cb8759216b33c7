package triton

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const rowsKernel = imports + `@triton.jit
def clear_kernel(out, rows):
    cores = tl.num_programs(0)
`

var gridStrideStep = &checks.Rule{
	ID:       "triton/grid-stride-step",
	Severity: checks.Error,
	Summary:  "A grid-stride loop steps by each program's share",
	Why: "A loop that starts at the program ID must step by the number of programs. Stepping by `total / programs` visits some items twice " +
		"and others never, and goes unnoticed while the two numbers happen to be equal. " +
		"It is a warning where neither the divisor nor a launch shows that the step differs from the grid.",
	Bad:   rowsKernel + "    for row in range(tl.program_id(0), rows, tl.cdiv(rows, cores)):\n        tl.store(out + row, 0)\n",
	Good:  rowsKernel + "    for row in range(tl.program_id(0), rows, cores):\n        tl.store(out + row, 0)\n",
	Check: eachKernel(checkGridStride),
}

func checkGridStride(s subject, kernel *front.Kernel) {
	for _, loop := range kernel.Loops {
		start := loop.Start
		for start.IsCast() {
			start = start.Args[0]
		}
		if !start.Builtin("program_id") {
			continue
		}
		doubt, steps := stepsByShare(kernel, loop)
		if !steps {
			continue
		}
		s.report(loop.Node, inspect.Issue{
			Key: kernel.Name, Doubt: doubt,
			Message: message.New("%q starts at the program ID and steps by a share of its bound, so items are skipped or repeated", loop.Node.Field("right").Excerpt()),
			Help:    message.New("step by tl.num_programs"),
		})
	}
}

// stepsByShare reports whether a loop's step is its bound divided among the programs.
func stepsByShare(kernel *front.Kernel, loop *front.Loop) (doubt inspect.Doubt, steps bool) {
	switch divisor := shareOf(loop.Step, loop.Stop); {
	case divisor == nil: // the host may have worked the share out
		return inspect.Certain, slices.ContainsFunc(kernel.Launches, func(l *front.Launch) bool {
			by := shareOf(l.Passed(loop.Step), l.Passed(loop.Stop))
			return by != nil && slices.Contains(l.Grid, by) && !slices.Contains(l.Grid, l.Passed(loop.Step))
		})
	case isProgramCount(divisor):
		return inspect.Certain, true
	case slices.ContainsFunc(kernel.Launches, hasQuotientAxis):
		return inspect.Certain, false // the quotient is the grid, worked out again
	case slices.ContainsFunc(kernel.Launches, func(l *front.Launch) bool { return l.Grid != nil }):
		return inspect.Certain, true
	}
	return inspect.AtMostWarning, true
}

// shareOf returns what total is divided by to give the step, or nil.
func shareOf(step, total *front.Value) *front.Value {
	if step == nil || total == nil || total.Is(front.Integer) {
		return nil
	}
	if step.Is(front.Operation, "+") && len(step.Args) == 2 && step.Args[1].Is(front.Integer) { // (total - 1) // cores + 1
		step = step.Args[0]
	}
	divisor, _ := step.Divisor()
	if divisor == nil {
		return nil
	}
	dividend := step.Args[0]
	if dividend.Is(front.Operation, "/") {
		dividend = dividend.Args[0]
	}
	if !dividend.Sum().Holds(total.Sum()) {
		return nil
	}
	return divisor
}

func isProgramCount(v *front.Value) bool {
	return isCoreCount(v) && !named(v, "per") || v.Find(func(part *front.Value) bool { return part.Builtin("num_programs") }) != nil
}

func hasQuotientAxis(launch *front.Launch) bool {
	return slices.ContainsFunc(launch.Grid, func(axis *front.Value) bool {
		divisor, _ := axis.Divisor()
		return divisor != nil
	})
}
