package fakeforge

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ascend-opdev/opdev/reporters"
)

// Post is a client's way to publish a comment.
type Post func(ctx context.Context, request int, comment reporters.Comment) (bool, error)

// Trial is one client before one forge, on a fake clock.
type Trial struct {
	*testing.T
	*Forge
	post Post
}

// Connect returns a client that speaks to the forge.
type Connect func(*testing.T, *Forge) Post

// Try runs a subtest with a new forge.
func (connect Connect) Try(t *testing.T, name string, test func(Trial)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			// go-github leaves the body of a refusal open, and so its timer running.
			defer time.Sleep(time.Hour)
			forge := &Forge{}
			test(Trial{t, forge, connect(t, forge)})
		})
	})
}

// Publish posts a comment as the given run, and returns how long that took.
func (t Trial) Publish(body string, run int64) (time.Duration, error) {
	start := time.Now()
	_, err := t.post(t.Context(), Request, reporters.Comment{Body: body, Order: []int64{run, 1}})
	return time.Since(start), err
}

// Want publishes a comment, and checks what the token's own comments then say.
func (t Trial) Want(body string, run int64, want ...string) time.Duration {
	t.Helper()
	took, err := t.Publish(body, run)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range t.Comments {
		if _, text, _ := strings.Cut(c.Body, "\n"); c.Author == Self {
			got = append(got, text)
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("the comments are %.200q, want %.200q", got, want)
	}
	return took
}

// Fail has the first n requests of a method answered by refuse.
func (t Trial) Fail(method string, n int, refuse func(http.ResponseWriter)) {
	t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if r.Method != method || n == 0 {
			serve(w, r)
			return
		}
		n--
		refuse(w)
	}
}

// TestComment checks what the comment does on every forge.
func TestComment(t *testing.T, connect Connect) {
	testPlacement(t, connect)
	testFaults(t, connect)
}

func testPlacement(t *testing.T, connect Connect) {
	connect.Try(t, "is found among hundreds and updated in place", func(t Trial) {
		for i := range 750 {
			if i == 430 {
				t.Want("first", 9, "first")
			}
			t.Add("someone", "chatter")
		}
		id := t.Comments[430].ID
		t.Want("second", 10, "second")
		if t.Comments[430].ID != id || len(t.Comments) != 751 {
			t.Error("the comment was replaced, not edited")
		}
	})
	connect.Try(t, "is left alone by an older run", func(t Trial) {
		t.Want("new", 100, "new")
		t.Want("old", 99, "new")
		if written, _ := t.post(t.Context(), Request, reporters.Comment{Body: "earlier attempt", Order: []int64{100, 0}}); written {
			t.Error("an earlier attempt was written")
		}
		t.Want("again", 100, "again")
	})
	connect.Try(t, "is not a copy by someone else, or a quotation", func(t Trial) {
		t.Want("future", 999, "future")
		body := t.Comments[0].Body
		t.Comments = nil
		t.Add("someone", body)
		t.Add("other[bot]", "> "+body)
		t.Want("ours", 1, "ours")
		if t.Comments[0].Body != body {
			t.Error("another user's comment was changed")
		}
	})
	connect.Try(t, "is one for each key", func(t Trial) {
		if _, err := t.post(t.Context(), Request, reporters.Comment{Body: "keyed", Key: "a --> b", Order: []int64{5}}); err != nil {
			t.Fatal(err)
		}
		t.Want("plain", 1, "keyed", "plain")
		if strings.Count(t.Comments[0].Body, "-->") != 1 {
			t.Errorf("the key closes the marker: %s", t.Comments[0].Body)
		}
	})
	connect.Try(t, "is one when a later run posts at the same moment", func(t Trial) {
		t.Want("later", 2, "later")
		rival := t.Comments[0].Body
		t.Comments = nil
		t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if serve(w, r); r.Method == http.MethodPost {
				t.Add(Self, rival)
			}
		}
		t.Want("earlier", 1, "later")
	})
	connect.Try(t, "is made again when it is deleted meanwhile", func(t Trial) {
		t.Want("first", 1, "first")
		t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if r.Method == http.MethodPatch || r.Method == http.MethodPut {
				t.Comments = nil
			}
			serve(w, r)
		}
		t.Want("second", 2, "second")
	})
}

func testFaults(t *testing.T, connect Connect) {
	connect.Try(t, "is not posted twice when the answer is lost", func(t Trial) {
		t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if r.Method != http.MethodPost {
				serve(w, r)
				return
			}
			serve(httptest.NewRecorder(), r)
			Refuse(w, http.StatusBadGateway, "Bad Gateway")
		}
		t.Want("once", 1, "once")
		if posts := strings.Count(strings.Join(t.Log, "\n"), "POST"); posts != 1 {
			t.Errorf("%d posts", posts)
		}
	})
	connect.Try(t, "backs off from server errors", func(t Trial) {
		t.Fail(http.MethodGet, 3, func(w http.ResponseWriter) { Refuse(w, http.StatusServiceUnavailable, "down") })
		if took := t.Want("late", 1, "late"); took != 7*time.Second {
			t.Errorf("waited %s, want 1+2+4 s", took)
		}
	})
	connect.Try(t, "waits as long as Retry-After says", func(t Trial) {
		t.Fail(http.MethodPost, 1, func(w http.ResponseWriter) { Refuse(w, http.StatusTooManyRequests, "slow down", "Retry-After", "42") })
		if took := t.Want("late", 1, "late"); took != 42*time.Second {
			t.Errorf("waited %s", took)
		}
	})
	connect.Try(t, "gives up at once on a wait past the time limit", func(t Trial) {
		t.Fail(http.MethodGet, 1, func(w http.ResponseWriter) { Refuse(w, http.StatusTooManyRequests, "slow down", "Retry-After", "3000") })
		if took, err := t.Publish("never", 1); err == nil || took != 0 {
			t.Errorf("after %s: %v", took, err)
		}
	})
	connect.Try(t, "gives up on a server that stays down", func(t Trial) {
		t.Fail(http.MethodGet, -1, func(w http.ResponseWriter) { Refuse(w, http.StatusInternalServerError, "down") })
		if _, err := t.Publish("never", 1); err == nil || len(t.Log) != 5 {
			t.Errorf("after %d requests: %v", len(t.Log), err)
		}
	})
	connect.Try(t, "gives up on a server that never answers", func(t Trial) {
		t.Intercept = func(_ http.ResponseWriter, r *http.Request, _ http.HandlerFunc) { <-r.Context().Done() }
		if took, err := t.Publish("never", 1); err == nil || took > 4*time.Minute {
			t.Errorf("after %s: %v", took, err)
		}
	})
	connect.Try(t, "does not retry a refusal, and says what the token needs", func(t Trial) {
		t.Fail(http.MethodPost, -1, func(w http.ResponseWriter) { Refuse(w, http.StatusForbidden, "Resource not accessible by integration") })
		if took, err := t.Publish("never", 1); err == nil || took != 0 || !strings.Contains(err.Error(), "the token") {
			t.Errorf("after %s: %v", took, err)
		}
	})
	connect.Try(t, "is not taken for posted when a redirect turns the request into a read", func(t Trial) {
		t.Want("first", 1, "first")
		t.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			switch {
			case r.Method != http.MethodGet:
				Refuse(w, http.StatusMovedPermanently, "", "Location", "/moved")
			case r.URL.Path == "/moved":
				answer(w, http.StatusOK, t.Comments[0].object())
			default:
				serve(w, r)
			}
		}
		if _, err := t.Publish("never", 2); err == nil || !strings.Contains(err.Error(), "redirect") {
			t.Errorf("requests %q: %v", t.Log, err)
		}
	})
	connect.Try(t, "takes the token to no other host", func(t Trial) {
		t.Fail(http.MethodGet, 1, func(w http.ResponseWriter) {
			Refuse(w, http.StatusTemporaryRedirect, "", "Location", "https://elsewhere.test/")
		})
		if _, err := t.Publish("never", 1); err == nil || len(t.Log) != 1 {
			t.Errorf("requests %q: %v", t.Log, err)
		}
	})
}
