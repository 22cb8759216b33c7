package actioncli

import (
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/result"
)

func buildCommand(app *cli.App, open devices) *cobra.Command {
	f := runFlags{open: open, device: result.CANN}
	cmd := &cobra.Command{
		Use:   "build --chip SOC",
		Short: "Compile operators with CANN, on a machine without a chip",
		Long: "build checks and compiles what a change touches, as run does on an NPU, and runs nothing. The gate takes its result for no run.\n" +
			"It exits 0 if all compiles, 1 if not, 2 on bad usage or configuration, and 3 when it could not try.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			target, err := chip.Lookup(f.chip)
			if err != nil {
				return cli.Usagef("--chip: %w", err)
			}
			f.chip, f.out = target.SoC, app.Abs(f.out)
			ctx, stop := cli.Interruptible(cmd.Context())
			defer stop()
			return f.run(ctx, app)
		},
	}
	f.declareForBuild(cmd)
	cmd.Flags().StringVar(&f.chip, "chip", "", "the `SOC` to compile for, such as Ascend910B3")
	_ = cmd.MarkFlagRequired("chip") // the flag exists
	return cmd
}
