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

	"github.com/ascend-opdev/opdev/internal/ci"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/gate"
	"github.com/ascend-opdev/opdev/internal/plan"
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
			"A result that is missing, unreadable, given twice or from another commit is never a pass. It runs none of the change.",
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
			return f.gate(cmd.Context(), app, dirs)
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

func (f *reportFlags) gate(ctx context.Context, app *cli.App, dirs []string) error {
	if slices.ContainsFunc(dirs, func(dir string) bool { return isOutput(app.Abs(dir), f.out) }) {
		return cli.Usagef("--out holds a result to read, which it would replace; give it another folder")
	}
	release, err := claimOutput(f.out)
	if err != nil {
		return err
	}
	defer release()
	s, err := openChange(ctx, app, f.base)
	if err != nil {
		return err
	}
	defer s.repo.Close()

	files, err := findResults(app, dirs)
	if err != nil {
		s.plan.Problems = append(s.plan.Problems, err.Error())
	}
	var results []*result.Result
	for _, file := range files {
		if res, err := file.read(); err != nil {
			s.plan.Problems = append(s.plan.Problems, err.Error())
		} else {
			results = append(results, res)
		}
	}
	if s.job != nil && s.job.Queued != 0 && slices.ContainsFunc(results, hasRegression) {
		s.plan.PerformanceWaived = queuedIsWaived(ctx, app, s.job)
	}
	res := gate.Merge(results, gate.Terms{Plan: s.plan, Now: app.Now(), AllowUnsupported: f.allowUnsupported})
	res.Environment.Opdev = cmp.Or(res.Environment.Opdev, cli.Version())

	err = show(app, res, f.verbose)
	if err = errors.Join(err, writeOutputs(f.out, res)); err != nil {
		return fmt.Errorf("the verdict is %s, but it could not be written: %w", res.Verdict, err)
	}
	app.Say("The merged result is in %s.", f.out)
	if f.publish {
		publish(ctx, app, s.job, res, f.out, unowed(s.plan, results)...)
	} else {
		summarise(app, s.job, res, f.out)
	}
	return exitBy(res.Verdict)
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

// queuedIsWaived asks for the labels that a merge queue's event lacks.
func queuedIsWaived(ctx context.Context, app *cli.App, job *ci.Job) bool {
	p := publisher{app, job}
	var labels []string
	client, err := p.github()
	if err == nil {
		labels, err = client.Labels(ctx, job.Queued)
	}
	if err != nil {
		p.say(fmt.Sprintf("could not read the labels of pull request %d, so none waives its regression", job.Queued), err)
	}
	job.Label(labels...)
	return job.PerformanceWaived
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
