package hookcli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

func TestGeneratedRuleReference(t *testing.T) {
	var index, entries strings.Builder
	for _, rule := range engine.Rules() {
		fmt.Fprintf(&index, "| [%s](#%s) | %s | %s |\n", rule.ID, strings.ReplaceAll(rule.ID, "/", ""), rule.Severity, strings.ReplaceAll(summary(rule, message.English), "|", `\|`))
		entries.WriteString("\n" + ruleMarkdown(rule, message.English))
	}
	testrig.Generated(t, "docs/rules.md", "# Rules\n\n<!-- Generated from the rules by make docs. -->\n\n"+
		"An error blocks, a warning is shown, and a note is shown with `--verbose`. `opdev-hook explain RULE` prints one entry.\n"+
		"In the examples, a line such as `-- path --` starts a file. Each example is tested.\n\n"+
		"| Rule | Severity | Finds |\n|---|---|---|\n"+index.String()+entries.String())
}
