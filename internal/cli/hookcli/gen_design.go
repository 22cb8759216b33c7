package hookcli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/outline"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/project"
)

func genDesign(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "design OP",
		Short:   "Print a prompt for the design, or have a model draft it",
		Example: `  opdev-hook gen design acosh --description "y = ln(x + sqrt(x^2 - 1)), for x >= 1"`,
	}
	var description string
	cmd.Flags().StringVarP(&description, "description", "d", "", "what the operator computes, in words or as a formula")
	language, models := languageFlag(cmd), addModelFlags(cmd)
	return writingFor(app, cmd, func(w *writer, op *project.Operator) (*authoring.Draft, error) {
		if strings.TrimSpace(description) == "" {
			return nil, cli.Usagef("say what %s computes with --description, in words or as a formula", op.Name)
		}
		client, err := models.client(app, w.Config.Model)
		if err != nil {
			return nil, err
		}
		prompt := outline.Prompt(op, description, language(op))
		if client == nil {
			fmt.Fprint(app.Stdout, prompt)
			app.Say("next: give this prompt to a model and save its answer as %s, or add --send; then run opdev-hook status %s", op.DesignPath(), op.Name)
			return nil, nil
		}
		answer, err := w.ask(client, prompt, outline.Blank(op))
		if err != nil {
			return nil, err
		}
		return outline.Answered(op, answer, client.Name)
	})
}
