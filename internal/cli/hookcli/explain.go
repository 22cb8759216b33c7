package hookcli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ascend-opdev/opdev/internal/config"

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
			// It works outside a repository, and with a configuration that is broken.
			if text, err := os.ReadFile(filepath.Join(topWithoutGit(app.Dir, app.Dir), config.FileName)); err == nil {
				if settings, err := config.Parse(text, engine.RuleIDs()); err == nil {
					app.Configure(settings.Language)
				}
			}
			if len(args) == 0 {
				return listRules(app, engine.Rules())
			}
			rules := rulesNamed(args[0])
			if len(rules) == 0 {
				return cli.Usagef("there is no rule %q; the nearest is %q", args[0], naming.Nearest(args[0], engine.RuleIDs()))
			}
			if len(rules) > 1 {
				return listRules(app, rules)
			}
			rule := rules[0]
			app.Print("%s\nTo silence one finding, write `%s %s <reason>` in a comment on its line or the line above.\n"+
				"To change the rule's severity, set it under `rules:` in .opdev.yml.", ruleMarkdown(rule, app.Language), suppress.Marker, rule.ID)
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

func listRules(app *cli.App, rules []*checks.Rule) error {
	table := tabwriter.NewWriter(app.Stdout, 0, 0, 2, ' ', 0)
	for _, rule := range rules {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Severity, summary(rule, app.Language))
	}
	return table.Flush()
}

func summary(rule *checks.Rule, l message.Language) string {
	words := strings.TrimRight(message.Fixed(rule.Summary).In(l), ".。")
	if l == message.Chinese {
		return words
	}
	return strings.ToUpper(words[:1]) + words[1:]
}

// ruleMarkdown is a rule's entry in explain and in the rule reference.
func ruleMarkdown(rule *checks.Rule, l message.Language) string {
	head := message.New("**%s**: %s.", rule.Severity, summary(rule, l))
	if rule.Phase != "" && rule.Severity == checks.Error {
		head = message.New("%s It keeps the %s phase open, and is a warning until a later phase has begun.", head, message.Fixed(rule.Phase))
	}
	return message.New("## %s\n\n%s\n\n%s\n\nBad:\n\n````text\n%s\n````\n\nGood:\n\n````text\n%s\n````\n",
		rule.ID, head, strings.TrimSpace(message.Fixed(rule.Why).In(l)), strings.TrimSpace(rule.Bad), strings.TrimSpace(rule.Good)).In(l)
}
