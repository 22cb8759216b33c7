package actioncli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/explored"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/fileset"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

type exploreFlags struct {
	aloneFlags
	budget time.Duration
	seed   int64
	write  bool
}

func exploreCommand(app *cli.App, open devices) *cobra.Command {
	f := exploreFlags{aloneFlags: aloneFlags{open: open}}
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
			return f.alone(ctx, app, args[0], func(s *session, job pipeline.Job) error {
				if cmd.Flags().Changed("seed") {
					s.plan.Seed = f.seed
				}
				return f.explore(ctx, app, s, job)
			})
		},
	}
	flags := cmd.Flags()
	flags.DurationVar(&f.budget, "budget", time.Minute, "how long to search, once the operator's own cases have run")
	flags.Int64Var(&f.seed, "seed", 0, "the seed of the search and of the inputs (default: from the head commit)")
	flags.BoolVar(&f.write, "write", false, "add the cases that it finds to the test-case document, or to the case data")
	f.declare(cmd)
	return cmd
}

func (f *exploreFlags) explore(ctx context.Context, app *cli.App, s *session, job pipeline.Job) error {
	op := s.onlyOperator().Head
	found, err := pipeline.Explore(ctx, job, s.onlyOperator(), f.budget)
	if err != nil {
		return err
	}
	if found.Status != result.Pass {
		showDiagnosis(app.Print, found.Diagnosis)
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

func showExploration(app *cli.App, op *project.Operator, found precision.Exploration, seed int64) {
	app.Print("%s: %s tried with the seed %d, of which %d were refused and %d could not be judged. Its own cases run %d of %d lines, and with these %d.",
		op.Name, message.Count(found.Tried, "case"), seed, found.Refused, found.Unjudged, found.Before.Covered, found.After.Lines, found.After.Covered)
	for _, d := range found.Failing {
		app.Print("\n%s fails: %s", d.ID, d.Reason)
		showDiagnosis(app.Print, d.Diagnosis)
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
