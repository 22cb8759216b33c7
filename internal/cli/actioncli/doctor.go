package actioncli

import (
	"context"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/run/doctor"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

func doctorCommand(app *cli.App) *cobra.Command {
	var python, save string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether this machine is ready, and if not, why",
		Long:  "Check CANN, Python, torch, torch_npu, triton-ascend, the device and msprof, then profile a small native operator.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := cli.Interruptible(cmd.Context())
			defer stop()
			return examine(ctx, app, python, save)
		},
	}
	cmd.Flags().StringVar(&python, "python", "", "the interpreter or conda environment that has torch_npu (default: $OPDEV_PYTHON, else the environment's)")
	cmd.Flags().StringVar(&save, "save", "", "write what was seen, without secrets, to this `FILE` for a bug report")
	return cmd
}

func examine(ctx context.Context, app *cli.App, python, save string) error {
	work, remove, err := proc.TempDir("opdev-doctor-")
	if err != nil {
		return err
	}
	defer remove()
	options := device.Options{Python: python, Env: app.Env, OutDir: filepath.Join(work, "out"), WorkDir: work, Progress: app.Say}
	report, err := doctor.Examine(ctx, options, app.Stdout)
	if err != nil {
		return err
	}
	if save != "" {
		if err := renameio.WriteFile(app.Abs(save), []byte(report.Transcript(ctx, cli.Version())), 0o644); err != nil {
			return message.Errorf("%s cannot be written: %w", save, err)
		}
		app.Say("Saved to %s. Read it before you share it.", save)
	}
	if !report.Ready() {
		app.Print("\nThis machine is not ready for `opdev-action run --device npu`.")
		return cli.Exit(cli.ExitCouldNotCheck)
	}
	app.Print("\nThis machine is ready.")
	return nil
}
