package testrig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Programs returns the folder that holds opdev-hook and opdev-action, built from this checkout.
func Programs(t testing.TB) string {
	t.Helper()
	dir, err := buildPrograms()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// All test packages share bin/, where go build leaves a program that is up to date alone.
var buildPrograms = sync.OnceValues(func() (string, error) {
	dir := Source("bin")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "./cmd/...")
	cmd.Dir = Source()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return dir, nil
})

// Outcome is how a program ended.
type Outcome struct {
	Code           int
	Stdout, Stderr string
}

func (o Outcome) String() string { return fmt.Sprintf("exit %d\n%s%s", o.Code, o.Stdout, o.Stderr) }

// Run runs one of opdev's programs in the repository. It sees env and the few variables that
// any user has, but none of the CI job that runs the tests.
func (r *Repo) Run(env []string, program string, args ...string) Outcome {
	r.t.Helper()
	return r.RunFile(env, filepath.Join(Programs(r.t), program), args...)
}

// RunFile is Run for any program.
func (r *Repo) RunFile(env []string, file string, args ...string) Outcome {
	r.t.Helper()
	cmd := exec.Command(file, args...)
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "OPDEV_PYTHON", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.Dir, append(append(cmd.Env, GitEnv...), env...), &stdout, &stderr
	if err, exit := cmd.Run(), new(*exec.ExitError); !errors.As(err, exit) {
		r.must(err)
	}
	return Outcome{Code: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}
