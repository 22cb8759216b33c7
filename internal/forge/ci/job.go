// Package ci learns from a CI system's own variables what the surrounding CI job is about.
package ci

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// System names a CI system, which is where a job runs.
type System string

// Forge names a host of repositories, which is where a job posts.
type Forge string

// The CI systems and the forges that opdev knows.
const (
	GitHubActions System = "GitHub Actions"
	GitLabCI      System = "GitLab CI"
	OtherCI       System = "other"

	GitHub  Forge = "github"
	GitLab  Forge = "gitlab"
	GitCode Forge = "gitcode"
	Gitee   Forge = "gitee"
)

// systems has a reader for each CI system, which returns nil in any other. The first that answers counts.
var systems = []func(getenv func(string) string) (*Job, error){detectGitHub, detectGitLab}

// Job is the CI job that opdev runs in. It holds no token.
type Job struct {
	CI System
	// Named marks a job that names its request with variables. Its commits and labels are not known until the forge is asked.
	Named bool
	// Head is the commit that the forge checks out, which may be a merge that it made for the job.
	Head string
	// Source is the commit that the author pushed.
	Source string
	// Base is the commit to compare with. Where the event names none, BaseBranch may name the branch.
	// With neither, as in a scheduled run, every operator is taken.
	Base, BaseBranch string
	// Proposed marks a change that is not merged yet: a pull or merge request, or a merge queue's group.
	Proposed bool
	// Merged marks a pull request whose event came after its merge.
	Merged bool
	// SourceBranch is the branch of a pull request.
	SourceBranch string
	// Retargeted marks the event of a pull request that has been given another target branch,
	// and Reworded that of one whose title or description alone was edited.
	Retargeted, Reworded bool
	// SelfJudged marks a run that was started by hand on a branch other than the default one. It has no base,
	// so the branch's own policy applies.
	SelfJudged bool
	// Draft marks a request that is not ready for review.
	Draft bool
	// Labels are those of the request.
	Labels []string
	// InQueue marks a merge queue's group, which has no labels.
	InQueue bool

	// Forge is where the request is, and TokenVariable names the variable with its token.
	Forge         Forge
	TokenVariable string
	// APIURL is the root of the forge's REST API.
	APIURL string
	// Project is owner/name. In GitLab's own CI it is the ID of the project that holds the merge request.
	Project string
	// Request is the number of the pull or merge request to comment on, or 0.
	Request int
	// Queued is the pull request that a GitHub merge queue is trying, or 0. The event lacks its labels.
	Queued int
	// QueueBranch is the branch that a GitHub merge queue merges into. Base is then only the entry ahead of this one.
	QueueBranch string
	// Workspace is the folder into which the job checks out.
	Workspace string
	// Run and Attempt grow with time, so that an old run can leave a newer one's comment alone.
	Run, Attempt int64
	// URL is the page of the run, where its artifacts are.
	URL string
	// Upstream is set in a job that follows another workflow's run. Source, Run, Attempt and URL are then that run's.
	Upstream *Upstream
}

// Upstream is where the code of a followed run came from.
type Upstream struct {
	// Repository is owner/name, usually of a fork.
	Repository, Branch string
}

// Detect describes the surrounding CI job. It returns nil outside CI.
func Detect(getenv func(string) string) (*Job, error) {
	for _, detect := range systems {
		if job, err := detect(getenv); err != nil {
			return nil, err
		} else if job != nil {
			return named(getenv, job)
		}
	}
	return named(getenv, nil)
}

// Check refuses a job whose commits could not be arguments of git, or parts of URLs.
func (j *Job) Check() error {
	for _, commit := range []string{j.Head, j.Source, j.Base} {
		if strings.Trim(commit, "0123456789abcdefABCDEF") != "" {
			return message.Errorf("the CI job names the commit %q, which is no commit ID; check the job's variables and event", commit)
		}
	}
	return nil
}

// BaseFor returns the base, given the commit that is checked out and its parents. It is empty where only BaseBranch
// is known, or nothing. A proposed change must have a base, or it would be judged by its own policy.
func (j *Job) BaseFor(checkedOut string, parents []string) (string, error) {
	isProposal := func(commit string) bool { return commit == j.Source || commit == j.Head }
	switch {
	case !j.Proposed:
	case j.Source != "" && !isProposal(checkedOut) && !slices.ContainsFunc(parents, isProposal):
		// The target branch would pass, and the verdict would be posted for the change.
		return "", message.Errorf("the CI job is about commit %.10s, but %.10s is checked out; check out the change, or pass --base if this is the change rebased", j.Source, checkedOut)
	case j.IsTestMerge(parents):
		// GitHub makes a pull request's test merge on the target's tip, which can be newer than the base in the event;
		// comparing with the older one would blame the author for other people's commits.
		return parents[0], nil
	case j.Base == "" && j.BaseBranch == "":
		return "", message.Errorf("the CI job names no base for its pull or merge request; leave its event and variables as the runner set them, or pass --base")
	}
	return j.Base, nil
}

// IsTestMerge reports whether a commit with these parents is a merge of the request that the forge made.
func (j *Job) IsTestMerge(parents []string) bool {
	return j.Request != 0 && j.Head != j.Source && len(parents) == 2 && parents[1] == j.Source
}

// IsRerun reports whether the job's event is a replay, which may be days old. GitLab sets a job's variables anew each time.
func (j *Job) IsRerun() bool { return j.ResultAttempt() > 1 }

// ResultAttempt is the attempt that a result records. It is 0 except in GitHub Actions, where the results of earlier attempts reach the gate too.
func (j *Job) ResultAttempt() int64 {
	if j.CI != GitHubActions {
		return 0
	}
	return j.Attempt
}

// pushed sets the base of a push. Any other branch is judged against the default one:
// against its own previous commit, it could bring its own policy, one push ahead of the change.
func (j *Job) pushed(branch, defaultBranch, before string) {
	switch {
	case defaultBranch != "" && branch != defaultBranch:
		j.BaseBranch = defaultBranch
	case strings.Trim(before, "0") != "":
		j.Base = before
	}
}

// number reads a counter that is 0 when unset.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return max(n, 0)
}
