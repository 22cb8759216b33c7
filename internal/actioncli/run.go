package actioncli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

func runCommand(*cli.App) *cobra.Command {
	return &cobra.Command{Use: "run", Short: "Check, build, test and profile operators, then gate"}
}
