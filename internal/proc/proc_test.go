package proc

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestChildrenGetNoSecret(t *testing.T) {
	var out strings.Builder
	err := Run(t.Context(), Command{Args: []string{"env"}, Limit: time.Minute, Stdout: &out, Env: []string{
		"PATH=/usr/bin:/bin", "GITHUB_TOKEN=a", "CI_JOB_TOKEN=a", "CI_REPOSITORY_URL=a", "ACTIONS_RUNTIME_TOKEN=a", "openai_api_key=a",
		"INPUT_GITHUB-TOKEN=a", "GITHUB_ENV=a", "GIT_INDEX_FILE=a", "TOKENIZERS_PARALLELISM=false", "ASCEND_HOME_PATH=/cann",
	}})
	want := []string{"PATH=/usr/bin:/bin", "TOKENIZERS_PARALLELISM=false", "ASCEND_HOME_PATH=/cann"}
	if diff := cmp.Diff(want, strings.Fields(out.String())); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestTheWholeGroupDies(t *testing.T) {
	for script, want := range map[string]error{"sleep 600 & sleep 600": ErrTimeout, "sleep 600 &": nil} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		limit := map[error]time.Duration{ErrTimeout: 200 * time.Millisecond, nil: time.Minute}[want]
		err = Run(t.Context(), Command{Args: []string{"sh", "-c", script}, Env: os.Environ(), Limit: limit, ExtraFiles: []*os.File{writer}})
		writer.Close()
		// The pipe ends only when no process holds it.
		_ = reader.SetReadDeadline(time.Now().Add(time.Minute))
		if _, readErr := reader.Read(make([]byte, 1)); !errors.Is(err, want) || errors.Is(readErr, os.ErrDeadlineExceeded) {
			t.Errorf("%s: ended with %v, and its pipe with %v", script, err, readErr)
		}
	}
}
