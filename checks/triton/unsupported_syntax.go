package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const windowKernel = imports + `@triton.jit
def window_kernel(out, low, high):
    i = tl.program_id(0)
`

var unsupportedSyntax = &checks.Rule{
	ID:       "triton/unsupported-syntax",
	Severity: checks.Error,
	Summary:  "A kernel uses Python that Triton does not compile",
	Why: "The compiler rejects `break` and `continue`, a `return` under a run-time condition in a loop, a chained comparison, " +
		"an assignment to a subscript, a tile indexed by a number or a bounded slice, and an `arange` whose bound is not constexpr. " +
		"Triton's interpreter accepts most of these, so they surface only on the chip. Releases 3.2.x also reject three operands in one " +
		"`and` or `or`: that is an error where the repository's requirements name only such releases, and a warning where they name none or others too.",
	Bad:   windowKernel + "    tl.store(out + i, 1, mask=low <= i < high)\n",
	Good:  windowKernel + "    tl.store(out + i, 1, mask=(low <= i) & (i < high))\n",
	Check: eachModule(checkSyntax),
}

func checkSyntax(s subject) {
	for _, kernel := range s.Kernels {
		checkStatements(s, kernel)
		checkSites(s, kernel)
	}
	reported := once[*syntax.Node]{}
	s.eachUse(func(kernel *front.Kernel, launch *front.Launch, place func(*syntax.Node) *syntax.Node) {
		if launch == nil {
			return
		}
		for site := range kernel.Calls("arange") {
			if param := runTimeBound(site.Value, launch); param != nil && reported.first(place(site.Node)) {
				reject(s, kernel, place(site.Node), message.New("an arange bounded by the plain parameter %s", param.Name), message.New("annotate the parameter with tl.constexpr"), inspect.Certain)
			}
		}
	})
}

func reject(s subject, kernel *front.Kernel, at *syntax.Node, what, help message.Message, doubt inspect.Doubt) {
	s.report(at, inspect.Issue{
		Key: kernel.Name + " " + what.String(), Doubt: doubt, Help: help,
		Message: message.New("%q does not compile: Triton rejects %s", kernel.Name, what),
	})
}

func checkStatements(s subject, kernel *front.Kernel) {
	for n := range kernel.Node.Field("body").All("break_statement", "continue_statement", "assignment", "augmented_assignment") {
		if !n.Is("assignment", "augmented_assignment") {
			reject(s, kernel, n, message.Verbatim(n.Text()), message.New("put the rest of the loop's body under an if, or shorten the range"), inspect.Certain)
		} else if n.Field("left").Is("subscript") {
			reject(s, kernel, n, message.New("an assignment to a subscript"), message.New("make a new tile with tl.where or insert_slice"), inspect.Certain)
		}
	}
}

func checkSites(s subject, kernel *front.Kernel) {
	for _, site := range kernel.Sites {
		switch n, v := site.Node, site.Value; {
		case n.Is("comparison_operator") && len(v.Args) > 2:
			reject(s, kernel, n, message.New("a chained comparison"), message.New("compare twice, and join the two with &"), inspect.Certain)
		case n.Is("return_statement") && returnsFromLoop(site):
			reject(s, kernel, n, message.New("a return inside a loop"), message.New("put the rest of the loop's body under an if, or shorten the range"), inspect.Certain)
		case n.Is("subscript") && v.Is(front.Element) && v.Args[0].Form == front.Tile && !isAssigned(n):
			reject(s, kernel, n, message.New("any index into a tile but : and None"), message.New("use get_element or extract_slice from triton.language.extra.cann.extension"), inspect.Certain)
		case isChain(n) && (n.FieldName != "left" || !isChain(n.Parent)):
			if doubt, applies := chainDoubt(s); applies {
				reject(s, kernel, n, message.New("three operands in one and/or in releases 3.2.x"), message.New("add parentheses, as in (a and b) and c"), doubt)
			}
		}
	}
}

// returnsFromLoop reports whether a return stands in a real loop, under a condition that is known only at run time.
func returnsFromLoop(site *front.Site) bool {
	inLoop := false
	for loop := site.Loop; loop != nil; loop = loop.Outer {
		inLoop = inLoop || !loop.Unrolled
	}
	for condition := range site.Guard.Conditions() {
		if inLoop && condition.From&^front.FromUnknown != 0 {
			return true
		}
	}
	return false
}

func isAssigned(n *syntax.Node) bool {
	return n.FieldName == "left" && n.Parent.Is("assignment", "augmented_assignment")
}

func isChain(n *syntax.Node) bool {
	left := n.Field("left")
	return n.Is("boolean_operator") && left.Is("boolean_operator") && left.Field("operator").Kind == n.Field("operator").Kind
}

func chainDoubt(s subject) (doubt inspect.Doubt, applies bool) {
	toolchain := front.ToolchainOf(s.Project, s.Path)
	older, newer := toolchain.Split(front.Version{3, 3})
	if older && !newer && !toolchain.Forked {
		return inspect.Certain, true
	}
	return inspect.AtMostWarning, older || !newer
}

// runTimeBound returns the plain parameter that an arange's bounds are computed from, or nil.
func runTimeBound(arange *front.Value, launch *front.Launch) (found *front.Value) {
	arange.Walk(func(v *front.Value) bool {
		// Triton makes a constant of an argument that is 1.
		if passed := launch.Passed(v); v.Is(front.Parameter) && v.Type != front.Weak && (!passed.Is(front.Integer) || passed.Int != 1) {
			found = v
		}
		return v == arange || v.Is(front.Operation, "+", "-", "*", "//") || v.Calls("cdiv")
	})
	return found
}
