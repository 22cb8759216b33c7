package actioncli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters/github"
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
			job, err := ci.Detect(app.Getenv)
			switch {
			case err != nil:
				return err
			case f.commentOnly:
				return commentOnly(cmd.Context(), app, job, dirs)
			case job != nil && job.Upstream != nil:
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

func (f *reportFlags) gate(ctx context.Context, app *cli.App, job *ci.Job, dirs []string) error {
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
		if earlier, ok := standingRun(ctx, app, job); ok {
			return keepVerdict(app, job, earlier)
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
	results := f.admit(ctx, app, s, tree, found)
	res := gate.Merge(results, gate.Terms{Plan: s.plan, Now: app.Now(), AllowUnsupported: f.allowUnsupported}).Worded()
	res.Tree, res.Attempt = tree, s.attempt()
	if f.publish {
		s.withholdStatuses(res, results...)
	}
	res.Environment.Opdev = cmp.Or(res.Environment.Opdev, cli.Version())

	err = show(app, res, f.verbose)
	if err = errors.Join(err, writeOutputs(f.out, res)); err != nil {
		return fmt.Errorf("the verdict is %s, but it could not be written: %w", res.Verdict, err)
	}
	app.Say("The merged result is in %s.", f.out)
	if f.publish {
		s.publish(ctx, app, res, f.out, unowed(s.plan, results)...)
	} else {
		summarise(app, s.job, res, f.out)
	}
	if job != nil && job.Forge == ci.GitLab && res.Verdict != result.VerdictPass {
		app.Say("GitLab does not run this job again when another is retried. Retry it afterwards, or retry the whole pipeline.")
	}
	return exitBy(res.Verdict)
}

// admit returns the results that are current and of this tree. What stands against the others, or against the job itself, goes into the plan.
func (f *reportFlags) admit(ctx context.Context, app *cli.App, s *session, tree *result.Tree, found foundResults) []*result.Result {
	results, replaced := gate.Latest(found.results)
	results, foreign := gate.OfTree(s.plan.Head, tree, results)
	s.plan.Notices = append(s.plan.Notices, replaced...)
	s.plan.Problems = slices.Concat(s.plan.Problems, found.problems, foreign)
	if waivable := slices.ContainsFunc(results, hasRegression); waivable || f.publish || s.attempt() > 1 {
		s.askGitHub(ctx, app, waivable)
	}
	if s.stale != nil {
		s.plan.Problems = append(s.plan.Problems, message.Of(s.stale))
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

// unowed returns this commit's results from the devices that the gate does not ask for.
// Their statuses show their own verdicts: a CPU run that passed is not red because the NPU's is missing.
func unowed(p *plan.Plan, results []*result.Result) []*result.Result {
	return slices.DeleteFunc(slices.Clone(results), func(res *result.Result) bool {
		others := slices.ContainsFunc(results, func(other *result.Result) bool { return other != res && other.Device == res.Device })
		return others || slices.Contains(p.Policy.Devices, res.Device) || res.Head != p.Head || res.Base != p.Base || res.Partial
	})
}

func hasRegression(res *result.Result) bool {
	return slices.ContainsFunc(res.Operators, func(op result.Operator) bool { return op.Performance.Regressed })
}

// commentOnly posts the result of a fork's run, which could not post it itself. The fork may have forged it,
// so it is only data that is rendered anew: it chooses neither the pull request, nor a status, nor the exit code.
func commentOnly(ctx context.Context, app *cli.App, job *ci.Job, dirs []string) error {
	if job == nil || job.Upstream == nil {
		return cli.Usagef("--comment-only is for a GitHub workflow_run job")
	}
	res, err := onlyResult(app, dirs)
	if err != nil {
		return errors.New(quotedIfOdd(err.Error()))
	}
	p := publisher{app, job}
	pull := 0
	client, err := p.github()
	if err == nil {
		pull, err = client.FindPull(ctx, job.Upstream.Repository, job.Upstream.Branch, job.Source)
	}
	switch {
	case err != nil:
		p.warn("the comment", err)
	case pull == 0:
		app.Say("No open pull request has %.10s as its head any more, so there is nothing to comment on.", job.Source)
	default:
		p.comment(ctx, client.Comment, pull, res, github.CommentLimit)
	}
	return nil
}
