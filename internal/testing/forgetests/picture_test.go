package forgetests

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
)

var picture = flag.String("picture", "", "save a picture of the pull request on Gitea to this absolute path; docs/comment.png is cut from it")

func takePicture(t *testing.T, g *gitea) {
	if *picture == "" {
		return
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--hide-scrollbars", "--user-data-dir=" + t.TempDir(), "--window-size=1400,1700", "--screenshot=" + *picture,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if ok, out := execute(t, "", nil, testrig.Tool(t, "chromium"), append(args, fmt.Sprintf("%s/%s/pulls/1", g.url, fakeforge.Repository))...); !ok {
		t.Fatal(out)
	}
}
