package github

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/result"
)

// client speaks to the forge in memory; no request leaves the process.
func client(t *testing.T, forge *fakeforge.Forge) *Client {
	t.Helper()
	c, err := newClient(forge, "https://github.test"+fakeforge.GitHubRoot, fakeforge.Repository, fakeforge.Token)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

var connect fakeforge.Connect = func(t *testing.T, forge *fakeforge.Forge) fakeforge.Post { return client(t, forge).Comment }

func TestComment(t *testing.T) { fakeforge.TestComment(t, connect) }

func TestLongestCommentFits(t *testing.T) {
	connect.Try(t, "with its marker", func(t fakeforge.Trial) {
		body := strings.Repeat("x", CommentLimit)
		t.Want(body, 1<<62, body)
	})
}

func TestRateLimits(t *testing.T) {
	for _, code := range []int{http.StatusForbidden, http.StatusTooManyRequests} {
		connect.Try(t, fmt.Sprint(code, " waits for the reset"), func(t fakeforge.Trial) {
			reset := fmt.Sprint(time.Now().Add(100 * time.Second).Unix())
			t.Fail(http.MethodPost, 1, func(w http.ResponseWriter) {
				fakeforge.Refuse(w, code, "API rate limit exceeded", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset)
			})
			if took := t.Want("late", 1, "late"); took != 101*time.Second {
				t.Errorf("waited %s", took)
			}
		})
		connect.Try(t, fmt.Sprint(code, " without headers waits a minute, then two"), func(t fakeforge.Trial) {
			t.Fail(http.MethodPost, 2, func(w http.ResponseWriter) { fakeforge.Refuse(w, code, "You have exceeded a secondary rate limit.") })
			if took := t.Want("late", 1, "late"); took != 3*time.Minute {
				t.Errorf("waited %s", took)
			}
		})
	}
}

func TestPersonalTokenOwnsOnlyItsUsersComments(t *testing.T) {
	connect.Try(t, "not a bot's", func(t fakeforge.Trial) {
		t.Want("by the bot", 9, "by the bot")
		t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if strings.HasSuffix(r.URL.Path, "/user") {
				fmt.Fprint(w, `{"login": "maintainer"}`)
				return
			}
			serve(w, r)
		}
		t.Want("by the user", 10, "by the bot", "by the user")
	})
}

func TestStatus(t *testing.T) {
	forge := &fakeforge.Forge{}
	for i, want := range []struct {
		verdict result.Verdict
		state   string
	}{{result.VerdictPass, "success"}, {result.VerdictFail, "failure"}, {result.VerdictError, "error"}, {"", "error"}} {
		res := &result.Result{Verdict: want.verdict, Device: strings.Repeat("npu+", 50), Language: "zh"}
		res.Operators = []result.Operator{{Device: result.NPU, Build: result.Stage{Status: result.Fail}}}
		if err := client(t, forge).SetStatus(t.Context(), "abc", "opdev/npu", res, ""); err != nil {
			t.Fatal(err)
		}
		got := forge.Statuses[i]
		if got.State != want.state || got.Commit != "abc" || utf8.RuneCountInString(got.Description) != 140 || !strings.HasPrefix(got.Description, "opdev 在 NPU") {
			t.Errorf("%q gave %+v", want.verdict, got)
		}
	}
}

func TestFindPullWantsTheSameHead(t *testing.T) {
	c := client(t, &fakeforge.Forge{Head: "abc"})
	for head, want := range map[[3]string]int{
		{"fork/ops", "fix", "abc"}: fakeforge.Request, {"fork/ops", "fix", "old"}: 0, {"other/ops", "fix", "abc"}: 0, {"fork/ops", "main", "abc"}: 0,
	} {
		if got, err := c.FindPull(t.Context(), head[0], head[1], head[2]); got != want || err != nil {
			t.Errorf("%v: pull %d, %v; want %d", head, got, err, want)
		}
	}
}
