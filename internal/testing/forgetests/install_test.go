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

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// release is v1 on a loopback server.
type release struct {
	url, checksum string
	// These are paths.
	program, archive, checksums string
}

// serveRelease serves a release whose opdev-action is a shell script.
func serveRelease(t *testing.T, script string) release {
	testrig.Tool(t, "curl")
	dir := t.TempDir()
	name := "opdev_v1_linux_" + runtime.GOARCH + ".tar.gz"
	r := release{program: filepath.Join(dir, "opdev-action"), archive: filepath.Join(dir, "v1", name), checksums: filepath.Join(dir, "v1", "checksums.txt")}
	must(t, os.Mkdir(filepath.Dir(r.archive), 0o755))
	must(t, os.WriteFile(r.program, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	must(t, exec.Command("tar", "-czf", r.archive, "-C", dir, "opdev-action").Run())
	r.checksum = fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(t, r.archive))))
	must(t, os.WriteFile(r.checksums, []byte(r.checksum+"  "+name+"\n"), 0o644))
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
		{[]string{"INPUT_COMMAND=doctor"}, false, "must be plan, build, run or report"},
	} {
		if ok, out := runAction(t, test.env...); ok != test.ok || !strings.Contains(out, test.want) {
			t.Errorf("%q: success %v, want %v and %q in %s", test.env, ok, test.ok, test.want, out)
		}
	}

	broken := t.TempDir()
	must(t, os.WriteFile(filepath.Join(broken, "sha256sum"), []byte("#!/bin/sh\nexit 127\n"), 0o755))
	if ok, out := runAction(t, append(download, "PATH="+broken+":/usr/bin:/bin")...); ok || !strings.Contains(out, "needs sha256sum") {
		t.Errorf("an archive that cannot be checked: %s", out)
	}

	must(t, os.WriteFile(r.archive, []byte("cut short"), 0o644))
	if ok, out := runAction(t, download...); ok || !strings.Contains(out, "not the expected one") {
		t.Errorf("a damaged archive: %s", out)
	}
}

func TestActionBuildsItsSource(t *testing.T) {
	t.Parallel()
	dir, env := t.TempDir(), append(os.Environ(), "PATH="+withoutOpdev(t, os.Getenv("PATH")))
	if ok, out := execute(t, dir, env, "sh", testrig.Source("scripts/install.sh"), "bin"); !ok {
		t.Fatal(out)
	}
	_, out := execute(t, dir, nil, filepath.Join(dir, "bin", "opdev-action"), "--version")
	_, version := execute(t, dir, nil, "sh", testrig.Source("scripts/version.sh"))
	wantIn(t, out, "opdev-action version "+version)
}

func TestTheVersionIsThatOfTheSource(t *testing.T) {
	t.Parallel()
	const script = "scripts/version.sh"
	source, library := testrig.NewRepo(t), testrig.NewRepo(t)
	wantVersion := func(dir, want string) {
		t.Helper()
		if _, got := execute(t, dir, nil, "sh", script); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	download := func() string {
		dir := t.TempDir()
		source.Git("archive", "--output", filepath.Join(dir, "source.tar"), "HEAD")
		must(t, exec.Command("tar", "-xf", filepath.Join(dir, "source.tar"), "-C", dir).Run())
		return dir
	}
	// A clone of opdev has the script as it is written; a download has it filled in.
	if !strings.Contains(readFile(t, testrig.Source(script)), "$Format") {
		t.Skip("this source is itself a download")
	}
	for _, name := range []string{script, ".gitattributes"} {
		source.Write(name, readFile(t, testrig.Source(name)))
	}
	commit := source.Commit("Add the script")
	wantVersion(download(), commit[:7])
	source.Git("tag", "v1.2.3")
	wantVersion(source.Dir, "v1.2.3\n")
	source.Write(".gitattributes", "")
	wantVersion(source.Dir, "v1.2.3-dirty\n")

	library.Write("vendor/opdev/"+script, source.Read(script))
	library.Commit("Copy opdev")
	wantVersion(filepath.Join(library.Dir, "vendor/opdev"), "devel\n")
}
