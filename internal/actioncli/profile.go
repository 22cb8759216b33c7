package actioncli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

func profileCommand(*cli.App) *cobra.Command {
	return &cobra.Command{Use: "profile PATH", Short: "Tabulate a capture that already exists"}
}
