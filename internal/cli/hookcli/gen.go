package hookcli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/cases"
	"github.com/ascend-opdev/opdev/internal/authoring/code"
	"github.com/ascend-opdev/opdev/internal/authoring/readme"
	"github.com/ascend-opdev/opdev/internal/authoring/register"
	"github.com/ascend-opdev/opdev/internal/authoring/review"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/phases"
)

// auto is the value of a flag that leaves the choice to the configuration or the repository.
const auto = "auto"

func genCommand(app *cli.App) *cobra.Command {
	gen := &cobra.Command{
		Use:   "gen",
		Short: "Generate an operator's next deliverable",
		// Cobra checks the arguments only of a command that can run.
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	var names []string
	for _, cmd := range []*cobra.Command{genDesign(app), genCases(app), genCode(app), genReadme(app), genDoc(app), genReview(app)} {
		gen.AddCommand(cmd)
		names = append(names, cmd.Name())
	}
	gen.Args = func(*cobra.Command, []string) error {
		return message.Errorf("gen needs one of %s, and then an operator", strings.Join(names, ", "))
	}
	return gen
}

func genCases(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "cases OP", Short: "Write the test-case document from the design"}
	return writingFor(app, cmd, func(_ *writer, op *project.Operator) (*authoring.Draft, error) {
		if err := requirePhases(op, phases.Design); err != nil {
			return nil, err
		}
		return cases.Draft(op)
	})
}

func genCode(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "code OP", Short: "Write the host, the kernel and the test from the design"}
	return writingFor(app, cmd, func(_ *writer, op *project.Operator) (*authoring.Draft, error) {
		owed := []string{phases.Design}
		if op.Workflow() == project.AscendC { // the other workflows owe the cases after the code
			owed = append(owed, phases.Cases)
		}
		if err := requirePhases(op, owed...); err != nil {
			return nil, err
		}
		return code.Draft(op)
	})
}

func registerCommand(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "register OP", Short: "Enter an operator into ops.h, the registration source and csrc/CMakeLists.txt"}
	cmd.Args, cmd.ValidArgsFunction = takes(1, 1, oneOperator), completeOperator(app)
	return writing(app, cmd, func(w *writer, args []string) (*authoring.Draft, error) {
		w.lock()
		op, err := w.operator(args[0])
		if err == nil {
			err = requirePhases(op) // none is owed, but its files must be readable
		}
		if err != nil {
			return nil, err
		}
		w.subject = op.Path()
		return register.Draft(op)
	})
}

func genReadme(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "readme OP", Short: "Write the interface page from the schema, the design, the host's checks and the cases"}
	language := languageFlag(cmd)
	return writingFor(app, cmd, func(_ *writer, op *project.Operator) (*authoring.Draft, error) {
		owed := []string{phases.Design, phases.Code}
		if op.Design() == nil && op.HasCode() { // it is older than the workflow, so its documents may arrive in any order
			owed = nil
		}
		if err := requirePhases(op, owed...); err != nil {
			return nil, err
		}
		return readme.Draft(op, language(op))
	})
}

func genReview(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "review OP", Short: "Write up what the rules on code find, by host, device and performance"}
	language := languageFlag(cmd)
	return writingFor(app, cmd, func(_ *writer, op *project.Operator) (*authoring.Draft, error) {
		if !op.HasCode() {
			return nil, authoring.Refusef("%s has no code to review yet; see opdev-hook status %[1]s", op.Name)
		}
		return review.Draft(op, language(op))
	})
}

// languageFlag adds --language, and returns what gives the language of an operator's pages.
func languageFlag(cmd *cobra.Command) func(*project.Operator) message.Language {
	var chosen string
	cli.Choice(cmd, &chosen, "language", "the page's language; auto follows readme_language in .opdev.yml", auto, "zh", "en")
	return func(op *project.Operator) message.Language {
		switch configured := op.Settings().ReadmeLanguage; {
		case chosen != auto:
			return message.Language(chosen)
		case configured != "any":
			return message.Language(configured)
		}
		return message.Language(op.Project.Config.Language)
	}
}
