package triton

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const launchSquare = "\n    square_kernel[(cores,)](x, N=32)\n"

var wrongCoreKind = &checks.Rule{
	ID:       "triton/wrong-core-kind",
	Severity: checks.Note,
	Summary:  "A grid counts the wrong kind of core",
	Why: "A kernel with `tl.dot` runs on the Cube cores, so a grid of the vector cores takes two rounds. One without runs on the vector cores, " +
		"so a grid of the Cube cores leaves half of them idle. It is a note, since the count is recognised by its name alone.",
	Bad:   squareKernel + queryCores + `["num_vectorcore"]` + launchSquare,
	Good:  squareKernel + queryCores + `["num_aicore"]` + launchSquare,
	Check: eachLaunch(checkCoreKind),
}

func checkCoreKind(s subject, launch *front.Launch) {
	counts := func(words ...string) bool {
		return slices.ContainsFunc(launch.Grid, func(axis *front.Value) bool { return !axis.Is(front.Operation) && mentions(axis, words...) })
	}
	vector, cube := counts("vectorcore", "veccore", "aiv"), counts("aicore", "cubecore", "aic")
	if vector == cube {
		return
	}
	kernel := s.launched(launch)
	if kernel == nil {
		return
	}
	// A helper may hold the tl.dot.
	callsHelper := slices.ContainsFunc(kernel.Sites, func(site *front.Site) bool {
		return site.Value.Is(front.Call) && site.Value.Form == front.Unsure && !strings.HasPrefix(site.Value.Name, "tl.")
	})
	issue := inspect.Issue{Key: launch.Name}
	switch hasDot := kernel.Uses("dot"); {
	case vector && hasDot:
		issue.Message = message.New("%q uses tl.dot and is launched over the vector cores, twice as many as the Cube cores that it runs on", kernel.Name)
		issue.Help = message.New(`size the grid by "num_aicore"`)
	case cube && !hasDot && !callsHelper:
		issue.Message = message.New("%q has no tl.dot and is launched over the Cube cores, so half the vector cores are idle", kernel.Name)
		issue.Help = message.New(`size the grid by "num_vectorcore"`)
	default:
		return
	}
	s.report(launch.GridNode, issue)
}
