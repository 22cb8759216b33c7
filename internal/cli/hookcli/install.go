package hookcli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/repo/fileset"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/repo/githooks"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const sharedHooksAdvice = `core.hooksPath is set in your %s git configuration, so %s serves other repositories too, and opdev leaves it alone.
Add these lines to the hooks there:
  pre-commit, pre-merge-commit:  opdev-hook check || exit
  pre-push:                      opdev-hook check --push || exit
or give this repository its own hooks, and install again:
  git config core.hooksPath "$(git rev-parse --path-format=absolute --git-common-dir)/hooks"`

// hookFolder is where git looks for a repository's hooks.
type hookFolder struct {
	repo *git.Repo
	dir  string
	// scope is that of the git configuration which sets core.hooksPath, or empty.
	scope string
}

func installCommand(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "install", Short: "Install the pre-commit, pre-merge-commit and pre-push hooks"}
	return editingHooks(app, cmd, func(ctx context.Context, hooks hookFolder) ([]message.Message, error) {
		if hooks.scope != "" && hooks.scope != "local" && hooks.scope != "worktree" {
			return nil, cli.Usagef(sharedHooksAdvice, hooks.scope, hooks.dir)
		}
		program, err := os.Executable()
		if err != nil {
			return nil, err
		}
		head, err := hooks.repo.Head()
		if err != nil {
			return nil, err
		}
		done, err := githooks.Install(ctx, hooks.dir, program, head)
		if err == nil && hooks.scope != "" && disk.Inside(hooks.repo.Dir, hooks.dir) && !disk.Inside(filepath.Join(hooks.repo.Dir, ".git"), hooks.dir) {
			done = append(done, message.New("note: core.hooksPath puts the hooks in the work tree; if you commit them, everyone else needs opdev-hook on PATH"))
		}
		return done, err
	})
}

func uninstallCommand(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "uninstall", Short: "Remove the hooks, and put back those that they displaced"}
	return editingHooks(app, cmd, func(_ context.Context, hooks hookFolder) ([]message.Message, error) {
		done, err := githooks.Uninstall(hooks.dir)
		if len(done) == 0 && err == nil {
			done = append(done, message.New("opdev has no hooks in %s", hooks.dir))
		}
		return done, err
	})
}

// editingHooks completes a command that changes the hooks and prints what it did. No signal stops it halfway.
func editingHooks(app *cli.App, cmd *cobra.Command, edit func(context.Context, hookFolder) ([]message.Message, error)) *cobra.Command {
	cmd.Args = takes(0, 0, noArguments)
	cmd.RunE = func(*cobra.Command, []string) error {
		repo, err := git.Open(app.Dir, app.Env)
		if err != nil {
			return err
		}
		defer repo.Close()
		dir, scope, err := repo.Hooks()
		if err != nil {
			return err
		}
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return cli.Usagef("git looks for hooks in %s, which is no folder, so it runs none; see git config --show-origin core.hooksPath", dir)
		}
		defer fileset.Lock(filepath.Dir(dir))() // the folder itself may not exist yet
		ctx, stop := cli.Interruptible(cmd.Context())
		defer stop()
		done, err := edit(ctx, hookFolder{repo, dir, scope})
		for _, line := range done {
			app.Print("%s", line)
		}
		return err
	}
	return cmd
}
