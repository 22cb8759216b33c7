package hookcli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/engine"
	"github.com/ascend-opdev/opdev/internal/spelling"
	"github.com/ascend-opdev/opdev/internal/suppress"
)

func explainCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:               "explain [RULE]",
		Short:             "List the rules, or explain one",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(engine.RuleIDs(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listRules(app.Stdout)
			}
			rule := engine.Rule(strings.ToLower(args[0]))
			if rule == nil {
				return cli.Usagef("there is no rule %q; the nearest is %q", args[0], spelling.Nearest(args[0], engine.RuleIDs()))
			}
			_, err := fmt.Fprintf(app.Stdout, "%s\nTo silence one finding, write `%s %s <reason>` in a comment on its line or the line above.\n"+
				"To change the rule's severity, set it under `rules:` in .opdev.yml.\n", ruleMarkdown(rule), suppress.Marker, rule.ID)
			return err
		},
	}
}

func listRules(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, rule := range engine.Rules() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Severity, summary(rule))
	}
	return table.Flush()
}

func summary(rule *checks.Rule) string {
	return strings.ToUpper(rule.Summary[:1]) + strings.TrimSuffix(rule.Summary[1:], ".")
}

// ruleMarkdown is a rule's entry in explain and in the rule reference.
func ruleMarkdown(rule *checks.Rule) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## %s\n\n**%s**: %s.", rule.ID, rule.Severity, summary(rule))
	if rule.Phase != "" && rule.Severity == checks.Error {
		fmt.Fprintf(&b, " It keeps the %s phase open, and is a warning until a later phase has begun.", rule.Phase)
	}
	fmt.Fprintf(&b, "\n\n%s\n\nBad:\n\n````text\n%s\n````\n\nGood:\n\n````text\n%s\n````\n",
		strings.TrimSpace(rule.Why), strings.TrimSpace(rule.Bad), strings.TrimSpace(rule.Good))
	return b.String()
}
