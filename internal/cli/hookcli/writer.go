package hookcli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/nextstep"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/fileset"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// writer is one run of a command that writes a draft into the work tree.
type writer struct {
	*workspace
	cmd           *cobra.Command
	dryRun, force bool
	// subject is the operator whose next step to print at the end, if there is one.
	subject string
	unlock  func()
}

// writing completes a command that writes a draft, and then says what it wrote and what comes next.
// Where it only prints, such as a prompt, draftOf returns nil.
func writing(app *cli.App, cmd *cobra.Command, draftOf func(w *writer, args []string) (*authoring.Draft, error)) *cobra.Command {
	w := &writer{cmd: cmd}
	cmd.Flags().BoolVar(&w.dryRun, "dry-run", false, "print the files instead of writing them")
	cmd.Flags().BoolVar(&w.force, "force", false, "overwrite text that a person wrote")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if w.workspace, err = openWorkspace(app, app.Dir); err != nil {
			return err
		}
		defer w.close()
		draft, err := draftOf(w, args)
		if err == nil && draft != nil {
			err = w.deliver(draft)
		}
		if w.unlock != nil {
			w.unlock()
		}
		if errors.As(err, new(authoring.Refusal)) {
			app.Say("opdev-hook: %v", err)
			return cli.Exit(cli.ExitFail)
		}
		if err != nil || draft == nil || w.dryRun {
			return err
		}
		return sayNext(app, w.subject)
	}
	return cmd
}

// writingFor is writing for a command whose argument is an existing operator.
func writingFor(app *cli.App, cmd *cobra.Command, draftOf func(*writer, *project.Operator) (*authoring.Draft, error)) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = takes(1, 1, oneOperator), completeOperator(app)
	return writing(app, cmd, func(w *writer, args []string) (*authoring.Draft, error) {
		op, err := w.operator(args[0])
		if err != nil {
			return nil, err
		}
		w.subject = op.Path()
		return draftOf(w, op)
	})
}

// lock keeps other writers out from here on. A command that edits shared files calls it before it reads them.
func (w *writer) lock() {
	if w.unlock == nil && !w.dryRun {
		w.unlock = fileset.Lock(w.dir)
	}
}

// changes returns what the draft would change, and the optional files that stay as they are.
func (w *writer) changes(draft *authoring.Draft) ([]authoring.Change, []string, error) {
	return draft.Changes(w.dir, w.force || w.dryRun)
}

func (w *writer) deliver(draft *authoring.Draft) error {
	w.lock()
	changes, kept, err := w.changes(draft)
	if err == nil && !w.dryRun {
		err = w.write(changes)
	}
	if err != nil {
		return err
	}
	for _, change := range changes {
		switch {
		case w.dryRun:
			w.app.Print("would write %s:\n%s", change.Path, change.Text)
		case change.Existed:
			w.app.Print("updated %s", change.Path)
		default:
			w.app.Print("wrote %s", change.Path)
		}
	}
	if len(changes) == 0 {
		w.app.Print("nothing to change")
	}
	for _, name := range kept {
		w.app.Print("note: %s is already there and is kept; --force replaces it", name)
	}
	for _, note := range draft.Notes {
		w.app.Print("note: %s", note)
	}
	return nil
}

func (w *writer) write(changes []authoring.Change) error {
	ctx, stop := cli.Interruptible(w.cmd.Context())
	defer stop()
	files := make([]fileset.File, len(changes))
	for i, change := range changes {
		files[i] = fileset.File{Path: change.Target, Text: change.Text, Executable: change.Executable}
	}
	return fileset.Write(ctx, files)
}

// sayNext prints the step that status would now give for an operator, or for a repository that has just been set up.
func sayNext(app *cli.App, subject string) error {
	if subject == "" {
		app.Print("next: run opdev-hook install, then opdev-hook new NAME to start an operator, or opdev-hook status to see those that there are")
		return nil
	}
	w, err := openWorkspace(app, app.Dir)
	if err != nil {
		return err
	}
	defer w.close()
	operators, err := w.Find(subject)
	if err != nil {
		return message.Errorf("the files are written, but opdev does not see them: %w; look whether .gitignore or .opdev.yml leaves them out", err)
	}
	if all := statuses(engine.Operators(w.Project, operators), operators); len(all) == 1 {
		app.Print("next: %s", all[0].Next)
	} else {
		app.Print("next: see opdev-hook status %s", subject)
	}
	return nil
}

// requirePhases refuses to run ahead of any of the phases, and names what each lacks.
func requirePhases(op *project.Operator, names ...string) error {
	report := engine.Operators(op.Project, []*project.Operator{op})
	if len(report.Problems) > 0 {
		return message.Errorf("could not read %s", report.Problems[0].Placed())
	}
	for _, name := range names {
		switch step := report.Progress[op].Step(name); step.State {
		case nextstep.NotStarted:
			return authoring.Refusef("%s comes first, and is missing: %s", step.Deliverable, report.Progress[op].Next())
		case nextstep.Open:
			var lacks []message.Message
			for _, f := range step.Missing {
				lacks = append(lacks, f.Advice())
			}
			return authoring.Refusef("%s comes first, and is unfinished:\n  %s", step.Deliverable, message.Join("\n  ", lacks...))
		}
	}
	return nil
}
