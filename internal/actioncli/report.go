package actioncli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/ci"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/gate"
	"github.com/ascend-opdev/opdev/internal/plan"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/github"
	"github.com/ascend-opdev/opdev/result"
)

type reportFlags struct {
	base, out                              string
	publish, commentOnly, allowUnsupported bool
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
	return cmd
}

func (f *reportFlags) gate(ctx context.Context, app *cli.App, dirs []string) error {
	if slices.ContainsFunc(dirs, func(dir string) bool { return filepath.Clean(app.Abs(dir)) == filepath.Clean(f.out) }) {
		return cli.Usagef("--out is one of the folders to read, whose result it would replace; give it another")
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

	results, problems := readResults(app, dirs)
	s.plan.Problems = append(s.plan.Problems, problems...)
	if s.job != nil && s.job.Queued != 0 && slices.ContainsFunc(results, hasRegression) {
		s.plan.PerformanceWaived = queuedIsWaived(ctx, app, s.job)
	}
	res := gate.Merge(results, gate.Terms{Plan: s.plan, Now: app.Now(), AllowUnsupported: f.allowUnsupported})
	res.Environment.Opdev = cmp.Or(res.Environment.Opdev, cli.Version())

	err = reporters.Text(app.Stdout, res, app.Colour(app.Stdout))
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

// maxResults is well above the jobs that one pipeline can have.
const maxResults = 1024

// readResults returns the results under the folders, and what is wrong with those that cannot be read.
func readResults(app *cli.App, dirs []string) (results []*result.Result, problems []string) {
	for _, dir := range dirs {
		// A folder is absent when no job ran, and the gate knows whether one was owed.
		root, err := filepath.EvalSymlinks(app.Abs(dir))
		if errors.Is(err, fs.ErrNotExist) {
			app.Say("There are no results in %s, which does not exist.", dir)
			continue
		}
		if err == nil {
			err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() || entry.Name() != resultFile && path != root {
					return err
				}
				if len(results)+len(problems) >= maxResults {
					return fmt.Errorf("it holds more than the limit of %d results", maxResults)
				}
				if res, err := readResult(path, entry); err != nil {
					problems = append(problems, fmt.Sprintf("%s: %v", filepath.Join(dir, path[len(root):]), err))
				} else {
					results = append(results, res)
				}
				return nil
			})
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf("cannot read the results in %s: %v", dir, err))
		}
	}
	return results, problems
}

func readResult(path string, entry fs.DirEntry) (*result.Result, error) {
	if !entry.Type().IsRegular() {
		return nil, errors.New("not a plain file; run its job again")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return result.Read(file)
}

// commentOnly posts the result of a fork's run, which could not post it itself. The fork may have forged it,
// so it is only data that is rendered anew: it chooses neither the pull request, nor a status, nor the exit code.
func commentOnly(ctx context.Context, app *cli.App, job *ci.Job, dirs []string) error {
	if job == nil || job.Upstream == nil {
		return cli.Usagef("--comment-only is for a GitHub workflow_run job")
	}
	results, problems := readResults(app, dirs)
	if len(problems) > 0 {
		return errors.New(quotedIfOdd(problems[0]))
	}
	if len(results) != 1 {
		return fmt.Errorf("found %d results; download only the artifact of the gate job", len(results))
	}
	p := publisher{app, job}
	pull := 0
	client, err := p.github()
	if err == nil {
		pull, err = client.FindPull(ctx, job.Upstream.Repository, job.Upstream.Branch, job.Source)
	}
	p.warn("the comment", err)
	if err == nil && pull == 0 {
		app.Say("No open pull request has %.10s as its head any more, so there is nothing to comment on.", job.Source)
	}
	p.comment(ctx, client.Comment, pull, results[0], github.CommentLimit)
	return nil
}
