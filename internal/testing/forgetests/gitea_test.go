package forgetests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
)

// gitea is a real forge on loopback. Its API takes GitHub's requests for comments and statuses.
type gitea struct {
	t        *testing.T
	dir, url string
}

const giteaSettings = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

// nobody is the user that Gitea runs as under root, which it refuses.
const nobody = 65534

func startGitea(t *testing.T) *gitea {
	program := testrig.Tool(t, "gitea")
	// Another user cannot enter t.TempDir, nor perhaps the folder of the program.
	dir, err := os.MkdirTemp("", "gitea-")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	must(t, exec.Command("cp", program, dir).Run())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
	must(t, os.WriteFile(filepath.Join(dir, "app.ini"), fmt.Appendf(nil, giteaSettings, port), 0o644))
	if os.Geteuid() == 0 {
		must(t, os.Chown(dir, nobody, nobody))
		must(t, os.Chown(filepath.Join(dir, "app.ini"), nobody, nobody))
	}
	g := &gitea{t, dir, fmt.Sprintf("http://127.0.0.1:%d", port)}
	g.run("migrate")

	server := g.command("web")
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's end kills it
	g.await("start", func() bool {
		response, err := http.Get(g.url + "/api/v1/version")
		return err == nil && response.Body.Close() == nil
	})
	return g
}

func (g *gitea) await(what string, done func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			g.t.Fatal("Gitea did not ", what)
		}
	}
}

func (g *gitea) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(g.t.Context(), filepath.Join(g.dir, "gitea"), append([]string{"--work-path", g.dir, "--config", filepath.Join(g.dir, "app.ini")}, args...)...)
	cmd.Dir, cmd.Env = g.dir, []string{"HOME=" + g.dir, "PATH=/usr/local/bin:/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

func (g *gitea) run(args ...string) string {
	out, err := g.command(args...).CombinedOutput()
	if err != nil {
		g.t.Fatalf("gitea %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}

// addUser returns the new user's token.
func (g *gitea) addUser(name string) string {
	out := g.run("admin", "user", "create", "--username", name, "--email", name+"@example.com", "--random-password", "--must-change-password=false", "--access-token")
	_, rest, found := strings.Cut(out, "Access token was successfully created... ")
	if !found {
		g.t.Fatalf("no token in %s", out)
	}
	return strings.Fields(rest)[0]
}

// call makes a request of the API, and decodes the answer into reply.
func (g *gitea) call(token, method, path string, body, reply any) {
	g.t.Helper()
	data, err := json.Marshal(body)
	must(g.t, err)
	request, err := http.NewRequest(method, g.url+"/api/v1"+path, bytes.NewReader(data))
	must(g.t, err)
	request.Header = http.Header{"Authorization": {"token " + token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	must(g.t, err)
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		g.t.Fatalf("%s %s: %s %s %v", method, path, response.Status, data, err)
	}
	if reply != nil {
		must(g.t, json.Unmarshal(data, reply))
	}
}

type giteaComment struct {
	ID   int
	Body string
	User struct{ Login string }
}

func TestWrongKernelAndItsFixOnGitea(t *testing.T) {
	t.Parallel()
	testrig.Python(t)
	g, l := startGitea(t), newLibrary(t, "")
	author, bot := g.addUser("acme"), g.addUser("opdev")
	repo := "/repos/" + fakeforge.Repository
	g.call(author, "POST", "/user/repos", object{"name": "ops", "default_branch": "main"}, nil)
	g.call(author, "PUT", repo+"/collaborators/opdev", object{"permission": "write"}, nil)
	remote := strings.Replace(g.url, "://", "://acme:"+author+"@", 1) + "/" + fakeforge.Repository + ".git"
	l.breakSwish()
	l.Git("push", "-q", remote, "main", "fix")
	g.await("take in the push", func() bool {
		var branches []object
		g.call(author, "GET", repo+"/branches", nil, &branches)
		return len(branches) == 2
	})
	g.call(author, "POST", repo+"/pulls", object{"title": "Tune swish", "base": "main", "head": "fix"}, nil)

	// run is the CI job. It returns the bot's one comment and the head's status.
	run := func(id, wantCode int) (giteaComment, string) {
		t.Helper()
		env := l.onGitHub(g.url+"/api/v1", "pull_request", l.pullRequest(1, nil), "GITHUB_TOKEN="+bot, fmt.Sprint("GITHUB_RUN_ID=", id))
		outcome := l.Run(env, "opdev-action", "run", "--device", "cpu")
		wantExit(t, outcome, wantCode)
		if strings.Contains(outcome.String(), "could not publish") {
			t.Fatal(outcome.Stderr)
		}
		var all, own []giteaComment
		g.call(author, "GET", repo+"/issues/1/comments", nil, &all)
		for _, comment := range all {
			if comment.User.Login == "opdev" {
				own = append(own, comment)
			}
		}
		var combined struct {
			Statuses []struct{ Context, Status, Description string }
		}
		g.call(author, "GET", repo+"/commits/"+l.head()+"/status", nil, &combined)
		if len(own) != 1 {
			t.Fatalf("opdev has %d comments", len(own))
		}
		start, _, _ := strings.Cut(own[0].Body, "<details>")
		t.Logf("run %d: exit %d, statuses %v, comment %d:\n%s", id, outcome.Code, combined.Statuses, own[0].ID, start)
		return own[0], fmt.Sprint(combined.Statuses)
	}

	first, status := run(1, 1)
	wantIn(t, status, "opdev/cpu failure")
	wantIn(t, first.Body, "opdev failed on CPU", "`swish`: precision failed", "| ❌\u00a0fail | `", "MaxRelErr", "opdev-action run --op swish")
	takePicture(t, g)
	// The author quotes the whole report, marker and all, among other talk.
	for _, body := range []string{"Looking.", first.Body, "Found it."} {
		g.call(author, "POST", repo+"/issues/1/comments", object{"body": body}, nil)
	}

	l.Replace(kernel("swish"), wrongSum, rightSum)
	l.touch("swish")
	l.Git("push", "-q", remote, "fix")
	second, status := run(2, 0)
	wantIn(t, status, "opdev/cpu success")
	wantIn(t, second.Body, "opdev passed on CPU")
	if second.ID != first.ID || strings.Contains(second.Body, "❌") {
		t.Errorf("comment %d should be comment %d, with no failure left:\n%s", second.ID, first.ID, second.Body)
	}
}
