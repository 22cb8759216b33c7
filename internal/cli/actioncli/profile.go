package actioncli

import (
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/result"
)

func profileCommand(app *cli.App) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "profile PATH",
		Short: "Tabulate a capture that already exists",
		Long: "Tabulate a capture of msprof, msprof op or torch_npu.profiler. PATH is an op_summary, kernel_details,\n" +
			"op_statistic or OpBasicInfo file, or a folder that holds captures. Every launch counts, warm-up included.",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			summary, err := capture.Summarise(app.Abs(args[0]))
			if errors.Is(err, fs.ErrNotExist) {
				return cli.Usagef("%w", err)
			} else if err != nil {
				return err
			}
			if format == "text" {
				return summary.WriteText(app.Stdout, app.Language)
			}
			return textfile.WriteJSON(app.Stdout, struct {
				Version int `json:"version"`
				*capture.Summary
			}{result.Version, summary})
		},
	}
	cli.Choice(cmd, &format, "format", "the form of the output", "text", "json")
	return cmd
}
