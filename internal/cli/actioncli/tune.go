package actioncli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/repo/fileset"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
	"github.com/ascend-opdev/opdev/internal/run/tuning"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

type tuneFlags struct {
	aloneFlags
	device, format string
	cases          []string
	tries          int
	apply          bool
}

func tuneCommand(app *cli.App, open devices) *cobra.Command {
	f := tuneFlags{aloneFlags: aloneFlags{open: open}}
	cmd := &cobra.Command{
		Use:   "tune OP",
		Short: "Say where an operator's time goes, and what to change",
		Long: "tune runs the cases, and turns the work of the largest into advice. On an NPU it also profiles, and searches block sizes and tile shapes.\n" +
			"It exits 0 when it has done so, 1 if the operator fails or policy makes its advice an error, 2 on bad usage, and 3 when it could not.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.tries < 0:
				return cli.Usagef("--tries must not be negative")
			case f.device == result.CPU && (f.apply || cmd.Flags().Changed("tries")):
				return cli.Usagef("only an NPU can tell which candidate is faster, so --apply and --tries need --device npu")
			case f.device == result.NPU && len(f.cases) > 0:
				return cli.Usagef("--case needs --device cpu; on an NPU the operator's list of performance cases chooses")
			}
			ctx, stop := cli.Interruptible(cmd.Context())
			defer stop()
			return f.alone(ctx, app, args[0], func(s *session, job pipeline.Job) error { return f.tune(ctx, app, s, job) })
		},
	}
	f.declare(cmd)
	cli.Choice(cmd, &f.device, "device", "where the operator runs; the CPU counts work, and takes no time", result.NPU, result.CPU)
	cli.Choice(cmd, &f.format, "format", "the form of the output", "text", "json")
	flags := cmd.Flags()
	flags.StringArrayVar(&f.cases, "case", nil, "count the case with this `ID`, not the largest; may be repeated")
	flags.IntVar(&f.tries, "tries", 12, "the most candidates to time on the chip; 0 searches none")
	flags.BoolVar(&f.apply, "apply", false, "write the winner's edit into the work tree")
	return cmd
}

func (f *tuneFlags) tune(ctx context.Context, app *cli.App, s *session, job pipeline.Job) (err error) {
	planned := s.onlyOperator()
	op := planned.Head
	job.Device, job.Open, job.Cases, job.RetryPause = f.device, f.open[f.device], f.cases, 20*time.Second
	whole := pipeline.TuneJob{Job: job, OpenCPU: f.open[result.CPU], Export: s.exportWorkTree, Tries: f.tries}
	if whole.Choices, err = tuning.Choices(op); err != nil {
		return cli.Usagef("%w", err)
	}
	before := map[string][]byte{}
	for _, choice := range whole.Choices {
		before[choice.Path], _ = op.Project.Files.ReadFile(choice.Path) // it has just been parsed
	}
	found, err := pipeline.Tune(ctx, whole, planned)
	if err != nil {
		return err
	}
	report := tuneReport{app: app, op: op, device: f.device, Tuning: found, choices: len(whole.Choices), before: before}
	if err := report.print(f.format); err != nil {
		return err
	}
	switch {
	case found.Status != result.Pass:
		return report.stopped()
	case f.apply && report.winner() != nil:
		if err := apply(ctx, app, s.repo.Dir, before, report.winner()); err != nil {
			return err
		}
	case report.winner() != nil:
		app.Say("Nothing was changed. Make this edit yourself, or pass --apply.")
	}
	if slices.ContainsFunc(report.advice(), func(f inspect.Finding) bool { return f.Severity == checks.Error }) {
		return cli.Exit(cli.ExitFail)
	}
	return nil
}

// apply writes a candidate over files that are still as the search found them.
func apply(ctx context.Context, app *cli.App, dir string, before map[string][]byte, winner *tuning.Candidate) error {
	var files []fileset.File
	for path, text := range winner.Files {
		if now, err := os.ReadFile(filepath.Join(dir, path)); err != nil || !slices.Equal(now, before[path]) {
			return message.Errorf("%s has changed during the search, so nothing was written; make the edit yourself", path)
		}
		files = append(files, fileset.File{Path: filepath.Join(dir, path), Text: text})
	}
	if err := fileset.Write(ctx, files); err != nil {
		return err
	}
	app.Say("Wrote %s. Bring the design up to date, and run the operator again.", message.Join(", ", xslices.Map(sortedPaths(winner), message.Verbatim)...))
	return nil
}
