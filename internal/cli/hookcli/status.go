package hookcli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/nextstep"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

type operatorStatus struct {
	Name     string        `json:"name"`
	Path     string        `json:"path"`
	Workflow string        `json:"workflow"`
	Phases   []phaseStatus `json:"phases"`
	// Errors are those that keep no phase open, such as documents that disagree.
	Errors []checks.Finding `json:"errors,omitempty"`
	Next   string           `json:"next"`
}

type phaseStatus struct {
	Name          string           `json:"name"`
	State         nextstep.State   `json:"state"`
	Missing       []checks.Finding `json:"missing,omitempty"`
	NotApplicable []string         `json:"not_applicable,omitempty"`
}

func statusCommand(app *cli.App) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:               "status [OP]",
		Short:             "Show each operator's phases and the next step, and how many can be verified",
		Args:              takes(0, 1, oneOperator),
		ValidArgsFunction: completeOperator(app),
		RunE: func(_ *cobra.Command, args []string) error {
			w, operators, err := openOperators(app, args)
			if err != nil {
				return err
			}
			defer w.close()
			report := engine.Operators(w.Project, operators)
			report.Language = app.LanguageFor(format)
			var library *libraryStatus
			if len(args) == 0 && len(operators) > 0 {
				library = sumUp(operators, report.Language)
			}
			if err := printStatus(app, format, statuses(report, operators), library, w.OutOfSight()); err != nil {
				return err
			}
			for _, problem := range report.Problems {
				app.Say("opdev-hook: could not check %s", problem.Placed())
				err = cli.Exit(cli.ExitCouldNotCheck)
			}
			return err
		},
	}
	cli.Choice(cmd, &format, "format", "the form of the output", "text", "json")
	return cmd
}

// openOperators returns the operators that an argument names, or all if there is none.
func openOperators(app *cli.App, args []string) (*workspace, []*project.Operator, error) {
	if len(args) > 0 {
		if w, err := openForOperator(app, args[0]); err == nil {
			if operators, err := w.operators(args[0]); err == nil {
				return w, operators, nil
			}
			w.close() // it may be new, and lie inside another operator's folder
		}
	}
	w, err := openWorkspace(app, app.Dir)
	if err != nil {
		return nil, nil, err
	}
	if len(args) == 0 {
		return w, w.Operators(), nil
	}
	operators, err := w.operators(args[0])
	if err != nil {
		w.close()
	}
	return w, operators, err
}

func completeOperator(app *cli.App) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		w, err := openWorkspace(app, app.Dir)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		defer w.close()
		return w.Names(), cobra.ShellCompDirectiveNoFileComp
	}
}

func statuses(report *engine.Report, operators []*project.Operator) []operatorStatus {
	inapplicable := map[*project.Operator]map[string][]string{}
	for _, remark := range report.Unchecked {
		if remark.NotApplicable {
			if inapplicable[remark.Operator] == nil {
				inapplicable[remark.Operator] = map[string][]string{}
			}
			phase := engine.Rule(remark.Rule).Phase
			inapplicable[remark.Operator][phase] = append(inapplicable[remark.Operator][phase], remark.Message.In(report.Language))
		}
	}
	all := []operatorStatus{}
	for _, op := range operators {
		progress := report.Progress[op]
		if progress == nil { // a problem says why
			continue
		}
		status := operatorStatus{Name: op.Name, Path: op.Path(), Workflow: string(op.Workflow())}
		for _, step := range progress.Phases() {
			missing := inspect.Worded(step.Missing, report.Language)
			status.Phases = append(status.Phases, phaseStatus{step.Name, step.State, missing, slices.Compact(inapplicable[op][step.Name])})
		}
		next := progress.Next()
		errs := slices.DeleteFunc(report.Of(op), func(f inspect.Finding) bool {
			return f.Severity != checks.Error || engine.Rule(f.Rule).Phase != "" || strings.HasPrefix(f.Rule, "workflow/") && f.Rule != suppress.InvalidRule
		})
		if len(errs) > 0 && progress.OnlyMeasurementsLeft() {
			next = message.New("fix %s", errs[0].Advice())
		}
		status.Errors, status.Next = inspect.Worded(errs, report.Language), next.In(report.Language)
		all = append(all, status)
	}
	return all
}

func printStatus(app *cli.App, format string, operators []operatorStatus, library *libraryStatus, outOfSight message.Message) error {
	if format == "json" {
		return textfile.WriteJSON(app.Stdout, struct {
			Version   int              `json:"version"`
			Operators []operatorStatus `json:"operators"`
			Library   *libraryStatus   `json:"library,omitempty"`
		}{1, operators, library})
	}
	if len(operators) == 0 {
		app.Print("There are no operators here. opdev-hook new NAME starts one.")
	}
	if !outOfSight.IsZero() {
		app.Print("%s", outOfSight)
	}
	for i, op := range operators {
		if i > 0 {
			app.Print("")
		}
		app.Print("%s (%s, %s)", op.Name, op.Workflow, op.Path)
		for _, phase := range op.Phases {
			app.Print("  %-12s %s", message.Fixed(phase.Name), message.Fixed(string(phase.State)))
			for _, f := range phase.Missing {
				app.Print("    %s:%d: %s [%s]", f.Path, f.Line, f.Message, f.Rule)
			}
			for _, what := range phase.NotApplicable {
				app.Print("    not applicable: %s", what)
			}
		}
		for _, f := range op.Errors {
			app.Print("  error: %s:%d: %s [%s]", f.Path, f.Line, f.Message, f.Rule)
		}
		app.Print("  next: %s", op.Next)
	}
	if library != nil {
		library.print(app)
	}
	return nil
}
