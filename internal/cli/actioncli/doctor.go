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
	"github.com/ascend-opdev/opdev/result"
)

func doctorCommand(app *cli.App) *cobra.Command {
	var deviceName, python, save string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether this machine is ready, and if not, why",
		Long: "Check CANN, Python, torch, torch_npu, triton-ascend, the device and msprof, then profile a small native operator.\n" +
			"With --device cpu, check PyTorch and g++, then build and run a small operator of each kind.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := cli.Interruptible(cmd.Context())
			defer stop()
			return examine(ctx, app, deviceName, python, save)
		},
	}
	cli.Choice(cmd, &deviceName, "device", "the device to check", result.NPU, result.CPU)
	cmd.Flags().StringVar(&python, "python", "", "the interpreter or conda environment that has PyTorch (default: $OPDEV_PYTHON, else the environment's)")
	cmd.Flags().StringVar(&save, "save", "", "write what was seen, without secrets, to this `FILE` for a bug report")
	return cmd
}

func examine(ctx context.Context, app *cli.App, deviceName, python, save string) error {
	work, remove, err := proc.TempDir("opdev-doctor-")
	if err != nil {
		return err
	}
	defer remove()
	options := device.Options{Python: python, Env: app.Env, OutDir: filepath.Join(work, "out"), WorkDir: work, Progress: app.Say}
	report, err := doctor.Examine(ctx, deviceName, options, func(line message.Message) { app.Print("%s", line) })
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
		app.Print("\nThis machine is not ready for `opdev-action run --device %s`.", deviceName)
		return cli.Exit(cli.ExitCouldNotCheck)
	}
	app.Print("\nThis machine is ready.")
	return nil
}
