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
	return root
}
