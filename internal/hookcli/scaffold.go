package hookcli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/cases"
	"github.com/ascend-opdev/opdev/internal/authoring/code"
	"github.com/ascend-opdev/opdev/internal/authoring/register"
	"github.com/ascend-opdev/opdev/internal/authoring/scaffold"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/cifiles"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/phases"
)

// defaultLibrary is the name that the workflows give to a kernel root's package.
const defaultLibrary = "ascend_kernel"

// scaffoldCommands returns init, new and register.
func scaffoldCommands(app *cli.App) []*cobra.Command {
	return []*cobra.Command{initCommand(app), newCommand(app), afterPhases(app, register.Draft, &cobra.Command{
		Use:   "register OP",
		Short: "Enter an operator into ops.h, the registration source and csrc/CMakeLists.txt",
	})}
}

// codeGenerators returns the subcommands of gen that write cases and code.
func codeGenerators(app *cli.App) []*cobra.Command {
	return []*cobra.Command{
		afterPhases(app, cases.Draft, &cobra.Command{Use: "cases OP", Short: "Write the test-case document from the design"}, phases.Design),
		afterPhases(app, code.Draft, &cobra.Command{Use: "code OP", Short: "Write the host, the kernel and the test from the design"}, phases.Design, phases.Cases),
	}
}

// afterPhases is a generator that does not run ahead of the phases, as far as the operator's workflow owes them before the code.
func afterPhases(app *cli.App, draftOf func(*project.Operator) (*authoring.Draft, error), cmd *cobra.Command, owed ...string) *cobra.Command {
	return operatorGenerator(app, cmd, func(_ *cobra.Command, _ *workspace, op *project.Operator) (*authoring.Draft, error) {
		if err := requirePhases(op, slices.DeleteFunc(slices.Clone(owed), func(phase string) bool {
			return phase == phases.Cases && op.Workflow() != project.AscendC
		})...); err != nil {
			return nil, err
		}
		return draftOf(op)
	})
}

func initCommand(app *cli.App) *cobra.Command {
	var options scaffold.Options
	cmd := &cobra.Command{Use: "init", Short: "Write .opdev.yml, the CI file and, in an empty repository, a kernel root", Args: cobra.NoArgs}
	cli.Choice(cmd, &options.Forge, "forge", "whose CI file to write; auto goes by origin's address and the files that are there", "auto", "github", "gitlab", "none")
	cli.Choice(cmd, &options.Language, "language", "the language of reports and outlines", "en", "zh")
	cmd.Flags().StringVar(&options.SoC, "chip", chip.Default().SoC, "the SoC that the operators are for")
	cmd.Flags().StringVar(&options.Library, "name", defaultLibrary, "the Python package and torch namespace of a new kernel root")
	cmd.Flags().StringVar(&options.CI.Source, "source", cifiles.DefaultSource, "where CI finds opdev on your forge, as OWNER/NAME@REF")
	cmd.Flags().StringVar(&options.CI.Branch, "branch", "", "the default branch (default: origin's, else the current one)")
	return generator(app, cmd, func(cmd *cobra.Command, w *workspace, _ []string) (*authoring.Draft, error) {
		target, err := chip.Lookup(options.SoC)
		_, badSource := cifiles.GitHub.Render(options.CI)
		if err = cmp.Or(err, badSource, scaffold.CheckName(options.Library, project.AscendC)); err != nil {
			return nil, cli.Usagef("%w", err)
		}
		origin := ""
		if w.repo != nil {
			if origin, err = w.repo.RemoteURL(); err != nil {
				return nil, err
			}
			branch, err := w.repo.DefaultBranch()
			if err != nil {
				return nil, err
			}
			options.CI.Branch = cmp.Or(options.CI.Branch, branch)
		}
		if options.Forge == "auto" {
			options.Forge = scaffold.Forge(w.Project, origin)
		}
		options.SoC, options.Force = target.SoC, cmd.Flag("force").Value.String() == "true"
		return scaffold.Repository(w.Project, options)
	})
}

func newCommand(app *cli.App) *cobra.Command {
	var kind, language, home string
	cmd := &cobra.Command{Use: "new OP", Short: "Start an operator: its skeleton, and a design to fill in", Args: cobra.ExactArgs(1)}
	cli.Choice(cmd, &kind, "kind", `the workflow; a name with "catlass" in it implies that one`, "ascendc", "catlass", "triton")
	cli.Choice(cmd, &language, "language", "the language of the design; auto is that of .opdev.yml", "auto", "en", "zh")
	cmd.Flags().StringVar(&home, "dir", "", "the folder to make the operator's folder in (default: beside the others of its kind)")
	return generator(app, cmd, func(cmd *cobra.Command, w *workspace, args []string) (*authoring.Draft, error) {
		name, workflow := args[0], project.Workflow(kind)
		if !cmd.Flags().Changed("kind") && strings.Contains(strings.ToLower(name), "catlass") {
			workflow = project.Catlass
		}
		if err := scaffold.CheckName(name, workflow); err != nil {
			return nil, cli.Usagef("%w", err)
		}
		if language == "auto" {
			language = w.Config.Language
		}
		if home == "" {
			return scaffold.Operator(w.Project, name, workflow, scaffold.Home(w.Project, workflow), language, defaultLibrary)
		}
		dir, err := filepath.Rel(w.dir, app.Abs(home))
		inside := filepath.ToSlash(filepath.Join(dir, name, "design.md"))
		if err != nil || !filepath.IsLocal(dir) || w.Ignored(inside) || project.IsTest(inside) {
			return nil, cli.Usagef("opdev would not see an operator in %s: it is outside the repository, or for tests, build output or vendored code", home)
		}
		return scaffold.Operator(w.Project, name, workflow, filepath.ToSlash(dir), language, defaultLibrary)
	})
}
