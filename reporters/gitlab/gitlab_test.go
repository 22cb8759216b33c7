package gitlab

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
	c, err := newClient(forge, "https://gitlab.test"+fakeforge.GitLabRoot, "group/sub/ops", fakeforge.Token)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

var connect fakeforge.Connect = func(t *testing.T, forge *fakeforge.Forge) fakeforge.Post { return client(t, forge).Comment }

func TestComment(t *testing.T) { fakeforge.TestComment(t, connect) }

func TestRateLimit(t *testing.T) {
	connect.Try(t, "waits for the reset", func(t fakeforge.Trial) {
		reset := fmt.Sprint(time.Now().Add(20 * time.Second).Unix())
		t.Fail(http.MethodPost, 1, func(w http.ResponseWriter) {
			fakeforge.Refuse(w, http.StatusTooManyRequests, "Retry later", "RateLimit-Reset", reset)
		})
		if took := t.Want("late", 1, "late"); took != 21*time.Second {
			t.Errorf("waited %s", took)
		}
	})
}

func TestStatus(t *testing.T) {
	connect.Try(t, "joins its pipeline, after a conflict", func(t fakeforge.Trial) {
		t.Fail(http.MethodPost, 1, func(w http.ResponseWriter) { fakeforge.Refuse(w, http.StatusConflict, "Another update is in progress") })
		if err := client(t.T, t.Forge).SetStatus(t.Context(), "abc", 31, "opdev/npu", &result.Result{Verdict: result.VerdictError, Device: strings.Repeat("npu+", 50), Language: "zh"}, ""); err != nil {
			t.Fatal(err)
		}
		got := t.Statuses[0]
		if got.State != "failed" || got.Pipeline != 31 || got.Ref != "" || got.Context != "opdev/npu" || utf8.RuneCountInString(got.Description) != 255 {
			t.Errorf("got %+v", got)
		}
	})
	connect.Try(t, "is green for a pass", func(t fakeforge.Trial) {
		err := client(t.T, t.Forge).SetStatus(t.Context(), "abc", 31, "opdev/npu", &result.Result{Verdict: result.VerdictPass}, "")
		if err != nil || t.Statuses[0].State != "success" {
			t.Errorf("got %+v, %v", t.Statuses, err)
		}
	})
	connect.Try(t, "is refused without a pipeline", func(t fakeforge.Trial) {
		if err := client(t.T, t.Forge).SetStatus(t.Context(), "abc", 0, "opdev/npu", &result.Result{Verdict: result.VerdictPass}, ""); err == nil || len(t.Log) > 0 {
			t.Errorf("requests %q: %v", t.Log, err)
		}
	})
}
