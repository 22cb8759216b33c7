package cases

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var notRunnable = &checks.Rule{
	ID:       "cases/not-runnable",
	Severity: checks.Warning,
	Summary:  "Part of the test-case document is in a form that opdev cannot run",
	Why: "People can read a list in prose, an entry that is only a label, or a reference that is a few loose statements, but the gate cannot run them. " +
		"A new operator does not pass the gate without cases that run, and an old one stays unverified.",
	Bad:   exampleFile + "```python\nBOUNDARY_VALUES = [\"all zeros\"]\n```\n",
	Good:  exampleFile + "```python\nBOUNDARY_VALUES = [(\"all zeros\", 0.0)]\n```\n",
	Check: inspect.ForCaseDocuments(checkRunnable),
}

func checkRunnable(pass *inspect.Pass) {
	op := pass.Operator
	doc := op.CaseDocument()
	report := func(line int, key string, said, help message.Message) {
		pass.Report(inspect.Issue{Path: op.CaseDocumentPath(), Line: line, Key: key, Message: said, Help: help})
	}
	for _, list := range lists(doc) {
		unrunnable := slices.DeleteFunc(slices.Clone(list.Entries), func(e testcases.Entry) bool { return e.Form != testcases.Unrunnable })
		switch help := message.New("write each entry as %s", sample(list.Name)); {
		case list.Line > 0 && !list.Fenced:
			report(list.Line, list.Name, message.New("%s is not in a python fence, so it is not run", list.Name), message.New("move it into one, and %s", help))
		case len(unrunnable) > 0:
			if list.Name != testcases.SupportedDtypes {
				help = message.New(`%s, or as ("name", "description", shape, {"param": value}) with a MAKE_INPUTS that takes the params`, help)
			}
			report(unrunnable[0].Line, list.Name, message.New("%d of the %d entries of %s are in a form that is not run", len(unrunnable), len(list.Entries), list.Name), help)
		}
	}
	switch {
	case doc.HasReference() || doc.BaselineLine == 0:
	case len(doc.BaselineFunctions) > 1:
		report(doc.BaselineLine, "reference", message.New("it is not clear which of %s is the reference", strings.Join(doc.BaselineFunctions, ", ")),
			message.New("say which, as in CPU_REF = %s", doc.BaselineFunctions[len(doc.BaselineFunctions)-1]))
	default:
		report(doc.BaselineLine, "reference", message.New("the reference is no function, so it cannot be called"), referenceHelp(op))
	}
	if reason, line := casesource.NewDocument(op).NeedsMakeInputs(); !reason.IsZero() {
		report(line, "inputs", message.New("the inputs of this case cannot be made from its shape alone: %s", reason),
			message.New("define MAKE_INPUTS(shape, dtype, **params) in a python fence, returning the arguments of one case"))
	}
}
