package hookcli

import (
	"cmp"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/scaffold"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

func newCommand(app *cli.App) *cobra.Command {
	var kind, language, dir string
	cmd := &cobra.Command{Use: "new OP", Short: "Start an operator: its skeleton, and a design to fill in", Args: takes(1, 1, oneOperator)}
	cli.Choice(cmd, &kind, "kind", `the workflow; a name with "catlass" in it implies that one`, string(project.AscendC), string(project.Catlass), string(project.Triton))
	cli.Choice(cmd, &language, "language", "the language of the design; auto is that of .opdev.yml", auto, "en", "zh")
	cmd.Flags().StringVar(&dir, "dir", "", "the folder to make the operator's folder in (default: beside the others of its kind)")
	return writing(app, cmd, func(w *writer, args []string) (*authoring.Draft, error) {
		name, workflow := args[0], project.Workflow(kind)
		if !cmd.Flags().Changed("kind") && strings.Contains(strings.ToLower(name), "catlass") {
			workflow = project.Catlass
		}
		if err := scaffold.CheckName(name, workflow); err != nil {
			return nil, cli.Usagef("%w", err)
		}
		if language == auto {
			language = string(app.Stored)
		}
		home, isInside := scaffold.Home(w.Project, workflow), true
		if dir != "" {
			home, isInside = w.locate(dir)
		}
		if design := path.Join(home, name, "design.md"); !isInside || w.Ignored(design) || project.IsTest(design) {
			return nil, cli.Usagef("opdev would not see an operator in %s: it is outside the repository, excluded, or for tests, build output or vendored code; choose another folder with --dir", cmp.Or(dir, home))
		}
		w.subject = path.Join(home, name)
		w.lock()
		return scaffold.Operator(w.Project, name, workflow, home, message.Language(language))
	})
}
