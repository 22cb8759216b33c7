package hookcli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/readme"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/phases"
)

// proseGenerators returns the subcommands of gen that write documents.
func proseGenerators(app *cli.App) []*cobra.Command {
	return []*cobra.Command{genReadme(app)}
}

// languageFlag adds --language, and returns what gives the language of an operator's pages.
func languageFlag(cmd *cobra.Command) func(*project.Operator) string {
	var chosen string
	cli.Choice(cmd, &chosen, "language", "the page's language; auto follows readme_language in .opdev.yml", "auto", "zh", "en")
	return func(op *project.Operator) string {
		switch configured := op.Settings().ReadmeLanguage; {
		case chosen != "auto":
			return chosen
		case configured != "any":
			return configured
		}
		return cmp.Or(op.Project.Config.Language, "en")
	}
}

func genReadme(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "readme OP", Short: "Write the interface page from the schema, the design, the host's checks and the cases"}
	language := languageFlag(cmd)
	return operatorGenerator(app, cmd, func(_ *cobra.Command, _ *workspace, op *project.Operator) (*authoring.Draft, error) {
		// An operator from before the workflow has no design, and its documents may arrive in any order.
		if op.Design() != nil || !op.HasCode() {
			if err := requirePhases(op, phases.Design, phases.Code); err != nil {
				return nil, err
			}
		}
		return readme.Draft(op, language(op))
	})
}
