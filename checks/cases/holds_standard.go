package cases

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var holdsStandard = &checks.Rule{
	ID:       "cases/holds-standard",
	Severity: checks.Warning,
	Summary:  "The test-case document sets a precision or performance standard",
	Why:      "Limits written here are not applied, so they mislead. They belong in `.opdev.yml`, where a change cannot loosen them for itself.",
	Bad:      exampleFile + "A case passes if MERE < 1e-2.\n",
	Good:     exampleFile + "The shapes are those of a decoder with a hidden size of 4096.\n",
	Check:    inspect.ForCaseDocuments(checkStandards),
}

func checkStandards(pass *inspect.Pass) {
	doc := pass.Operator.CaseDocument()
	for _, kind := range []struct {
		name, key        string
		headings, limits []string
	}{
		{"precision", "precision.tolerances", []string{"精度标准", "精度验证标准", "精度阈值", "precision standard", "tolerance"}, []string{"mere", "mare", "nrmse", "rtol", "atol"}},
		{"performance", "performance.min_speedup", []string{"性能标准", "性能验证标准", "性能门槛", "performance standard", "performance target"}, []string{"加速比", "speedup", "speed-up"}},
	} {
		line := limitLine(doc.Markdown, kind.limits)
		if section := doc.Markdown.Find(kind.headings...); section != nil {
			line = section.Line
		}
		if line > 0 {
			pass.Report(inspect.Issue{
				Path: pass.Operator.CaseDocumentPath(), Line: line, Key: kind.name,
				Message: message.New("the test-case document sets a %s standard, which no run applies", kind.name),
				Help:    message.New("remove it; if the default does not suit, set %s in .opdev.yml", kind.key),
			})
		}
	}
}

// limitLine finds prose in which one of the measures is compared with something.
func limitLine(doc *markdown.Document, measures []string) int {
	for _, block := range doc.Blocks {
		if block.Kind == markdown.Code {
			continue
		}
		if block.Kind == markdown.Tabular && block.Table.Column(measures...) >= 0 {
			return block.Line
		}
		for number, line := range block.Lines() {
			for _, measure := range measures {
				if _, rest, _ := strings.Cut(strings.ToLower(line), measure); markdown.Mentions(line, measure) && strings.IndexAny(strings.TrimLeft(rest, " `*"), "<>=≤≥") == 0 {
					return number
				}
			}
		}
	}
	return 0
}
