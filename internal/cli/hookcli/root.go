// Package hookcli holds the commands of opdev-hook.
package hookcli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Command returns the opdev-hook program.
func Command(app *cli.App) *cobra.Command {
	root := &cobra.Command{
		Use:   "opdev-hook",
		Short: "Stop commits that skip a phase of an Ascend operator's workflow or hold a known kernel mistake",
		Example: `  opdev-hook install       check each commit and push from now on
  opdev-hook new acosh     start an operator
  opdev-hook status acosh  see what to do next`,
	}
	root.AddGroup(&cobra.Group{ID: "check", Title: "Checking:"}, &cobra.Group{ID: "write", Title: "Writing:"})
	for group, commands := range map[string][]*cobra.Command{
		"check": {installCommand(app), uninstallCommand(app), checkCommand(app), statusCommand(app), explainCommand(app)},
		"write": {initCommand(app), newCommand(app), genCommand(app), registerCommand(app)},
	} {
		for _, cmd := range commands {
			cmd.GroupID = group
			root.AddCommand(cmd)
		}
	}
	return root
}

// takes accepts from least to most arguments, and otherwise says in words what the command wants.
func takes(least, most int, what message.Message) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return message.Errorf("%s needs %s", cmd.Name(), what)
		case len(args) > most:
			return message.Errorf("%s takes %s, not %q", cmd.Name(), what, strings.Join(args, " "))
		}
		return nil
	}
}

var (
	noArguments = message.New("no arguments")
	oneOperator = message.New("the name of one operator")
)
