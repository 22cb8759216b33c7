package hookcli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
)

// scaffoldCommands returns init, new and register.
func scaffoldCommands(*cli.App) []*cobra.Command { return nil }

// codeGenerators returns the subcommands of gen that write cases and code.
func codeGenerators(*cli.App) []*cobra.Command { return nil }
