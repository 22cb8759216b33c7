package actioncli

import (
	"context"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters/github"
	"github.com/ascend-opdev/opdev/result"
)

// askGitHub replaces what the event says of a pull request with what is so now.
// The flag tells whether a waiver could change the verdict.
func (s *session) askGitHub(ctx context.Context, app *cli.App, waivable bool) {
	switch job := s.job; {
	case job == nil || job.Forge != ci.GitHub:
	case job.Request != 0:
		s.askAboutPull(ctx, publisher{app, job}, waivable)
	case job.Queued != 0 && waivable:
		s.askAboutQueue(ctx, publisher{app, job})
	}
}

func (s *session) askAboutPull(ctx context.Context, p publisher, waivable bool) {
	pull, err := p.pull(ctx, s.job.Request)
	if err != nil {
		// A first attempt's event is as new as the run, and a change of labels starts another run.
		if s.job.IsRerun() && s.plan.PerformanceWaived {
			s.plan.PerformanceWaived = false
			if waivable {
				s.notice("the label %s does not count: a re-run's event may be out of date, and GitHub could not be asked (%.300s)", ci.WaiverLabel, p.redact(err.Error()))
			}
		}
		return
	}
	waived := ci.Waives(pull.Labels)
	if s.plan.PerformanceWaived && !waived && waivable {
		s.notice("the label %s has been removed since this run began, so it does not count", ci.WaiverLabel)
	}
	s.plan.PerformanceWaived = waived
	s.moved = pull.Head != "" && pull.Head != s.job.Source
	if pull.Target != "" && s.job.BaseBranch != "" && pull.Target != s.job.BaseBranch {
		s.stale = fmt.Errorf("this run is for the target branch %q, but the pull request now targets %q; %s", s.job.BaseBranch, pull.Target, ci.PushAgain)
	}
}

// askAboutQueue asks for the labels that a merge queue's event lacks. The group holds the entries ahead too, with their slowdowns.
func (s *session) askAboutQueue(ctx context.Context, p publisher) {
	numbers := []int{s.job.Queued}
	subjects, _ := s.repo.Subjects(s.plan.Base, s.job.Base) // without them, only this entry's label counts
	for _, subject := range subjects {
		if number := ci.PullOf(subject); number != 0 && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	for _, number := range numbers {
		pull, err := p.pull(ctx, number)
		if err != nil {
			p.say(fmt.Sprintf("could not read the labels of pull request %d, so none waives its regression", number), err)
		}
		if s.plan.PerformanceWaived = ci.Waives(pull.Labels); s.plan.PerformanceWaived {
			return
		}
	}
}

func (p publisher) pull(ctx context.Context, number int) (github.Pull, error) {
	client, err := p.github()
	if err != nil {
		return github.Pull{}, err
	}
	return client.Pull(ctx, number)
}

func (s *session) notice(format string, args ...any) {
	s.plan.Notices = append(s.plan.Notices, outcome.Notice{Message: message.New(format, args...)})
}

// verdictOfRun gives the conclusions of a workflow run that are a verdict. After any other, the jobs must run.
var verdictOfRun = map[string]result.Verdict{"success": result.VerdictPass, "failure": result.VerdictFail}

// standingRun returns the run whose verdict still holds, where this one is only for an edit of the title or the description.
// All else that bears on a verdict starts a run of its own, so the last one before this is the one to ask.
func standingRun(ctx context.Context, app *cli.App, job *ci.Job) (github.Run, bool) {
	if job == nil || !job.Reworded || app.Getenv("OPDEV_KEEP_VERDICT") != "true" {
		return github.Run{}, false
	}
	p := publisher{app, job}
	var earlier github.Run
	client, err := p.github()
	if err == nil {
		earlier, err = client.RunBefore(ctx, job.Run, job.SourceBranch, job.Source)
	}
	if err != nil {
		p.say("could not look up the run before this edit, which takes actions: read, so its verdict is not kept", err)
	}
	return earlier, verdictOfRun[earlier.Conclusion] != ""
}

// keepVerdict ends the gate as an earlier run ended, and leaves that run's comment and statuses in place.
func keepVerdict(app *cli.App, job *ci.Job, earlier github.Run) error {
	verdict := verdictOfRun[earlier.Conclusion]
	said := fmt.Sprintf("Only the title or the description was edited, so the verdict of the run before stands: %s. See %s", verdict, quotedIfOdd(earlier.URL))
	fmt.Fprintln(app.Stdout, said)
	p, step := publisher{app, job}, ci.Step{Getenv: app.Getenv}
	p.warn("the step summary", step.AddSummary(said+"\n"))
	p.warn("the step's outputs", step.SetOutputs(map[string]string{"verdict": string(verdict)}))
	return exitBy(verdict)
}
