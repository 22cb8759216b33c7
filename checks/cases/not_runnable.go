package cases

import (
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
)

var notRunnable = &checks.Rule{
	ID:       "cases/not-runnable",
	Severity: checks.Warning,
	Summary:  "Part of the test-case document is in a form that opdev cannot run",
	Why: "People can read a list in prose, or an entry that is only a label, but the gate cannot run them. " +
		"They do not count towards the 30 cases that a run needs. Where no case is left, `cases/none-runnable` reports it.",
	Bad:   exampleFile + "```python\nTEST_SHAPES = [(8, 4096)]\nBOUNDARY_VALUES = [\"all zeros\"]\n```\n",
	Good:  exampleFile + "```python\nTEST_SHAPES = [(8, 4096)]\nBOUNDARY_VALUES = [(\"all zeros\", 0.0)]\n```\n",
	Check: inspect.ForOperators(checkRunnable),
}

func checkRunnable(pass *inspect.Pass) {
	op := pass.Operator
	doc := op.Cases()
	if doc == nil {
		return
	}
	for _, list := range lists(doc) {
		if issue, ok := unrunnableList(op, list); ok && !stopsAllCases(doc, list) {
			pass.Report(issue)
		}
	}
	if reason, line := op.NeedsMakeInputs(); reason != "" {
		pass.Report(inspect.Issue{
			Path: op.CasesPath(), Line: line, Key: "inputs",
			Message: "the inputs of this case cannot be made from its shape alone: " + reason,
			Help:    "define MAKE_INPUTS(shape, dtype, **params) in a python fence, returning the arguments of one case",
		})
	}
}

// unrunnableList says what is wrong with a list of which some or all is not run.
func unrunnableList(op *project.Operator, list testcases.List) (issue inspect.Issue, ok bool) {
	unrunnable := slices.DeleteFunc(slices.Clone(list.Entries), func(e testcases.Entry) bool { return e.Form != testcases.Unrunnable })
	issue = inspect.Issue{Path: op.CasesPath(), Line: list.Line, Key: list.Name, Help: "write each entry as " + sample(list.Name)}
	switch {
	case list.Line > 0 && !list.Fenced:
		issue.Message, issue.Help = list.Name+" is not in a python fence, so it is not run", "move it into one, and "+issue.Help
	case len(unrunnable) > 0:
		issue.Line = unrunnable[0].Line
		issue.Message = fmt.Sprintf("%d of the %d entries of %s are in a form that is not run", len(unrunnable), len(list.Entries), list.Name)
		if list.Name != testcases.SupportedDtypes {
			issue.Help += `, or as ("name", "description", shape, {"param": value}) with a MAKE_INPUTS that takes the params`
		}
	}
	return issue, issue.Message != ""
}
