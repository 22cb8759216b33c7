package actioncli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/outcome"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/forge/publish"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

type reportFlags struct {
	base, out                              string
	publish, commentOnly, allowUnsupported bool
	verbose                                bool
}

func reportCommand(app *cli.App) *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Merge results, publish them, and gate",
		Long: "report reads each result.json under the folders, works out from the repository which results the change owes, and decides.\n" +
			"A result that is missing, unreadable, given twice or from another commit or work tree is never a pass. It runs none of the change.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			job, err := openJob(app)
			switch {
			case err != nil:
				return err
			case f.commentOnly:
				return commentOnly(cmd.Context(), app, job, dirs)
			case job.Upstream != nil:
				return cli.Usagef("a workflow_run job cannot gate the run that it follows; pass --comment-only")
			}
			f.out = app.Abs(f.out)
			return f.gate(cmd.Context(), app, job, dirs)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.base, "base", "", "compare with the merge base of `REV` and HEAD, as the runs did (default: the CI job's base)")
	flags.StringVar(&f.out, "out", "opdev-report", "the folder for the merged result.json, report.md, junit.xml and codequality.json")
	flags.BoolVar(&f.publish, "publish", true, "in a CI job, post the comment and the statuses")
	flags.BoolVar(&f.allowUnsupported, "allow-unsupported", false, "let through what the CPU device cannot run, even where no NPU is owed")
	flags.BoolVar(&f.commentOnly, "comment-only", false, "post one untrusted result as the comment; no gate, no status and no repository")
	verboseFlag(cmd, &f.verbose)
	return cmd
}

func (f *reportFlags) gate(ctx context.Context, app *cli.App, job *publish.Session, dirs []string) error {
	if slices.ContainsFunc(dirs, func(dir string) bool { return isOutput(app.Abs(dir), f.out) }) {
		return cli.Usagef("--out holds a result to read, which it would replace; give it another folder")
	}
	release, err := claimOutput(f.out)
	if err != nil {
		return err
	}
	defer release()
	found := readResults(app, dirs)
	if len(found.results)+len(found.problems) == 0 {
		if verdict, run := job.StandingVerdict(ctx); verdict != "" {
			return keepVerdict(app, job, verdict, run)
		}
	}
	s, err := openChange(ctx, app, baseHints{f.base, found.bases()})
	if err != nil {
		return err
	}
	defer s.close()
	tree, err := s.workTree(f.out, found.files...).Describe()
	if err != nil {
		return err
	}
	results := f.admit(ctx, s, tree, found)
	s.said = gate.Merge(results, gate.Terms{Plan: s.plan, Now: app.Now(), AllowUnsupported: f.allowUnsupported})
	res := s.said.Worded()
	res.Tree, res.Attempt = tree, s.job.ResultAttempt()
	if f.publish {
		s.notify(res, outcome.Notice{Message: s.job.WithholdStatuses(res, results...)})
	}
	res.Environment.Opdev = cmp.Or(res.Environment.Opdev, cli.Version())

	if err := s.deliver(app, res, f.out, f.verbose, nil); err != nil {
		return err
	}
	app.Say("The merged result is in %s.", f.out)
	s.job.Summarise(res, filepath.Join(f.out, resultFile), filepath.Join(f.out, reportFile))
	if f.publish {
		s.job.Post(ctx, s.plan, res, results...)
	}
	s.job.AdviseOnRetry(res.Verdict)
	return exitBy(res.Verdict)
}

// keepVerdict ends the gate as an earlier run ended, and leaves that run's comment and statuses in place.
func keepVerdict(app *cli.App, job *publish.Session, verdict result.Verdict, runURL string) error {
	said := message.New("Only the title or the description was edited, so the verdict of the run before stands: %s. See %s", message.Fixed(string(verdict)), quotedIfOdd(runURL))
	app.Print("%s", said)
	job.EndStep(said.In(app.Language)+"\n", map[string]string{"verdict": string(verdict)})
	return exitBy(verdict)
}

// admit returns the results that are current and of this tree. What stands against the others, or against the job itself, goes into the plan.
func (f *reportFlags) admit(ctx context.Context, s *session, tree *result.Tree, found foundResults) []*result.Result {
	results, replaced := gate.Latest(found.results)
	results, foreign := gate.OfTree(s.plan.Head, tree, results)
	s.plan.Notices = append(s.plan.Notices, replaced...)
	s.plan.Problems = slices.Concat(s.plan.Problems, found.problems, foreign)
	if waivable := slices.ContainsFunc(results, hasRegression); waivable || f.publish || s.job.IsRerun() {
		s.job.Refresh(ctx, s.plan, waivable)
	}
	if f.publish {
		s.job.FindUntaken(ctx, s.plan, results)
	}
	if s.job.Stale != nil {
		s.plan.Problems = append(s.plan.Problems, message.Of(s.job.Stale))
	}
	return results
}

// isOutput reports whether a path is the output folder or its result, by any name.
func isOutput(path, out string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc([]string{out, filepath.Join(out, resultFile)}, func(own string) bool {
		ownInfo, err := os.Stat(own)
		return err == nil && os.SameFile(info, ownInfo)
	})
}

func hasRegression(res *result.Result) bool {
	return slices.ContainsFunc(res.Operators, func(op result.Operator) bool { return op.Performance.Regressed })
}

// commentOnly posts the result of a fork's run. The fork may have forged it, so it does not choose the exit code.
func commentOnly(ctx context.Context, app *cli.App, job *publish.Session, dirs []string) error {
	if job.Upstream == nil {
		return cli.Usagef("--comment-only is for a GitHub workflow_run job")
	}
	res, err := onlyResult(app, dirs)
	if err != nil {
		return errors.New(quotedIfOdd(err.Error()))
	}
	job.CommentForUpstream(ctx, res)
	return nil
}
