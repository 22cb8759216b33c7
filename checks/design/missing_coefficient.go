package design

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingCoefficient = &checks.Rule{
	ID:       "design/missing-coefficient",
	Severity: checks.Error,
	Phase:    "design",
	Summary:  "The design gives no `bufferCoefficient` for a dtype, and does not say that none applies",
	Why: "The coefficient is the bytes of UB that one element of a tile takes. The host divides UB by it, so it is the number that ties the " +
		"design to the code. Where the UB table does not grow with one tile length, this is only a warning.",
	Bad:   exampleTable,
	Good:  exampleTable + "\nbufferCoefficient = 16\n",
	Check: inspect.ForDesigns(checkHasCoefficient),
}

func checkHasCoefficient(pass *inspect.Pass) {
	doc := pass.Operator.Design()
	switch {
	case pass.Operator.IsTriton() || doc.NoCoefficient > 0:
	case len(doc.Coefficients) > 0:
		for _, name := range doc.Dtypes.Names() {
			if len(design.For(doc.Coefficients, name)) == 0 && !sharesCoefficient(doc, name) {
				reportMissing(pass, inspect.Issue{
					Line: doc.Coefficients[0].Line, Key: name,
					Message: message.New("the design gives no bufferCoefficient for %s", name),
					Help:    message.New("add a line such as \"bufferCoefficient (%s) = %s\"", name, suggestion(doc, name)),
				})
			}
		}
	case !withoutUB(pass.Operator).IsZero():
		notApplicable(pass, message.New("bufferCoefficient"), withoutUB(pass.Operator))
	default:
		issue := inspect.Issue{
			Message: message.New("the design gives no bufferCoefficient, and does not say that none applies"),
			Help:    message.New("add \"bufferCoefficient = %s\" for each dtype, or \"bufferCoefficient: not applicable\" (不适用)", suggestion(doc, "")),
		}
		if len(doc.UB) > 0 {
			issue.Line = doc.UB[0].Line
			if !slices.ContainsFunc(doc.UB, growsWithTile) {
				issue.Doubt = inspect.AtMostWarning
			}
		}
		reportMissing(pass, issue)
	}
}

// sharesCoefficient accepts float16's coefficient for bfloat16 where one UB table is for both.
func sharesCoefficient(doc *design.Document, name string) bool {
	return slices.ContainsFunc(doc.UB, func(table design.UBTable) bool {
		return slices.Contains(table.Dtypes, name) && slices.ContainsFunc(table.Dtypes, func(other string) bool { return len(design.For(doc.Coefficients, other)) > 0 })
	})
}

func growsWithTile(table design.UBTable) bool {
	_, _, linear := evaluated(table.Sum(), "float32", 2).Slope()
	return linear
}

func suggestion(doc *design.Document, name string) message.Message {
	for _, table := range doc.UB {
		if factor, _, ok := table.Sum().Slope(); ok && (name == "" || slices.Contains(table.Dtypes, name)) {
			return message.New("%v", factor)
		}
	}
	return message.New("<bytes per element>")
}
