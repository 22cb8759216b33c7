package hookcli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/engine"
	"github.com/ascend-opdev/opdev/internal/progress"
	"github.com/ascend-opdev/opdev/internal/project"
)

// generate makes a command's draft. One that only prints, such as a prompt, returns nil.
type generate func(cmd *cobra.Command, w *workspace, args []string) (*authoring.Draft, error)

// generator completes a command that writes a draft, and then says what it wrote and what comes next.
// The first argument, if the command takes one, names the operator.
func generator(app *cli.App, cmd *cobra.Command, draftOf generate) *cobra.Command {
	var dryRun, force bool
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the files instead of writing them")
	cmd.Flags().BoolVar(&force, "force", false, "overwrite text that a person wrote")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := openWorkspace(app, app.Dir)
		if err != nil {
			return err
		}
		defer w.close()
		draft, err := draftOf(cmd, w, args)
		if err == nil && draft != nil {
			err = deliver(app, w, draft, dryRun, force)
		}
		if errors.As(err, new(authoring.Refusal)) {
			app.Say("opdev-hook: %v", err)
			return cli.Exit(cli.ExitFail)
		}
		if err != nil || draft == nil || dryRun {
			return err
		}
		return sayNext(app, args)
	}
	return cmd
}

// operatorGenerator is a generator for one existing operator.
func operatorGenerator(app *cli.App, cmd *cobra.Command, draftOf func(*cobra.Command, *workspace, *project.Operator) (*authoring.Draft, error)) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), completeOperator(app)
	return generator(app, cmd, func(cmd *cobra.Command, w *workspace, args []string) (*authoring.Draft, error) {
		found, err := w.Find(args[0])
		if err != nil {
			return nil, cli.Usagef("%w", err)
		}
		if len(found) > 1 {
			return nil, cli.Usagef("%q is the name of both %s and %s; give the path", args[0], found[0].Path(), found[1].Path())
		}
		return draftOf(cmd, w, found[0])
	})
}

// requirePhases refuses to run ahead of any of the phases, and names what each lacks.
func requirePhases(op *project.Operator, names ...string) error {
	report := engine.Operators(op.Project, []*project.Operator{op})
	if len(report.Problems) > 0 {
		return fmt.Errorf("could not read %s", report.Problems[0])
	}
	for _, name := range names {
		switch step := report.Progress[op].Step(name); step.State {
		case progress.NotStarted:
			return authoring.Refusef("%s comes first, and is missing: %s", step.Deliverable, report.Progress[op].Next())
		case progress.Open:
			lacks := ""
			for _, f := range step.Missing {
				lacks += fmt.Sprintf("\n  %s:%d: %s; %s", f.Path, f.Line, f.Message, f.Help)
			}
			return authoring.Refusef("%s comes first, and is unfinished:%s", step.Deliverable, lacks)
		}
	}
	return nil
}

func deliver(app *cli.App, w *workspace, draft *authoring.Draft, dryRun, force bool) error {
	changes, err := draft.Changes(w.dir, force || dryRun)
	if err == nil && !dryRun {
		err = authoring.Write(changes)
	}
	if err != nil {
		return err
	}
	for _, change := range changes {
		switch {
		case dryRun:
			fmt.Fprintf(app.Stdout, "would write %s:\n%s\n", change.Path, change.Text)
		case change.Existed:
			fmt.Fprintln(app.Stdout, "updated", change.Path)
		default:
			fmt.Fprintln(app.Stdout, "wrote", change.Path)
		}
	}
	if len(changes) == 0 {
		fmt.Fprintln(app.Stdout, "nothing to change")
	}
	for _, note := range draft.Notes {
		fmt.Fprintln(app.Stdout, "note:", note)
	}
	return nil
}

// sayNext prints the step that status would now give.
func sayNext(app *cli.App, args []string) error {
	next := "run opdev-hook install, then start an operator with opdev-hook new NAME"
	if len(args) > 0 {
		w, err := openWorkspace(app, app.Dir)
		if err != nil {
			return err
		}
		defer w.close()
		operators, err := w.Find(args[0])
		if err != nil {
			return err
		}
		for _, status := range statuses(engine.Operators(w.Project, operators), operators) {
			next = status.Next
		}
	}
	_, err := fmt.Fprintln(app.Stdout, "next:", next)
	return err
}
