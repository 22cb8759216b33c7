package actioncli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/github"
	"github.com/ascend-opdev/opdev/reporters/gitlab"
	"github.com/ascend-opdev/opdev/result"
)

// publish shows a result in the CI job, comments on the request, and sets a status for each device.
// A device that has a result of its own among those apart gets that one's status.
// Trouble is a warning: the verdict is already decided.
func (s *session) publish(ctx context.Context, app *cli.App, res *result.Result, outDir string, apart ...*result.Result) {
	job := s.job
	// The summary comes first, since it is all that a fork's run can write.
	summarise(app, job, res, outDir)
	// A shard is only a part: its status would open the gate for the whole.
	if job == nil || job.Upstream != nil || res.Shard != "" {
		return
	}
	if s.moved {
		app.Say("The pull request has a newer commit than %.10s, so this run leaves the comment and the statuses alone.", job.Source)
		return
	}
	var statuses []status
	for _, device := range res.Devices() {
		shown := res
		if i := slices.IndexFunc(apart, func(own *result.Result) bool { return own.Device == device }); i >= 0 {
			shown = apart[i]
		}
		statuses = append(statuses, status{"opdev/" + device, shown})
	}
	p := publisher{app, job}
	if s.withheld != "" {
		p.say("could not publish the statuses", errors.New(s.withheld))
		statuses = nil
	}
	if job.Forge == ci.GitLab {
		p.toGitLab(ctx, res, statuses)
	} else {
		p.toGitHub(ctx, res, statuses)
	}
}

// status is the commit status of one device.
type status struct {
	name string
	res  *result.Result
}

// publisher speaks to the forge of a CI job.
type publisher struct {
	app *cli.App
	job *ci.Job
}

// The variables that hold tokens.
const (
	gitHubToken = "GITHUB_TOKEN"
	gitLabToken = "GITLAB_TOKEN"
	jobToken    = "CI_JOB_TOKEN"
)

// token drops the line break with which a secret is often pasted.
func (p publisher) token(variable string) string { return strings.TrimSpace(p.app.Getenv(variable)) }

func (p publisher) github() (*github.Client, error) {
	token := p.token(gitHubToken)
	if token == "" {
		return nil, errors.New("GITHUB_TOKEN is not set; give it to this step, or pass --publish=false")
	}
	return github.New(p.job.APIURL, p.job.Project, token)
}

func (p publisher) toGitHub(ctx context.Context, res *result.Result, statuses []status) {
	client, err := p.github()
	if err != nil {
		p.warn("the comment and status", err)
		return
	}
	// A status on the test merge would overrule the head's, and vanish when the target moves.
	for _, s := range statuses {
		p.warn("the status "+s.name, client.SetStatus(ctx, p.job.Source, s.name, s.res, p.job.URL))
	}
	p.comment(ctx, client.Comment, p.job.Request, res, github.CommentLimit)
}

func (p publisher) toGitLab(ctx context.Context, res *result.Result, statuses []status) {
	// The job's own exit is the gate, so statuses are on request. A fork's pipeline is not in
	// the merge request's project, where a status would make a pipeline of its own.
	inFork := cmp.Or(p.app.Getenv("CI_PROJECT_ID"), p.job.Project) != p.job.Project
	if inFork || p.app.Getenv("OPDEV_GITLAB_STATUS") != "true" {
		statuses = nil
	}
	if p.job.Request == 0 && len(statuses) == 0 {
		return
	}
	token := p.token(gitLabToken)
	if token == "" || token == p.token(jobToken) {
		p.warn("the note", errors.New("this job has only CI_JOB_TOKEN, which cannot post notes or statuses; "+
			"put an access token with the api scope in the masked variable GITLAB_TOKEN"))
		return
	}
	client, err := gitlab.New(p.job.APIURL, p.job.Project, token)
	if err != nil {
		p.warn("the note", fmt.Errorf("CI_API_V4_URL: %w", err))
		return
	}
	p.comment(ctx, client.Comment, p.job.Request, res, gitlab.CommentLimit)
	for _, s := range statuses {
		p.warn("the status "+s.name, client.SetStatus(ctx, p.job.Head, int(p.job.Run), s.name, s.res, p.job.URL))
	}
}

type postFunc func(ctx context.Context, request int, comment reporters.Comment) (bool, error)

func (p publisher) comment(ctx context.Context, post postFunc, request int, res *result.Result, limit int) {
	if request == 0 {
		return
	}
	body, err := p.render(res, limit)
	if err != nil {
		p.warn("the comment", err)
		return
	}
	// Within one run, what the CPU found does not replace what the NPU found.
	var onChip int64
	if slices.Contains(res.Devices(), result.NPU) {
		onChip = 1
	}
	comment := reporters.Comment{Body: body, Key: p.app.Getenv("OPDEV_COMMENT_KEY"), Order: []int64{p.job.Run, onChip, p.job.Attempt}}
	switch written, err := post(ctx, request, comment); {
	case err != nil:
		p.warn("the comment", err)
	case written:
		p.app.Say("The report is in the comment on request %d.", request)
	default:
		p.app.Say("The comment on request %d is from a later run, and stays as it is.", request)
	}
}

func (p publisher) render(res *result.Result, limit int) (string, error) {
	var body strings.Builder
	err := reporters.Markdown(&body, res, reporters.MarkdownOptions{
		Limit: limit, RunURL: p.job.URL, Commit: p.job.Source, Untrusted: p.job.Upstream != nil,
	})
	return p.redact(body.String()), err
}

// warn reports what could not be published, if anything.
func (p publisher) warn(what string, err error) {
	if err != nil {
		p.say("could not publish "+what+", which leaves the verdict as it is", err)
	}
}

// say prints a warning about the forge.
func (p publisher) say(trouble string, cause error) {
	// A server's answer may quote the request, and may be a whole page.
	message := fmt.Sprintf("%s: %.600s", trouble, p.redact(cause.Error()))
	warning := []checks.Finding{{Rule: "opdev", Severity: checks.Warning, Message: message}}
	if p.job.Forge == ci.GitHub {
		_ = reporters.Annotations(p.app.Stderr, warning) // there is nowhere else to say it
	} else {
		_ = reporters.FindingsText(p.app.Stderr, warning, false)
	}
}

// shortestToken keeps a placeholder such as "x" from blanking out ordinary words.
const shortestToken = 8

func (p publisher) redact(text string) string {
	for _, name := range []string{gitHubToken, gitLabToken, jobToken} {
		if token := p.token(name); len(token) >= shortestToken {
			text = strings.ReplaceAll(text, token, "[hidden]")
		}
	}
	return text
}
