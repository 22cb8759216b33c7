package docs

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var wrongLanguage = &checks.Rule{
	ID:       "docs/wrong-language",
	Severity: checks.Error,
	Summary:  "The README is not in the library's language",
	Why: "A library's interface pages are in one language: Chinese, unless `readme_language` says `en` or `any`. A bilingual page is in both. " +
		"The Triton workflow names no language, so for its operators this is only a warning.",
	Bad:   exampleFolder + "# scale\n\nMultiplies each element of a tensor by a number.\n",
	Good:  exampleFolder + "# scale\n\n把张量的每个元素乘以一个数。\n",
	Check: inspect.ForOperators(checkLanguage),
}

func checkLanguage(pass *inspect.Pass) {
	op, want := pass.Operator, pass.Settings.ReadmeLanguage
	if op.Readme() == nil || want == "any" {
		return
	}
	have := op.Readme().Language()
	if have == "" || have == want {
		return
	}
	names := map[string]string{"zh": "Chinese", "en": "English"}
	issue := inspect.Issue{
		Path:    op.ReadmePath(),
		Message: message.New("the README is in %s, and this library's are in %s", names[have], names[want]),
		Help:    message.New("translate it, or set readme_language to %s or any in .opdev.yml", have),
	}
	if predatesWorkflow(op) {
		issue.Doubt = inspect.AtMostNote
	} else if op.IsTriton() {
		issue.Doubt = inspect.AtMostWarning
	}
	pass.Report(issue)
}
