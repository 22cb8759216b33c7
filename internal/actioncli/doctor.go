package actioncli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

func doctorCommand(*cli.App) *cobra.Command {
	return &cobra.Command{Use: "doctor", Short: "Say whether this machine is ready, and if not, why"}
}
