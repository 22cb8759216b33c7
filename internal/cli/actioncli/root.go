// Package actioncli holds the commands of opdev-action.
package actioncli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cpu"
	"github.com/ascend-opdev/opdev/internal/device/npu"
	"github.com/ascend-opdev/opdev/result"
)

// Command returns the opdev-action program.
func Command(app *cli.App) *cobra.Command {
	return command(app, devices{result.NPU: npu.Open, result.CPU: cpu.Open, result.CANN: npu.OpenCompiler})
}

// devices holds the way to open each value of --device.
type devices map[string]func(context.Context, device.Options) (device.Device, error)

func command(app *cli.App, open devices) *cobra.Command {
	root := &cobra.Command{
		Use:   "opdev-action",
		Short: "Build, test and profile Ascend operators, and gate the merge",
	}
	root.AddCommand(planCommand(app), runCommand(app, open), buildCommand(app, open), exploreCommand(app, open), tuneCommand(app, open), reportCommand(app), profileCommand(app), doctorCommand(app))
	return root
}
