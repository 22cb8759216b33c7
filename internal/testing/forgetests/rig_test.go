package forgetests

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
)

type object = map[string]any

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%.6000s", want, text)
		}
	}
}

func wantSame(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s:\n%s", what, diff)
	}
}

func wantExit(t testing.TB, outcome testrig.Outcome, code int, wants ...string) {
	t.Helper()
	if outcome.Code != code {
		t.Fatalf("want exit %d, got %s", code, outcome)
	}
	wantIn(t, outcome.String(), wants...)
}

func readFile(t testing.TB, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	must(t, err)
	return string(data)
}

func writeJSON(t testing.TB, path string, document any) string {
	t.Helper()
	data, err := json.Marshal(document)
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o644))
	return path
}

// library is the example library with a base commit, on the branch of a change.
type library struct {
	*testrig.Repo
	t    *testing.T
	base string
}

func newLibrary(t *testing.T, policy string, files ...cifiles.File) *library {
	l := &library{Repo: testrig.NewRepo(t), t: t}
	l.CopyExamples()
	if policy != "" {
		l.Write(".opdev.yml", policy)
	}
	for _, file := range files {
		content, err := file.Render(cifiles.Options{})
		must(t, err)
		l.Write(file.Path, string(content))
	}
	l.base = l.Commit("Add the operators")
	l.Git("checkout", "-q", "-b", "fix")
	return l
}

func kernel(operator string) string {
	return "csrc/ops/" + operator + "/op_kernel/" + operator + ".cpp"
}

// touch commits a harmless edit to the kernels of operators.
func (l *library) touch(operators ...string) {
	for _, operator := range operators {
		l.Write(kernel(operator), l.Read(kernel(operator))+"// A remark.\n")
	}
	l.Commit("Explain the kernels")
}

const rightSum, wrongSum = "Adds(tmp, tmp, 1.0f", "Adds(tmp, tmp, 1.02f"

func (l *library) breakSwish() {
	l.Replace(kernel("swish"), rightSum, wrongSum)
	l.Commit("Tune swish")
}

func (l *library) head() string { return l.Git("rev-parse", "HEAD") }

// pullRequest returns the event of the change's pull request.
func (l *library) pullRequest(number int, more object) object {
	pull := object{"number": number, "base": object{"sha": l.base, "ref": "main"}, "head": object{"sha": l.head(), "ref": "fix"}}
	for key, value := range more {
		pull[key] = value
	}
	return object{"number": number, "pull_request": pull}
}

// onGitHub returns the variables of a job for an event.
func (l *library) onGitHub(apiURL, name string, event object, more ...string) []string {
	return append([]string{
		"GITHUB_ACTIONS=true", "GITHUB_API_URL=" + apiURL, "GITHUB_REPOSITORY=" + fakeforge.Repository, "GITHUB_TOKEN=" + fakeforge.Token,
		"GITHUB_SHA=" + l.head(), "GITHUB_RUN_ID=1", "GITHUB_EVENT_NAME=" + name,
		"GITHUB_EVENT_PATH=" + writeJSON(l.t, filepath.Join(l.t.TempDir(), "event.json"), event),
	}, more...)
}

var turns atomic.Int64

// handOver orders a test's use of the forge's fields with the server's. They take turns by way of a child process,
// which neither the memory model nor the race detector knows of.
func handOver() { turns.Add(1) }

// Run runs a program in the library, during which the forge is the server's.
func (l *library) Run(env []string, program string, args ...string) testrig.Outcome {
	handOver()
	defer handOver()
	return l.Repo.Run(env, program, args...)
}

// serve starts the stand-in forge on loopback.
func serve(t *testing.T) (*fakeforge.Forge, string) {
	forge := &fakeforge.Forge{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handOver()
		defer handOver()
		forge.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return forge, server.URL
}

// states lists the statuses that were set, as "name=state", and forgets them.
func states(forge *fakeforge.Forge) string {
	var all []string
	for _, status := range forge.Statuses {
		all = append(all, status.Context+"="+status.State)
	}
	forge.Statuses = nil
	return strings.Join(all, " ")
}

func onlyComment(t testing.TB, forge *fakeforge.Forge) string {
	t.Helper()
	if len(forge.Comments) != 1 {
		t.Fatalf("%d comments, want one", len(forge.Comments))
	}
	return forge.Comments[0].Body
}

const isolatedPrograms = "OPDEV_TEST_ISOLATED_PROGRAMS"

// isolate runs the calling test again in a network namespace that has only loopback, since act opens a socket
// to a public address at every start. Inside it returns the folder of opdev's programs; outside, "", and the test is over.
func isolate(t *testing.T) string {
	t.Helper()
	ip := testrig.Tool(t, "ip")
	programs := os.Getenv(isolatedPrograms)
	if programs != "" {
		interfaces, err := net.Interfaces()
		must(t, err)
		if slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagLoopback == 0 }) {
			t.Fatalf("this namespace has more than loopback: %v", interfaces)
		}
		must(t, exec.Command(ip, "link", "set", "lo", "up").Run())
		return programs
	}
	t.Parallel()
	cmd := testrig.WithoutNetwork(t, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), isolatedPrograms+"="+testrig.Programs(t))
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Logf("%s", out)
	return ""
}

// runnerEnv returns the environment of a runner that has a stand-in NPU, and the user's cache for the CPU device.
func runnerEnv(t *testing.T, npu *fakenpu.Runner, programs string) []string {
	cache, err := os.UserCacheDir()
	must(t, err)
	env := slices.Concat(npu.Env, testrig.GitEnv, []string{"XDG_CACHE_HOME=" + cache})
	for i, entry := range env {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			env[i] = "PATH=" + strings.TrimPrefix(programs+":"+withoutOpdev(t, path), ":")
		}
	}
	return env
}

// withoutOpdev returns a search path on which the user's own opdev-action is hidden, and nothing else.
func withoutOpdev(t *testing.T, path string) string {
	dirs := filepath.SplitList(path)
	for i, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, "opdev-action")); err != nil {
			continue
		}
		entries, err := os.ReadDir(dir)
		must(t, err)
		dirs[i] = t.TempDir()
		for _, entry := range entries {
			if entry.Name() != "opdev-action" {
				must(t, os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(dirs[i], entry.Name())))
			}
		}
	}
	return strings.Join(dirs, ":")
}

// execute runs a program, and returns whether it succeeded and what it printed.
func execute(t testing.TB, dir string, env []string, program string, args ...string) (bool, string) {
	handOver()
	defer handOver()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	return err == nil, string(out)
}
