package gitlab_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"

	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/gitlab"
	"github.com/ascend-opdev/opdev/result"
)

// publish comments on merge request 7, and sets a status.
func publish(ctx context.Context, apiURL, token string, res *result.Result) error {
	client, err := gitlab.New(apiURL, "acme/ops", token)
	if err != nil {
		return err
	}
	var body strings.Builder
	if err := reporters.Markdown(&body, res, reporters.MarkdownOptions{Limit: gitlab.CommentLimit}); err != nil {
		return err
	}
	if _, err := client.Comment(ctx, 7, reporters.Comment{Body: body.String()}); err != nil {
		return err
	}
	const pipeline = 31
	return client.SetStatus(ctx, res.Head, pipeline, "opdev/npu", res, "")
}

func Example() {
	forge := &fakeforge.Forge{} // stands in for the server
	server := httptest.NewServer(forge)
	defer server.Close()

	for _, verdict := range []result.Verdict{result.VerdictFail, result.VerdictPass} {
		res := &result.Result{Verdict: verdict, Device: result.NPU, Head: "abc123"}
		res.Operators = []result.Operator{{Name: "gelu", Build: result.Stage{Status: result.Pass}}}
		if err := publish(context.Background(), server.URL+fakeforge.GitLabRoot, fakeforge.Token, res); err != nil {
			fmt.Println(err)
		}
	}
	fmt.Println(len(forge.Comments), "comment;", forge.Statuses[1].Description)
	// Output: 1 comment; opdev passed on NPU
}
