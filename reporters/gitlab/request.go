package gitlab

import (
	"context"

	"github.com/xanzy/go-gitlab" //nolint:staticcheck // the project's chosen client, though it has moved

	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/internal/forge"
)

// Request is a merge request as it is now.
type Request struct {
	// Head is its commit, Target the branch that it would be merged into, and Base a commit of that branch.
	Head, Target, Base string
	// Labels are their names.
	Labels []string
	// Draft marks one that is not ready for review.
	Draft bool
}

// Request returns a merge request, given by its number within the project.
func (c *Client) Request(ctx context.Context, number int) (request Request, err error) {
	err = forge.Retry(ctx, func(ctx context.Context) error {
		found, response, err := c.api.MergeRequests.GetMergeRequest(c.project, number, nil, gitlab.WithContext(ctx))
		if err == nil {
			request = Request{Head: found.SHA, Target: found.TargetBranch, Base: found.DiffRefs.StartSha, Labels: found.Labels, Draft: found.Draft}
		}
		return classify(response, err)
	})
	return request, err
}

// UntakenJobs returns the jobs of a pipeline that GitLab dropped, since no runner took them.
func (c *Client) UntakenJobs(ctx context.Context, pipeline int) (untaken []reporters.UntakenJob, err error) {
	options := &gitlab.ListJobsOptions{ListOptions: gitlab.ListOptions{Page: 1, PerPage: forge.PageSize}, Scope: &[]gitlab.BuildStateValue{gitlab.Failed}}
	err = forge.Retry(ctx, func(ctx context.Context) error {
		for {
			jobs, response, err := c.api.Jobs.ListPipelineJobs(c.project, pipeline, options, gitlab.WithContext(ctx))
			if err != nil {
				return classify(response, err)
			}
			for _, job := range jobs {
				if job != nil && job.StartedAt == nil && job.CreatedAt != nil && job.FinishedAt != nil {
					untaken = append(untaken, reporters.UntakenJob{Name: job.Name, Labels: job.TagList, Waited: job.FinishedAt.Sub(*job.CreatedAt)})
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
