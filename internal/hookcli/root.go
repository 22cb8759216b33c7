// Package hookcli holds the commands of opdev-hook.
package hookcli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

// Command returns the opdev-hook program.
func Command(app *cli.App) *cobra.Command {
	root := &cobra.Command{
		Use:   "opdev-hook",
		Short: "Stop commits that skip a phase of an Ascend operator's workflow or hold a known kernel mistake",
	}
	root.AddCommand(installCommand(app), uninstallCommand(app), checkCommand(app), statusCommand(app), explainCommand(app))
	root.AddCommand(scaffoldCommands(app)...)
	gen := &cobra.Command{
		Use:   "gen",
		Short: "Generate an operator's next deliverable",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return cli.Usagef("gen needs to know what to generate; see opdev-hook gen --help")
		},
	}
	gen.AddCommand(append(codeGenerators(app), proseGenerators(app)...)...)
	root.AddCommand(gen)
	return root
}
