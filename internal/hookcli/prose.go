package hookcli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/drafting"
	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/authoring/readme"
	"github.com/ascend-opdev/opdev/internal/authoring/review"
	"github.com/ascend-opdev/opdev/internal/authoring/technical"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/textfile"
	"github.com/ascend-opdev/opdev/internal/view"
	"github.com/ascend-opdev/opdev/phases"
)

// proseGenerators returns the subcommands of gen that write documents.
func proseGenerators(app *cli.App) []*cobra.Command {
	return []*cobra.Command{genDesign(app), genReadme(app), genDoc(app), genReview(app)}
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
		return op.Project.Config.Language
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

func genDesign(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "design OP",
		Short:   "Print a prompt for the design, or have a model draft it",
		Example: `  opdev-hook gen design acosh --description "y = ln(x + sqrt(x^2 - 1)), for x >= 1"`,
	}
	var description string
	cmd.Flags().StringVarP(&description, "description", "d", "", "what the operator computes, in words or as a formula")
	language, models := languageFlag(cmd), addModelFlags(cmd)
	return operatorGenerator(app, cmd, func(cmd *cobra.Command, w *workspace, op *project.Operator) (*authoring.Draft, error) {
		if strings.TrimSpace(description) == "" {
			return nil, cli.Usagef("say what %s computes with --description, in words or as a formula", op.Name)
		}
		client, err := models.client(app, w.Config.Model)
		if err != nil {
			return nil, err
		}
		prompt := drafting.Prompt(op, description, language(op))
		if client == nil {
			fmt.Fprint(app.Stdout, prompt)
			app.Say("next: give this prompt to a model and save its answer as %s, or add --send; then run opdev-hook status %s", op.DesignPath(), op.Name)
			return nil, nil
		}
		if err := refuseEarly(cmd, w, drafting.Placeholder(op)); err != nil {
			return nil, err
		}
		answer, err := ask(app, cmd, client, prompt)
		if err != nil {
			return nil, err
		}
		return drafting.Draft(op, answer, client.Name)
	})
}

// refuseEarly spares the wait for an answer that a person's text would be in the way of.
func refuseEarly(cmd *cobra.Command, w *workspace, draft *authoring.Draft) error {
	force, _ := cmd.Flags().GetBool("force") // generator has added both
	dryRun, _ := cmd.Flags().GetBool("dry-run")
	_, err := draft.Changes(w.dir, force || dryRun)
	return err
}

func genDoc(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{
		Use: "doc OP", Short: "Write the technical description of the host, the tiling and the kernel",
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeOperator(app),
	}
	var reference string
	var promptOnly bool
	cmd.Flags().StringVar(&reference, "reference", "", "a README `file` whose order of sections to follow")
	cmd.Flags().BoolVar(&promptOnly, "prompt", false, "print a prompt with the facts and the sources, and write nothing")
	language, models := languageFlag(cmd), addModelFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("prompt", "send")
	return generator(app, cmd, func(cmd *cobra.Command, w *workspace, args []string) (*authoring.Draft, error) {
		op, err := documented(w, args)
		if err != nil {
			return nil, err
		}
		client, err := models.client(app, w.Config.Model)
		if err != nil {
			return nil, err
		}
		doc := technical.New(op, language(op))
		if reference != "" {
			if err := follow(doc, app.Abs(reference)); err != nil {
				return nil, cli.Usagef("the reference %s cannot be followed: %w", reference, err)
			}
		}
		switch {
		case promptOnly:
			_, err := fmt.Fprint(app.Stdout, doc.Prompt())
			return nil, err
		case client == nil:
			return doc.Draft(), nil
		}
		if err := refuseEarly(cmd, w, doc.Draft()); err != nil {
			return nil, err
		}
		answer, err := ask(app, cmd, client, doc.Prompt())
		if err != nil {
			return nil, err
		}
		return doc.DraftWith(answer, client.Name)
	})
}

// documented returns the operator that gen doc is asked about. For one that shares its folder,
// the argument becomes that folder, whose next step is the one to print.
func documented(w *workspace, args []string) (*project.Operator, error) {
	found, err := w.Find(args[0])
	switch shared := technical.InSharedFolder(w.Project, args[0]); {
	case shared != nil && (err != nil || len(found) == 1 && found[0].Dir == shared.Dir):
		if folder := w.OperatorOf(shared.KernelFiles()[0]); folder != nil {
			args[0] = folder.Path()
		}
		return shared, nil
	case err != nil:
		return nil, cli.Usagef("%w", err)
	case len(found) > 1:
		return nil, cli.Usagef("%q is the name of both %s and %s; give the path", args[0], found[0].Path(), found[1].Path())
	case !found[0].HasCode() && facts.OpDefOf(found[0]) == nil:
		return nil, authoring.Refusef("%s has no code to describe yet; see opdev-hook status %[1]s", found[0].Name)
	}
	return found[0], nil
}

func follow(doc *technical.Document, path string) error {
	data, err := view.ReadBounded(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return err
	}
	return doc.Follow(text)
}

func genReview(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "review OP", Short: "Write up what the Triton rules find, by host, device and performance"}
	language := languageFlag(cmd)
	return operatorGenerator(app, cmd, func(_ *cobra.Command, _ *workspace, op *project.Operator) (*authoring.Draft, error) {
		switch {
		case op.Workflow() != project.Triton:
			return nil, cli.Usagef("%s is no Triton operator, and only those have a review; for its findings run opdev-hook check --all %s", op.Name, op.Path())
		case !op.HasCode():
			return nil, authoring.Refusef("%s has no code to review yet; see opdev-hook status %[1]s", op.Name)
		}
		return review.Draft(op, language(op))
	})
}
