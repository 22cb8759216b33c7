package actioncli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

func verboseFlag(cmd *cobra.Command, verbose *bool) {
	cmd.Flags().BoolVarP(verbose, "verbose", "v", false, "print a line for every case, as report.md has")
}

// show prints a result for the person at the terminal.
func show(app *cli.App, res *result.Result, verbose bool) error {
	if verbose {
		return reporters.Text(app.Stdout, res, app.Colour(app.Stdout))
	}
	return reporters.Brief(app.Stdout, res, app.Colour(app.Stdout))
}
