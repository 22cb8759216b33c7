package github

import (
	"context"
	"slices"

	"github.com/google/go-github/v60/github"

	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/internal/forge"
)

// Run is a run of a workflow.
type Run struct {
	// Conclusion is GitHub's, such as "success", "failure" or "cancelled". It is empty until the run has ended.
	Conclusion string
	// URL is its page.
	URL string
}

// RunBefore returns the last run before the given one that is of the same workflow, and for a pull request from the same
// branch at the same commit. It is empty if there is none. The token needs actions: read.
func (c *Client) RunBefore(ctx context.Context, run int64, branch, commit string) (Run, error) {
	options := &github.ListWorkflowRunsOptions{Event: "pull_request", Branch: branch, HeadSHA: commit, ListOptions: github.ListOptions{PerPage: forge.PageSize}}
	var runs []*github.WorkflowRun // the newest page is enough
	err := forge.Retry(ctx, func(ctx context.Context) error {
		page, response, err := c.api.Actions.ListRepositoryWorkflowRuns(ctx, c.owner, c.name, options)
		if err == nil {
			runs = page.WorkflowRuns
		}
		return classify(response, err)
	})
	own := slices.IndexFunc(runs, func(listed *github.WorkflowRun) bool { return listed.GetID() == run })
	if own < 0 {
		return Run{}, err
	}
	var before *github.WorkflowRun
	for _, listed := range runs {
		if listed.GetWorkflowID() == runs[own].GetWorkflowID() && listed.GetRunNumber() < runs[own].GetRunNumber() && listed.GetRunNumber() > before.GetRunNumber() {
			before = listed
		}
	}
	return Run{Conclusion: before.GetConclusion(), URL: before.GetHTMLURL()}, nil
}

// UntakenJobs returns the jobs of a run's latest attempt that ended without a runner. The token needs actions: read.
func (c *Client) UntakenJobs(ctx context.Context, run int64) (untaken []reporters.UntakenJob, err error) {
	options := &github.ListWorkflowJobsOptions{ListOptions: github.ListOptions{Page: 1, PerPage: forge.PageSize}}
	err = forge.Retry(ctx, func(ctx context.Context) error {
		for {
			page, response, err := c.api.Actions.ListWorkflowJobs(ctx, c.owner, c.name, run, options)
			if err != nil {
				return classify(response, err)
			}
			for _, job := range page.Jobs {
				if job.GetRunnerID() == 0 && job.GetRunnerName() == "" && slices.Contains([]string{"cancelled", "failure"}, job.GetConclusion()) {
					untaken = append(untaken, reporters.UntakenJob{Name: job.GetName(), Labels: job.Labels, Waited: job.GetCompletedAt().Sub(job.GetCreatedAt().Time)})
				}
			}
			if response.NextPage <= options.Page {
				return nil
			}
			options.Page = response.NextPage
		}
	})
	return untaken, err
}
