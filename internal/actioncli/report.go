package actioncli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

func reportCommand(*cli.App) *cobra.Command {
	return &cobra.Command{Use: "report DIR...", Short: "Merge results, publish them, and gate"}
}
