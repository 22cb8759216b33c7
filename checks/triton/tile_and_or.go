package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var tileAndOr = &checks.Rule{
	ID:       "triton/tile-and-or",
	Severity: checks.Warning,
	Summary:  "Tiles are joined with and/or",
	Why: "Python's `and` and `or` are deprecated for tiles, and the compiler warns of each use. Triton's interpreter evaluates them as Python does, " +
		"and drops one side, so a kernel that relies on them cannot be debugged there.",
	Bad:   maxKernel + "    tl.store(out + i, 0, mask=i > 0 and i < n)\n",
	Good:  maxKernel + "    tl.store(out + i, 0, mask=(i > 0) & (i < n))\n",
	Check: eachKernel(checkAndOr),
}

func checkAndOr(s subject, kernel *front.Kernel) {
	for _, site := range kernel.Sites {
		// Of a chain, only the whole is reported.
		if v := site.Value; site.Node.Is("boolean_operator") && v.Form == front.Tile && !isOperandOfAndOr(site.Node) {
			s.report(site.Node, inspect.Issue{
				Key:     kernel.Name + " " + v.Name,
				Message: message.New("%q is applied to a tile, which is deprecated", v.Name),
				Help:    message.New("use %s, with parentheses around each comparison", map[string]string{"and": "&", "or": "|"}[v.Name]),
			})
		}
	}
}

func isOperandOfAndOr(n *syntax.Node) bool {
	for n.Parent.Is("parenthesized_expression") {
		n = n.Parent
	}
	return n.Parent.Is("boolean_operator")
}
