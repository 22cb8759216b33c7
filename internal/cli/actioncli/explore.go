package actioncli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/explored"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/fileset"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

type exploreFlags struct {
	python, out string
	budget      time.Duration
	seed        int64
	write       bool
	open        devices
}

func exploreCommand(app *cli.App, open devices) *cobra.Command {
	f := exploreFlags{open: open}
	cmd := &cobra.Command{
		Use:   "explore OP",
		Short: "Search on the CPU for a case that fails, or reaches new lines",
		Long: "explore varies the sizes, arguments and values of the cases that an operator has.\n" +
			"It exits 0 if it finds no failing case, 1 if it does, 2 on bad usage, and 3 when it could not search.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.budget <= 0 {
				return cli.Usagef("--budget must be above zero, such as 60s")
			}
			ctx, stop := cli.Interruptible(cmd.Context())
			defer stop()
			s, err := openChange(ctx, app, baseHints{}, args[0])
			if err != nil {
				return err
			}
			defer s.close()
			if cmd.Flags().Changed("seed") {
				s.plan.Seed = f.seed
			}
			return f.explore(ctx, app, s, args[0])
		},
	}
	flags := cmd.Flags()
	flags.DurationVar(&f.budget, "budget", time.Minute, "how long to search, once the operator's own cases have run")
	flags.Int64Var(&f.seed, "seed", 0, "the seed of the search and of the inputs (default: from the head commit)")
	flags.BoolVar(&f.write, "write", false, "add the cases that it finds to the test-case document, or to the case data")
	flags.StringVar(&f.python, "python", "", "the interpreter that has PyTorch (default: $OPDEV_PYTHON, else the environment's)")
	flags.StringVar(&f.out, "out", "opdev-out", "the folder for the logs")
	return cmd
}

func (f *exploreFlags) explore(ctx context.Context, app *cli.App, s *session, name string) error {
	named, _ := s.change.Head.Find(name) // openChange has found it
	op := named[0]
	switch {
	case len(named) > 1:
		return cli.Usagef("%d operators are named %s; give the path of one, such as %s", len(named), name, op.Path())
	case !op.HasRunnableCases():
		return message.Errorf("%s has no cases to start from; opdev-hook gen cases %s writes some", op.Name, op.Name)
	}
	found, err := f.search(ctx, app, s, op)
	if err != nil {
		return err
	}
	if found.Status != result.Pass {
		showDiagnosis(app, found.Diagnosis)
		return message.Errorf("%s cannot be explored: %s", op.Name, found.Reason)
	}
	showExploration(app, op, found, s.plan.Seed)
	if err := f.offer(ctx, app, s.repo.Dir, op, slices.Concat(found.Failing, found.Reaching)); err != nil {
		return err
	}
	if len(found.Failing) > 0 {
		return cli.Exit(cli.ExitFail)
	}
	return nil
}

func (f *exploreFlags) search(ctx context.Context, app *cli.App, s *session, op *project.Operator) (found precision.Exploration, err error) {
	release, err := lockOutput(app.Abs(f.out), markOutput) // an earlier run's result stays
	if err != nil {
		return found, err
	}
	defer release()
	work, remove, err := proc.TempDir("opdev-")
	if err != nil {
		return found, err
	}
	defer remove()
	job := pipeline.Job{
		Terms: gate.Terms{Plan: s.plan}, Change: s.change, Dir: s.repo.Dir, Device: result.CPU, Open: f.open[result.CPU], ExportBase: s.exportBase,
		Options: device.Options{Python: f.python, Env: app.Env, OutDir: app.Abs(f.out), WorkDir: work, Progress: app.Say},
	}
	planned := xslices.Find(s.plan.Operators, func(each plan.Operator) bool { return each.Head == op })
	return pipeline.Explore(ctx, job, &planned, f.budget)
}

func showExploration(app *cli.App, op *project.Operator, found precision.Exploration, seed int64) {
	app.Print("%s: %s tried with the seed %d, of which %d were refused and %d could not be judged. Its own cases run %d of %d lines, and with these %d.",
		op.Name, message.Count(found.Tried, "case"), seed, found.Refused, found.Unjudged, found.Before.Covered, found.After.Lines, found.After.Covered)
	for _, d := range found.Failing {
		app.Print("\n%s fails: %s", d.ID, d.Reason)
		showDiagnosis(app, d.Diagnosis)
		app.Print("  To run it alone: %s", d.Reproduce)
	}
	if len(found.Failing) == 0 {
		app.Print("No case fails.")
	}
	for _, said := range found.Unsure {
		app.Print("%s", said)
	}
	for _, d := range found.Reaching {
		app.Print("%s runs %s more.", d.ID, message.Count(d.NewLines, "line"))
	}
}

// offer prints the lines that add what was found to the operator's cases, and writes them if it is asked to.
func (f *exploreFlags) offer(ctx context.Context, app *cli.App, dir string, op *project.Operator, found []precision.Discovery) error {
	var entries []string
	var rows []casedata.Variant
	for _, d := range found {
		if d.Row != nil {
			rows = append(rows, *d.Row)
		} else if d.Entry != "" {
			entries = xslices.AppendNew(entries, d.Entry)
		}
	}
	additions, err := explored.Additions(op, entries, rows)
	if err != nil {
		return err
	}
	var draft authoring.Draft
	for _, each := range additions {
		app.Print("\nThese lines add them to %s, as --write does:\n\n%s", each.Path, each.Lines)
		draft.Files = append(draft.Files, each.File)
	}
	if !f.write {
		return nil
	}
	changes, _, err := draft.Changes(dir, false) // it refuses if a file has been edited during the search
	if err == nil {
		err = fileset.Write(ctx, xslices.Map(changes, func(c authoring.Change) fileset.File { return fileset.File{Path: c.Target, Text: c.Text} }))
	}
	if err != nil {
		return err
	}
	for _, written := range changes {
		app.Say("wrote %s", written.Path)
	}
	return nil
}

func showDiagnosis(app *cli.App, d *outcome.Diagnosis) {
	if d != nil && d.Line > 0 {
		app.Print("  Where: %s:%d", d.Path, d.Line)
	}
	if d != nil && !d.Remedy.IsZero() {
		app.Print("  What to do: %s", d.Remedy)
	}
}
