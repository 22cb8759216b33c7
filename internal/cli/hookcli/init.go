package hookcli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/authoring/scaffold"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/cli"
)

func initCommand(app *cli.App) *cobra.Command {
	var options scaffold.Options
	cmd := &cobra.Command{Use: "init", Short: "Write .opdev.yml, the CI file and, in an empty repository, a kernel root", Args: takes(0, 0, noArguments)}
	cli.Choice(cmd, &options.Forge, "forge", "whose CI file to write; auto goes by origin's address and the files that are there", auto, scaffold.GitHub, scaffold.GitLab, scaffold.GitCode, scaffold.Gitee, scaffold.Jenkins, "none")
	cli.Choice(cmd, &options.Language, "language", "the language of reports and outlines", "en", "zh")
	cmd.Flags().StringVar(&options.SoC, "chip", chip.Default().SoC, "the SoC that the operators are for")
	cmd.Flags().StringVar(&options.Library, "name", library.DefaultName, "the Python package and torch namespace of a new kernel root")
	cmd.Flags().StringVar(&options.CI.Source, "source", cifiles.DefaultSource, "where CI finds opdev on your forge, as OWNER/NAME@REF")
	cmd.Flags().StringVar(&options.CI.Branch, "branch", "", "the default branch (default: origin's, else the current one)")
	return writing(app, cmd, func(w *writer, _ []string) (*authoring.Draft, error) {
		target, badChip := chip.Lookup(options.SoC)
		_, badSource := cifiles.GitHub.Render(options.CI)
		if err := cmp.Or(badChip, badSource, scaffold.CheckLibraryName(options.Library)); err != nil {
			return nil, cli.Usagef("%w", err)
		}
		origin, branch, err := w.origin()
		if err != nil {
			return nil, err
		}
		if options.Forge == auto {
			if options.Forge, err = scaffold.Forge(w.Project, origin); err != nil {
				return nil, cli.Usagef("%w", err)
			}
		}
		options.CI.Forge, options.CI.Project = scaffold.Remote(origin)
		if !cmd.Flags().Changed("chip") {
			target = scaffold.LikelyChip(w.Project)
		}
		options.SoC, options.CI.Branch = target.SoC, cmp.Or(options.CI.Branch, branch)
		w.lock()
		return scaffold.Repository(w.Project, options)
	})
}

// origin returns the remote's address and default branch, as far as they are known.
func (w *workspace) origin() (address, branch string, err error) {
	if w.repo == nil {
		return "", "", nil
	}
	if address, err = w.repo.RemoteURL(); err == nil {
		branch, err = w.repo.DefaultBranch()
	}
	return address, branch, err
}
