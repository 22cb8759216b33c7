package ci

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// event is the part of a GitHub event that opdev reads.
type event struct {
	Action      string
	Changes     struct{ Base *struct{} }
	Number      int
	Before      string
	Ref         string
	Forced      bool
	PullRequest *struct {
		Number        int
		Draft, Merged bool
		Labels        []struct{ Name string }
		Base, Head    struct{ SHA, Ref string }
	} `json:"pull_request"`
	MergeGroup *struct {
		BaseSHA string `json:"base_sha"`
		BaseRef string `json:"base_ref"`
		HeadSHA string `json:"head_sha"`
		HeadRef string `json:"head_ref"`
	} `json:"merge_group"`
	WorkflowRun *struct {
		ID         int64
		Attempt    int64  `json:"run_attempt"`
		URL        string `json:"html_url"`
		HeadSHA    string `json:"head_sha"`
		HeadBranch string `json:"head_branch"`
		Repository struct {
			FullName string `json:"full_name"`
		} `json:"head_repository"`
	} `json:"workflow_run"`
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	}
}

func detectGitHub(getenv func(string) string) (*Job, error) {
	if getenv("GITHUB_ACTIONS") != "true" {
		return nil, nil
	}
	name := getenv("GITHUB_EVENT_NAME")
	if name == "pull_request_target" {
		return nil, message.Errorf("opdev does not run under pull_request_target, which would give the change a token that can write; use pull_request")
	}
	e, err := readEvent(getenv("GITHUB_EVENT_PATH"))
	if err != nil {
		return nil, message.Errorf("cannot read the event in GITHUB_EVENT_PATH (%w); leave that file as the runner wrote it", err)
	}
	job := &Job{
		CI: GitHubActions, Forge: GitHub, TokenVariable: "GITHUB_TOKEN",
		Head:      getenv("GITHUB_SHA"),
		APIURL:    cmp.Or(getenv("GITHUB_API_URL"), "https://api.github.com"),
		Project:   getenv("GITHUB_REPOSITORY"),
		Workspace: getenv("GITHUB_WORKSPACE"),
		Run:       number(getenv("GITHUB_RUN_ID")),
		Attempt:   number(getenv("GITHUB_RUN_ATTEMPT")),
	}
	if server := getenv("GITHUB_SERVER_URL"); server != "" && job.Run != 0 {
		job.URL = fmt.Sprintf("%s/%s/actions/runs/%d", strings.TrimRight(server, "/"), job.Project, job.Run)
	}
	switch {
	case e.WorkflowRun != nil:
		run := e.WorkflowRun
		job.Source, job.Run, job.Attempt, job.URL = run.HeadSHA, run.ID, run.Attempt, run.URL
		job.Upstream = &Upstream{Repository: run.Repository.FullName, Branch: run.HeadBranch}
	case e.PullRequest != nil:
		pull := e.PullRequest
		job.Proposed, job.Request, job.Draft = true, cmp.Or(pull.Number, e.Number), pull.Draft
		job.Base, job.BaseBranch, job.Source = pull.Base.SHA, pull.Base.Ref, pull.Head.SHA
		job.Merged, job.SourceBranch = pull.Merged, pull.Head.Ref
		job.Retargeted = e.Changes.Base != nil
		job.Reworded = e.Action == "edited" && !job.Retargeted
		for _, label := range pull.Labels {
			job.Labels = append(job.Labels, label.Name)
		}
	case e.MergeGroup != nil:
		job.Proposed, job.InQueue = true, true
		job.Base, job.Source = e.MergeGroup.BaseSHA, e.MergeGroup.HeadSHA
		job.QueueBranch = strings.TrimPrefix(e.MergeGroup.BaseRef, "refs/heads/")
		// The ref is refs/heads/gh-readonly-queue/BRANCH/pr-NUMBER-COMMIT.
		if parts := strings.Split(path.Base(e.MergeGroup.HeadRef), "-"); len(parts) == 3 && parts[0] == "pr" {
			job.Queued = int(number(parts[1]))
		}
	case name == "pull_request", name == "merge_group", name == "workflow_run":
		return nil, message.Errorf("the event in GITHUB_EVENT_PATH has no %q; leave that variable as the runner set it", name)
	case name == "workflow_dispatch":
		branch, ok := strings.CutPrefix(cmp.Or(e.Ref, getenv("GITHUB_REF")), "refs/heads/")
		job.SelfJudged = ok && e.Repository.DefaultBranch != "" && branch != e.Repository.DefaultBranch
	case name == "push":
		if e.Forced {
			e.Before = "" // no longer in the history
		}
		if branch, ok := strings.CutPrefix(cmp.Or(e.Ref, getenv("GITHUB_REF")), "refs/heads/"); ok {
			job.pushed(branch, e.Repository.DefaultBranch, e.Before)
		}
	}
	job.Source = cmp.Or(job.Source, job.Head)
	job.Head = cmp.Or(job.Head, job.Source)
	return job, nil
}

// maxEvent is above the 25 MB at which GitHub drops an event.
const maxEvent = 32 << 20

func readEvent(file string) (event, error) {
	var e event
	if file == "" {
		return e, nil
	}
	source, err := os.Open(file)
	if err != nil {
		return e, err
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(source), maxEvent+1))
	if err != nil {
		return e, err
	}
	if len(data) > maxEvent {
		return e, message.Errorf("it is larger than the limit of %d MiB", maxEvent>>20)
	}
	err = json.Unmarshal(data, &e)
	return e, err
}
