package precision

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/result"
)

// savedDocument gives three cases.
var savedDocument = "# demo\n\n## Baseline\n\n" +
	fenced("def twice(x):\n    y = x * 2\n    return y") + "\n## Cases\n\n" +
	fenced("SUPPORTED_DTYPES = [torch.float32]\nTEST_SHAPES = [\n    (\"2D\", \"行，列\", (8, 64)),\n]") + "\n" +
	fenced("GENERAL_SHAPES = [(\"1D\", \"odd\", (33,))]") + "\n" +
	fenced("BOUNDARY_VALUES = [(\"negative\", -1.5)]")

// A document as an editor or a chat window leaves it either gives its three cases, or stops both the hook and the run
// at the same line.
func TestTheHookAndTheRunReadADocumentAlike(t *testing.T) {
	for name, test := range map[string]struct {
		replacements []string
		broken       int
	}{
		"CR":                       {replacements: []string{"\n", "\r"}},
		"CRLF and a BOM":           {replacements: []string{"\n", "\r\n", "# demo", "\ufeff# demo"}},
		"tabs":                     {replacements: []string{"    ", "\t"}},
		"indented fences":          {replacements: []string{"\n", "\n   "}},
		"fences in a list":         {replacements: []string{"\n\n```python", "\n\n1.  Code:\n\n    ```python", "\n##", "\n##", "\n", "\n    "}},
		"fences in a quotation":    {replacements: []string{"\n##", "\n##", "\n", "\n> "}},
		"indented code":            {replacements: []string{"GENERAL", "  GENERAL"}},
		"tildes":                   {replacements: []string{"```", "~~~"}},
		"full-width punctuation":   {replacements: []string{", ", "，", "(", "（", ")", "）", ":", "：", " = ", "＝"}},
		"curly quotes":             {replacements: []string{`"odd"`, "“odd”"}},
		"a minus sign":             {replacements: []string{"-1.5", "\u22121.5"}},
		"no-break spaces":          {replacements: []string{"    ", "\u00a0\u00a0\u00a0\u00a0", " = ", "\u00a0= "}},
		"ideographic spaces":       {replacements: []string{"    ", "\u3000\u3000"}},
		"a zero-width space":       {replacements: []string{"GENERAL", "\u200bGENERAL"}},
		"a BOM within":             {replacements: []string{"GENERAL", "\ufeffGENERAL"}},
		"a line separator in text": {replacements: []string{"odd", "o\u2028d"}},
		"tabs among spaces":        {replacements: []string{"    return", "\treturn"}, broken: 8},
		"uneven indentation":       {replacements: []string{"    return", "     return"}, broken: 8},
		"a leading zero":           {replacements: []string{"33", "033"}, broken: 21},
		"a missing bracket":        {replacements: []string{"(33,))", "(33,)"}, broken: 21},
	} {
		t.Run(name, func(t *testing.T) {
			job := library{document: strings.NewReplacer(test.replacements...).Replace(savedDocument)}.job(t)
			got, read := run(t, job), job.Head.Operator.CaseDocument()
			if test.broken == 0 {
				if count, _ := read.Count(); count.Total != 3 || read.Broken != nil {
					t.Errorf("the hook counts %d cases, and finds the lines %v broken", count.Total, read.Broken)
				}
				want(t, got, result.Pass)
				wantCounts(t, got, 3, 3)
				return
			}
			want(t, got, result.Error, "not valid Python")
			if got.Diagnosis.Line != test.broken || !slices.Equal(read.Broken, []int{test.broken}) {
				t.Errorf("the run stops at line %d and the hook at %v, want %d", got.Diagnosis.Line, read.Broken, test.broken)
			}
		})
	}
}
