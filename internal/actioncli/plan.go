package actioncli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

func planCommand(*cli.App) *cobra.Command {
	return &cobra.Command{Use: "plan", Short: "List the operators that a change touches, and the CI matrix"}
}
