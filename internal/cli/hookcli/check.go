package hookcli

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/repo/git"
)

type checkFlags struct {
	base, since string
	all, push   bool
	output
}

func checkCommand(app *cli.App) *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [--base REV | --all [PATH...] | --push]",
		Short: "Check the staged change, a branch, or the whole work tree",
		Long: "Without a flag, check judges the index and reports the findings that HEAD does not have.\n" +
			"It exits 0 when no error is found, 1 when one is, 2 on bad usage or configuration, and 3 when it could not check.",
		RunE: func(cmd *cobra.Command, paths []string) error {
			switch {
			case len(paths) > 0 && !flags.all:
				return cli.Usagef("paths go with --all; without it, check judges the staged change")
			case flags.since != "" && !flags.push:
				return cli.Usagef("--since goes with --push; to check a branch, use --base")
			case cmd.Flags().Changed("base") && flags.base == "":
				return cli.Usagef("--base needs a revision")
			}
			report, err := flags.check(app, paths)
			if err != nil {
				return err
			}
			return flags.print(app, report)
		},
	}
	cmd.Flags().StringVar(&flags.base, "base", "", "check what HEAD adds since its merge base with `REV`, under that base's policy")
	cmd.Flags().BoolVar(&flags.all, "all", false, "report every finding in the work tree, old ones too")
	cmd.Flags().BoolVar(&flags.push, "push", false, "check the refs that git's pre-push hook lists on standard input")
	cmd.Flags().StringVar(&flags.since, "since", "", "with --push to a remote that has nothing yet, count the history up to `COMMIT` as old")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "also show notes, and what was not checked")
	cli.Choice(cmd, &flags.format, "format", "the form of the output", "text", "json", "sarif", "github", "codequality")
	cmd.MarkFlagsMutuallyExclusive("base", "all", "push")
	return cmd
}

func (f *checkFlags) check(app *cli.App, paths []string) (*engine.Report, error) {
	if f.all {
		return checkAll(app, paths)
	}
	repo, err := git.Open(app.Dir, app.Env)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	switch {
	case f.base != "":
		return checkBase(app, repo, f.base)
	case f.push:
		return checkPush(app, repo, f.since)
	}
	// A commit's check is over before it has much garbage, so collecting early only costs time.
	defer debug.SetGCPercent(debug.SetGCPercent(600))
	deltas, err := repo.Staged()
	if err != nil {
		return nil, err
	}
	changes, err := engine.UnderOwnPolicy(deltas, os.DirFS(repo.Dir))
	if err != nil {
		return nil, err
	}
	return engine.Introduced(changes, engine.Options{}), nil
}

func checkBase(app *cli.App, repo *git.Repo, rev string) (*engine.Report, error) {
	base, err := cli.BaseOf(repo, rev)
	if err != nil {
		return nil, err
	}
	deltas, err := repo.Between([]string{base}, "HEAD")
	if err != nil {
		return nil, err
	}
	c, notice, err := engine.UnderBasePolicy(deltas[0])
	if err != nil {
		return nil, err
	}
	if !notice.IsZero() {
		app.Say("opdev-hook: %s", notice)
	}
	return engine.Introduced([]*change.Change{c}, engine.Options{}), nil
}

func checkAll(app *cli.App, paths []string) (*engine.Report, error) {
	start := app.Dir
	if len(paths) > 0 {
		start = app.Abs(paths[0])
	}
	w, err := openWorkspace(app, start)
	if err != nil {
		return nil, err
	}
	defer w.close()
	for i, path := range paths {
		if paths[i], err = w.checkable(path); err != nil {
			return nil, err
		}
	}
	return engine.All(w.Project, engine.Options{}, paths...), nil
}
