package testrig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// GitEnv makes git ignore the machine's configuration and its clock. A run's seed comes from a commit's hash,
// so a test then gets the same inputs each time.
var GitEnv = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
	"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z",
}

// Repo is a real git repository in a temporary folder.
type Repo struct {
	t   testing.TB
	Dir string
}

// NewRepo makes an empty repository on the branch main.
func NewRepo(t testing.TB) *Repo {
	t.Helper()
	r := &Repo{t: t, Dir: TempDir(t)}
	r.Git("init", "-q", "-b", "main")
	return r
}

// CloneRepo returns a clone that borrows another's objects, and leaves that as it is.
func CloneRepo(t testing.TB, source string) *Repo {
	t.Helper()
	r := &Repo{t: t, Dir: t.TempDir()}
	r.Git("clone", "-q", "--shared", source, ".")
	return r
}

// Git runs git and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := git(r.Dir, args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

func git(dir string, args ...string) ([]byte, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), GitEnv...)
	return cmd.CombinedOutput()
}

// Write writes one file into the work tree.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	path := filepath.Join(r.Dir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.must(os.WriteFile(path, []byte(content), 0o644))
}

// Unpack writes the files of a txtar archive into the work tree.
func (r *Repo) Unpack(archive string) {
	r.t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		r.Write(file.Name, string(file.Data))
	}
}

// CopyExamples puts the example library's vector operators at the top of the work tree.
func (r *Repo) CopyExamples() {
	r.t.Helper()
	r.must(copyExamples(r.Dir))
}

// CopyOpDefExample puts the example's kernel root of OpDef operators at the top of the work tree.
func (r *Repo) CopyOpDefExample() {
	r.t.Helper()
	r.must(os.CopyFS(r.Dir, os.DirFS(Source("examples", opDefRoot))))
}

// opDefRoot is a library of its own among the examples.
const opDefRoot = "opdef_ops"

// CopyCubeExample is CopyExamples with the operator for the Cube unit, which most tests have no need to compile.
func (r *Repo) CopyCubeExample() {
	r.t.Helper()
	r.must(copyKernelRoot(r.Dir))
}

func copyKernelRoot(dir string) error {
	return errors.Join(os.CopyFS(dir, os.DirFS(Source("examples"))), os.RemoveAll(filepath.Join(dir, opDefRoot)))
}

func copyExamples(dir string) error {
	errs := []error{copyKernelRoot(dir), os.RemoveAll(filepath.Join(dir, "csrc/ops/matmul")), os.Remove(filepath.Join(dir, "tests/test_matmul.py"))}
	for _, name := range []string{"CMakeLists.txt", "ops.h", "register.cpp"} {
		name = filepath.Join(dir, "csrc", name)
		text, err := os.ReadFile(name)
		errs = append(errs, err, os.WriteFile(name, regexp.MustCompile(`.*matmul.*\n+`).ReplaceAll(text, nil), 0o600))
	}
	return errors.Join(errs...)
}

// Read returns a file of the work tree.
func (r *Repo) Read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join(r.Dir, name))
	r.must(err)
	return string(data)
}

// Replace edits a file of the work tree, which must hold the old text.
func (r *Repo) Replace(name, old, replacement string) {
	r.t.Helper()
	text := r.Read(name)
	if !strings.Contains(text, old) {
		r.t.Fatalf("%s does not hold %q", name, old)
	}
	r.Write(name, strings.ReplaceAll(text, old, replacement))
}

// Remove deletes a file from the work tree.
func (r *Repo) Remove(name string) {
	r.t.Helper()
	r.must(os.Remove(filepath.Join(r.Dir, name)))
}

// Commit commits the whole work tree without hooks, and returns the commit.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--no-verify", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

func (r *Repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
