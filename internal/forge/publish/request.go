package publish

import (
	"context"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Inform puts into a plan what the job's event says of the request.
func (s *Session) Inform(p *plan.Plan) {
	s.language = message.Language(p.Policy.Language)
	p.Draft, p.PerformanceWaived = s.Draft, hasLabel(s.Labels, plan.WaiverLabel)
	// A merge queue must not stop what the label let through.
	p.SkipCPU = s.InQueue || hasLabel(s.Labels, plan.SkipCPULabel)
}

func hasLabel(labels []string, wanted string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return strings.ToLower(strings.TrimSpace(label)) == wanted })
}

// Refresh replaces what the event says of the request with what is so now. The flag tells whether a waiver could change the verdict.
func (s *Session) Refresh(ctx context.Context, p *plan.Plan, waivable bool) {
	// GitLab sets a job's variables anew each time, and a named request has just been read.
	ok := s.CI == ci.GitHubActions && !s.Named
	read := func(number int) (request, error) {
		if s.offline != nil {
			return request{}, s.offline
		}
		return s.publisher.request(ctx, number)
	}
	if ok && s.Request != 0 {
		s.refreshRequest(p, read, waivable)
	} else if ok && s.Queued != 0 && waivable {
		p.PerformanceWaived = s.isQueueWaived(p.Base, read)
	}
}

func (s *Session) refreshRequest(p *plan.Plan, read func(int) (request, error), waivable bool) {
	setWaiver := func(waived bool, ifLost message.Message) {
		if p.PerformanceWaived && !waived && waivable {
			p.Notices = append(p.Notices, outcome.Notice{Message: ifLost})
		}
		p.PerformanceWaived = waived
	}
	now, err := read(s.Request)
	if err != nil {
		// A first attempt's event is as new as the run, and a change of labels starts another run.
		if s.IsRerun() {
			setWaiver(false, message.New("the label %s does not count: a re-run's event may be out of date, and GitHub could not be asked (%.300s)", plan.WaiverLabel, s.redact(err.Error())))
		}
		return
	}
	setWaiver(hasLabel(now.Labels, plan.WaiverLabel), message.New("the label %s has been removed since this run began, so it does not count", plan.WaiverLabel))
	s.moved = now.Head != "" && now.Head != s.Source
	if now.Target != "" && s.BaseBranch != "" && now.Target != s.BaseBranch {
		s.Stale = message.Errorf("this run is for the target branch %q, but the pull request now targets %q; %s", s.BaseBranch, now.Target, pushAgain)
	}
}

// isQueueWaived asks for the labels that a merge queue's event lacks. The group holds the entries ahead too, with their slowdowns.
func (s *Session) isQueueWaived(base string, read func(int) (request, error)) bool {
	numbers := []int{s.Queued}
	subjects, _ := s.repo.Subjects(base, s.Base) // without them, only this entry's label counts
	for _, subject := range subjects {
		if number := ci.PullOf(subject); number != 0 && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return slices.ContainsFunc(numbers, func(number int) bool {
		queued, err := read(number)
		s.warn(message.New("could not read the labels of pull request %d, so none waives its regression", number), err)
		return hasLabel(queued.Labels, plan.WaiverLabel)
	})
}
