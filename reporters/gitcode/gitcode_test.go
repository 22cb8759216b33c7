package gitcode

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
)

// client speaks to the forge in memory; no request leaves the process.
func client(t *testing.T, forge *fakeforge.Forge, root string) *Client {
	t.Helper()
	c, err := newClient(forge, "https://forge.test"+root, fakeforge.Repository, fakeforge.Token)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func at(root string) fakeforge.Connect {
	return func(t *testing.T, forge *fakeforge.Forge) fakeforge.Post { return client(t, forge, root).Comment }
}

func TestCommentOnGitCode(t *testing.T) { fakeforge.TestComment(t, at(fakeforge.GitCodeRoot)) }

func TestCommentOnGitee(t *testing.T) { fakeforge.TestComment(t, at(fakeforge.GiteeRoot)) }

func TestOddities(t *testing.T) {
	connect := at(fakeforge.GitCodeRoot)
	connect.Try(t, "no line commands a bot", func(t fakeforge.Trial) {
		if _, err := t.Publish("/lgtm\n```\n  /approve\nCompilation terminated.\r/rebase\n\u3000retry\nstop\n```\nsee a/b", 1); err != nil {
			t.Fatal(err)
		}
		body := t.Comments[0].Body
		if found := regexp.MustCompile(`(?i)[\r\n][\s\x{3000}]*(/|compil|retry|stop)`).FindString(body); found != "" || !strings.HasSuffix(body, "see a/b") {
			t.Errorf("%q in %q", found, body)
		}
	})
	connect.Try(t, "a comment with a hash for its ID is edited", func(t fakeforge.Trial) {
		t.Add("someone", "chatter")
		t.Want("first", 1, "first")
		t.Want("second", 2, "second")
	})
	connect.Try(t, "a rate limit without a header waits a minute", func(t fakeforge.Trial) {
		t.Fail(http.MethodPost, 1, func(w http.ResponseWriter) { fakeforge.Refuse(w, http.StatusTooManyRequests, "") })
		if took := t.Want("late", 1, "late"); took != time.Minute {
			t.Errorf("waited %s", took)
		}
	})
	connect.Try(t, "the firewall rejects the content", func(t fakeforge.Trial) {
		t.Fail(http.MethodPost, 1, func(w http.ResponseWriter) { w.WriteHeader(http.StatusTeapot) })
		if _, err := t.Publish("unsafe", 1); !errors.Is(err, ErrRejected) {
			t.Error(err)
		}
	})
	connect.Try(t, "a lost marker is reported", func(t fakeforge.Trial) {
		t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if serve(w, r); r.Method == http.MethodPost {
				_, t.Comments[0].Body, _ = strings.Cut(t.Comments[0].Body, "\n")
			}
		}
		if _, err := t.Publish("first", 1); err == nil || !strings.Contains(err.Error(), "each run adds another") || len(t.Comments) != 1 {
			t.Error(err, t.Comments)
		}
	})
	connect.Try(t, "a token that may not ask who it is edits nobody's comment", func(t fakeforge.Trial) {
		t.Want("first", 1, "first")
		t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if strings.HasSuffix(r.URL.Path, "/user") {
				serve = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }
			}
			serve(w, r)
		}
		if _, err := t.Publish("second", 2); err == nil || len(t.Comments) != 2 {
			t.Error(err, t.Comments)
		}
	})
	connect.Try(t, "a server that ignores the page is not read for ever", func(t fakeforge.Trial) {
		for range 100 {
			t.Add("someone", "chatter")
		}
		t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			r.URL.RawQuery = "per_page=100"
			serve(w, r)
		}
		if _, err := t.Publish("never", 1); err == nil || len(t.Log) != mostPages {
			t.Error(err, len(t.Log))
		}
	})
}

func TestAPublicRequestIsReadWhereTheTokenIsRefused(t *testing.T) {
	forge := &fakeforge.Forge{Head: "abc", Labels: []string{" a"}, Intercept: func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if strings.Contains(r.URL.String(), fakeforge.Token) {
			t.Errorf("the token is in %s", r.URL)
		}
		if r.Header.Get("Authorization") != "" {
			serve = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }
		}
		serve(w, r)
	}}
	if pull, err := client(t, forge, fakeforge.GitCodeRoot).Pull(t.Context(), fakeforge.Request); err != nil || pull.Head != "abc" || len(pull.Labels) != 1 {
		t.Error(pull, err)
	}
}
