package hookcli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

func explainCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:               "explain [RULE | FAMILY]",
		Short:             "List the rules, or explain one",
		Args:              takes(0, 1, message.New("one rule")),
		ValidArgsFunction: cobra.FixedCompletions(engine.RuleIDs(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listRules(app.Stdout, engine.Rules())
			}
			rules := rulesNamed(args[0])
			if len(rules) == 0 {
				return cli.Usagef("there is no rule %q; the nearest is %q", args[0], naming.Nearest(args[0], engine.RuleIDs()))
			}
			if len(rules) > 1 {
				return listRules(app.Stdout, rules)
			}
			rule := rules[0]
			app.Print("%s\nTo silence one finding, write `%s %s <reason>` in a comment on its line or the line above.\n"+
				"To change the rule's severity, set it under `rules:` in .opdev.yml.", ruleMarkdown(rule), suppress.Marker, rule.ID)
			return nil
		},
	}
}

// rulesNamed returns the rule with an ID, or those with either half of one. The brackets of a finding may come with it.
func rulesNamed(given string) []*checks.Rule {
	given = strings.ToLower(strings.Trim(given, "[]"))
	return slices.DeleteFunc(slices.Clone(engine.Rules()), func(rule *checks.Rule) bool {
		family, name, _ := strings.Cut(rule.ID, "/")
		return given != rule.ID && given != family && given != name
	})
}

func listRules(w io.Writer, rules []*checks.Rule) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, rule := range rules {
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
