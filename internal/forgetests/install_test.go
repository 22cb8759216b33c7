package forgetests

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testrig"
)

// release is v1 on a loopback server.
type release struct{ url, archive, checksum string }

// serveRelease serves a release whose opdev-action is a shell script.
func serveRelease(t *testing.T, script string) release {
	testrig.Tool(t, "curl")
	dir := t.TempDir()
	name := "opdev_v1_linux_" + runtime.GOARCH + ".tar.gz"
	r := release{archive: filepath.Join(dir, "v1", name)}
	must(t, os.Mkdir(filepath.Dir(r.archive), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "opdev-action"), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	must(t, exec.Command("tar", "-czf", r.archive, "-C", dir, "opdev-action").Run())
	r.checksum = fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(t, r.archive))))
	must(t, os.WriteFile(filepath.Join(dir, "v1", "checksums.txt"), []byte(r.checksum+"  "+name+"\n"), 0o644))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

// runAction runs the action's step with its default inputs but those given.
func runAction(t *testing.T, env ...string) (bool, string) {
	defaults := []string{
		"PATH=/usr/bin:/bin", "RUNNER_TEMP=" + t.TempDir(), "INPUT_COMMAND=run", "INPUT_DEVICE=npu", "INPUT_PUBLISH=true", "INPUT_ALLOW_UNSUPPORTED=false",
		"INPUT_COMMENT_ONLY=false", "INPUT_BASE=", "INPUT_OPERATORS=", "INPUT_SHARD=", "INPUT_PYTHON=", "INPUT_RESULTS=", "INPUT_OUT=out",
	}
	return execute(t, testrig.Source(), append(defaults, env...), "bash", testrig.Source("scripts/action.sh"))
}

func TestActionInstalls(t *testing.T) {
	r := serveRelease(t, `printf 'released'; printf ' [%s]' "$@"`)
	download := []string{"OPDEV_VERSION=v1", "OPDEV_RELEASE_URL=" + r.url + "/"}
	for _, test := range []struct {
		env  []string
		ok   bool
		want string
	}{
		{download, true, "released [run]"},
		{append(download, "OPDEV_SHA256=0000\r\n"+strings.ToUpper(r.checksum)), true, "released [run]"},
		{append(download, "OPDEV_SHA256="+strings.Repeat("0", 64)), false, "not the expected one"},
		{append(download, "OPDEV_VERSION=v2"), false, "cannot download"},
		{append(download, "INPUT_OPERATORS=a, $(b)\r\n*，d"), true, "[--op] [a] [--op] [$(b)] [--op] [*] [--op] [d]"},
		{append(download, "INPUT_COMMAND=report", "INPUT_RESULTS=one two\r\n\n--three"), true, "[--] [one two] [--three]"},
		{[]string{"OPDEV_BINARY=/bin/echo"}, true, "run --base"},
		{[]string{"OPDEV_BINARY=/no/such/opdev-action"}, false, "not a program on this runner"},
		{[]string{"INPUT_COMMAND=doctor"}, false, "must be plan, run or report"},
	} {
		if ok, out := runAction(t, test.env...); ok != test.ok || !strings.Contains(out, test.want) {
			t.Errorf("%q: success %v, want %v and %q in %s", test.env, ok, test.ok, test.want, out)
		}
	}

	must(t, os.WriteFile(r.archive, []byte("cut short"), 0o644))
	if ok, out := runAction(t, download...); ok || !strings.Contains(out, "not the expected one") {
		t.Errorf("a damaged archive: %s", out)
	}
}

func TestActionBuildsItsSource(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("opdev-action"); err == nil {
		t.Skip("opdev-action is on PATH, so the action would take that one")
	}
	dir := t.TempDir()
	if ok, out := execute(t, dir, nil, "sh", testrig.Source("scripts/install.sh"), "bin"); !ok {
		t.Fatal(out)
	}
	_, out := execute(t, dir, nil, filepath.Join(dir, "bin", "opdev-action"), "--version")
	wantIn(t, out, "opdev-action version")
}
