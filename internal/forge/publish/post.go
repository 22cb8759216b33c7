package publish

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/gitcode"
	"github.com/ascend-opdev/opdev/result"
)

// WithholdStatuses keeps a result of other files from being published as the commit's, and returns what to tell the result's reader.
// The runs are those behind the result.
func (s *Session) WithholdStatuses(res *result.Result, runs ...*result.Result) message.Message {
	if !s.InCI() {
		return message.None
	}
	switch uncommitted := gate.Uncommitted(res, runs...); {
	case !s.isProposal:
		s.withheld = message.New("the job is for commit %.10s, but %.10s is checked out, so no status is set; check out the job's commit", s.Source, res.Head)
	case s.SelfJudged && res.Base == "":
		s.withheld = message.New("a run by hand on a branch is judged by that branch's own policy, so no status is set; open a pull request, or give the run a base")
	case len(uncommitted) > 0:
		s.withheld = message.New("the work tree differs from commit %.10s in %s, so no status is set; commit these files, or have git ignore them", res.Head, message.Some(uncommitted, 5))
	}
	return s.withheld
}

// Post sets a status for each device of a result, and comments on the request. The runs are those that were merged into it.
func (s *Session) Post(ctx context.Context, p *plan.Plan, res *result.Result, runs ...*result.Result) {
	// A shard is only a part: its status would open the gate for the whole.
	if !s.InCI() || s.Upstream != nil || res.Shard != "" {
		return
	}
	if s.hasMoved(ctx) {
		s.say(message.New("The pull request has a newer commit than %.10s, so this run leaves the comment and the statuses alone.", s.Source))
		return
	}
	if s.wasCancelled(p) {
		s.say(message.New("A job of this run was cancelled, so the comment and the statuses are left to the run that replaces it."))
		return
	}
	if !s.withheld.IsZero() && (!s.Named || s.publisher.WantsStatuses()) {
		s.warn(message.New("could not publish the statuses"), message.Errorf("%s", s.withheld))
	}
	withStatuses := s.withheld.IsZero() && s.publisher.WantsStatuses()
	if s.offline != nil && (withStatuses || s.Request != 0) {
		s.warnUnpublished(message.New("the comment and status"), s.offline)
		return
	}
	if withStatuses {
		for _, device := range res.Devices() {
			if device == result.CANN { // a build alone must not look like a check that could be required
				continue
			}
			name := "opdev/" + device
			s.warnUnpublished(message.New("the status %s", name), s.publisher.SetStatus(ctx, name, statusOf(device, p, res, runs)))
		}
	}
	if s.Request != 0 {
		s.warnUnpublished(message.New("the comment"), s.comment(ctx, s.Request, res))
	}
}

// AdviseOnRetry tells the reader of a gate that did not pass what its CI system leaves undone.
func (s *Session) AdviseOnRetry(verdict result.Verdict) {
	if s.CI == ci.GitLabCI && verdict != result.VerdictPass {
		s.say(message.New("GitLab does not run this job again when another is retried. Retry it afterwards, or retry the whole pipeline."))
	}
}

// statusOf returns the result that a device's status shows. One that the gate does not ask for shows the verdict of
// its own run: a CPU run that passed is not red because the NPU's is missing.
func statusOf(device string, p *plan.Plan, merged *result.Result, runs []*result.Result) *result.Result {
	own := slices.DeleteFunc(slices.Clone(runs), func(run *result.Result) bool { return run.Device != device })
	if len(own) != 1 || slices.Contains(p.Policy.Devices, device) || own[0].Head != p.Head || own[0].Base != p.Base || own[0].Partial {
		return merged
	}
	return own[0]
}

func (s *Session) comment(ctx context.Context, request int, res *result.Result) error {
	err := s.commentWithin(ctx, request, res, s.publisher.CommentLimit())
	if errors.Is(err, gitcode.ErrRejected) {
		err = s.commentWithin(ctx, request, res, shortComment)
	}
	return err
}

// shortComment has room for the verdict and its first reasons, and for no log.
const shortComment = 1500

func (s *Session) commentWithin(ctx context.Context, request int, res *result.Result, limit int) error {
	body, err := s.render(res, limit)
	if err != nil {
		return err
	}
	// Within one run, what the CPU found does not replace what the NPU found.
	var onChip int64
	if slices.Contains(res.Devices(), result.NPU) {
		onChip = 1
	}
	comment := reporters.Comment{Body: body, Key: s.getenv("OPDEV_COMMENT_KEY"), Order: []int64{s.Run, onChip, s.Attempt}}
	written, err := s.publisher.Comment(ctx, request, comment)
	if err == nil && written {
		s.say(message.New("The report is in the comment on request %d.", request))
	} else if err == nil {
		s.say(message.New("The comment on request %d is from a later run, and stays as it is.", request))
	}
	return err
}

func (s *Session) render(res *result.Result, limit int) (string, error) {
	var body strings.Builder
	err := reporters.Markdown(&body, res, reporters.MarkdownOptions{Limit: limit, RunURL: s.URL, Commit: s.Source, Untrusted: s.Upstream != nil})
	return s.redact(body.String()), err
}
