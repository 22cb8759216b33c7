package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

func TestRequestsAgreeWithGitHubsOpenAPIDescription(t *testing.T) {
	spec, err := openapi3.NewLoader().LoadFromFile(testrig.NodeModule(t, "@octokit/openapi/generated/api.github.com.json"))
	if err != nil {
		t.Fatal(err)
	}
	bad := httptest.NewRequest(http.MethodPost, fakeforge.GitHubRoot+"/repos/a/b/statuses/c", strings.NewReader(`{"state": "failed"}`))
	bad.Header.Set("Content-Type", "application/json")
	if _, err := validate(spec, bad); err == nil {
		t.Fatal("the description accepts a state that GitHub does not have")
	}

	seen := map[string]bool{}
	forge := &fakeforge.Forge{Head: "abc", Intercept: func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		operation, err := validate(spec, r)
		if err != nil {
			t.Errorf("%s %s: %v", r.Method, r.URL, err)
		}
		seen[operation] = true
		serve(w, r)
	}}
	c, ctx := client(t, forge), t.Context()
	_, created := c.Comment(ctx, fakeforge.Request, reporters.Comment{Body: "first"})
	forge.Add(fakeforge.Self, forge.Comments[0].Body)
	_, edited := c.Comment(ctx, fakeforge.Request, reporters.Comment{Body: "second"})
	_, labelled := c.Labels(ctx, fakeforge.Request)
	_, found := c.FindPull(ctx, "fork/ops", "fix", "abc")
	_, listed := c.RunBefore(ctx, 2, "fix", "abc")
	_, jobs := c.UntakenJobs(ctx, 2)
	err = errors.Join(created, edited, labelled, found, listed, jobs)
	for _, verdict := range []result.Verdict{result.VerdictPass, result.VerdictFail, result.VerdictError} {
		err = errors.Join(err, c.SetStatus(ctx, "abc", "opdev/npu", &result.Result{Verdict: verdict}, "https://github.test/run"))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, operation := range []string{
		"issues/list-comments", "issues/create-comment", "issues/update-comment", "issues/delete-comment",
		"users/get-authenticated", "pulls/get", "pulls/list", "repos/create-commit-status", "actions/list-workflow-runs-for-repo",
		"actions/list-jobs-for-workflow-run",
	} {
		if !seen[operation] {
			t.Errorf("%s was never requested", operation)
		}
	}
}

// validate checks a request against the description, and returns the ID of its operation.
func validate(spec *openapi3.T, r *http.Request) (string, error) {
	segments := strings.Split(strings.TrimPrefix(r.URL.Path, fakeforge.GitHubRoot), "/")
	// Paths with the fewest variables come first.
	for _, template := range spec.Paths.InMatchingOrder() {
		params, ok := match(strings.Split(template, "/"), segments)
		item := spec.Paths.Value(template)
		operation := item.GetOperation(r.Method)
		if !ok || operation == nil {
			continue
		}
		for name := range r.URL.Query() {
			if operation.Parameters.GetByInAndName("query", name) == nil {
				return "", fmt.Errorf("%s has no parameter %s", operation.OperationID, name)
			}
		}
		return operation.OperationID, openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
			Request: r, PathParams: params, Options: &openapi3filter.Options{SkipSettingDefaults: true},
			Route: &routers.Route{Spec: spec, Path: template, PathItem: item, Method: r.Method, Operation: operation},
		})
	}
	return "", errors.New("no such operation")
}

func match(template, segments []string) (map[string]string, bool) {
	if len(template) != len(segments) {
		return nil, false
	}
	params := map[string]string{}
	for i, part := range template {
		if strings.HasPrefix(part, "{") {
			params[strings.Trim(part, "{}")] = segments[i]
		} else if part != segments[i] {
			return nil, false
		}
	}
	return params, true
}
