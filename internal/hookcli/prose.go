package hookcli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

// proseGenerators returns the subcommands of gen that write documents.
func proseGenerators(*cli.App) []*cobra.Command { return nil }
