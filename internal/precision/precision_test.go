package precision

import (
	"testing"

	"github.com/ascend-opdev/opdev/result"
)

func TestCorrectOperatorPasses(t *testing.T) {
	job := library{}.job(t)
	job.AllowFew, job.Host = false, nil
	got := run(t, job)
	want(t, got, result.Pass)
	wantCounts(t, got, 30, 30)
	if text := said(got.Stage); text != "" {
		t.Errorf("a plain pass says %q", text)
	}
}
