// Package actioncli holds the commands of opdev-action.
package actioncli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

// Command returns the opdev-action program.
func Command(app *cli.App) *cobra.Command {
	root := &cobra.Command{
		Use:   "opdev-action",
		Short: "Build, test and profile Ascend operators, and gate the merge",
	}
	root.AddCommand(planCommand(app), runCommand(app), reportCommand(app), profileCommand(app), doctorCommand(app))
	return root
}
