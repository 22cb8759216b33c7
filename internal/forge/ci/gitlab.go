package ci

import (
	"cmp"
	"slices"
	"strings"
)

func detectGitLab(getenv func(string) string) (*Job, error) {
	if getenv("GITLAB_CI") != "true" {
		return nil, nil
	}
	// In the child pipeline that `plan` writes, the parent's values are the ones that count.
	pipeline := cmp.Or(getenv("OPDEV_PIPELINE_ID"), getenv("CI_PIPELINE_ID"))
	source := cmp.Or(getenv("OPDEV_PIPELINE_SOURCE"), getenv("CI_PIPELINE_SOURCE"))
	job := &Job{
		CI: GitLabCI, Forge: GitLab, TokenVariable: "GITLAB_TOKEN",
		Head:      getenv("CI_COMMIT_SHA"),
		Source:    cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), getenv("CI_COMMIT_SHA")),
		APIURL:    getenv("CI_API_V4_URL"),
		Project:   cmp.Or(getenv("CI_MERGE_REQUEST_PROJECT_ID"), getenv("CI_PROJECT_ID")),
		Request:   int(number(getenv("CI_MERGE_REQUEST_IID"))),
		Run:       number(pipeline),
		Attempt:   number(getenv("CI_JOB_ID")),
		Workspace: getenv("CI_PROJECT_DIR"),
		URL:       cmp.Or(getenv("CI_JOB_URL"), getenv("CI_PIPELINE_URL")),
	}
	switch {
	case job.Request != 0, source == "merge_request_event":
		job.Proposed = true
		// Only merged-results and train pipelines have the target's commit. In them,
		// the diff base would bring in other people's changes.
		job.Base = cmp.Or(getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
		job.BaseBranch = getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
		job.Draft = getenv("CI_MERGE_REQUEST_DRAFT") == "true" || isDraftTitle(getenv("CI_MERGE_REQUEST_TITLE"))
		job.Labels = slices.Collect(strings.FieldsFuncSeq(getenv("CI_MERGE_REQUEST_LABELS"), func(r rune) bool { return r == ',' }))
	case source == "push" && getenv("CI_COMMIT_TAG") == "":
		before := cmp.Or(getenv("OPDEV_BEFORE_SHA"), getenv("CI_COMMIT_BEFORE_SHA"))
		job.pushed(getenv("CI_COMMIT_BRANCH"), getenv("CI_DEFAULT_BRANCH"), before)
	}
	return job, nil
}

// isDraftTitle serves the servers that are older than CI_MERGE_REQUEST_DRAFT.
func isDraftTitle(title string) bool {
	title = strings.ToLower(strings.TrimSpace(title))
	return slices.ContainsFunc([]string{"draft:", "[draft]", "(draft)"}, func(mark string) bool { return strings.HasPrefix(title, mark) })
}
