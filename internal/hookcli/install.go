package hookcli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/git"
	"github.com/ascend-opdev/opdev/internal/githooks"
)

func installCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "install",
		Short: "Install the pre-commit, pre-merge-commit and pre-push hooks",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return editHooks(app, func(repo *git.Repo, dir, scope string) ([]string, error) {
				if scope != "" && scope != "local" && scope != "worktree" {
					return nil, cli.Usagef("core.hooksPath is set in your %s git configuration, so %s serves other repositories too, and opdev leaves it alone.\n"+
						"Add these lines to the hooks there:\n"+
						"  pre-commit, pre-merge-commit:  opdev-hook check || exit\n"+
						"  pre-push:                      opdev-hook check --push || exit\n"+
						"or give this repository its own hooks, and install again:\n"+
						"  git config core.hooksPath \"$(git rev-parse --path-format=absolute --git-common-dir)/hooks\"", scope, dir)
				}
				program, err := os.Executable()
				if err != nil {
					return nil, err
				}
				head, err := repo.Head()
				if err != nil {
					return nil, err
				}
				return githooks.Install(dir, program, head)
			})
		},
	}
}

func uninstallCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the hooks, and put back those that they displaced",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return editHooks(app, func(_ *git.Repo, dir, _ string) ([]string, error) {
				done, err := githooks.Uninstall(dir)
				if len(done) == 0 && err == nil {
					done = []string{"opdev has no hooks in " + dir}
				}
				return done, err
			})
		},
	}
}

func editHooks(app *cli.App, edit func(repo *git.Repo, dir, scope string) ([]string, error)) error {
	repo, err := git.Open(app.Dir, app.Env)
	if err != nil {
		return err
	}
	defer repo.Close()
	dir, scope, err := repo.Hooks()
	if err != nil {
		return err
	}
	done, err := edit(repo, dir, scope)
	for _, line := range done {
		fmt.Fprintln(app.Stdout, line)
	}
	return err
}
