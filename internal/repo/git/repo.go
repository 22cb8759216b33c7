// Package git makes views of a repository with the git program. It starts a fixed number of processes
// for a view, and changes neither the work tree nor the index.
package git

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Repo is a repository with a work tree.
type Repo struct {
	// Dir is the top of the work tree.
	Dir    string
	gitDir string
	env    []string
	blobs  blobReader
}

// ErrNotRepository is the error for a folder that is in no work tree.
var ErrNotRepository = message.Errorf("not inside a git repository")

// Open finds the repository that holds dir. The environment is git's, so that a hook sees the index being committed.
func Open(dir string, env []string) (*Repo, error) {
	r := &Repo{Dir: dir, env: append(slices.Clone(env), "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")}
	out, err := r.run("rev-parse", "--show-toplevel", "--absolute-git-dir")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			return nil, message.Errorf("%s is %w", dir, ErrNotRepository)
		}
		if strings.Contains(err.Error(), "must be run in a work tree") {
			return nil, message.Errorf("%s is in no work tree; run this in a checkout", dir)
		}
		return nil, err
	}
	top, gitDir, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	r.Dir, r.gitDir = filepath.FromSlash(top), filepath.FromSlash(gitDir)
	r.blobs.repo = r
	return r, nil
}

// Close ends the process that serves file contents.
func (r *Repo) Close() { r.blobs.close() }

func (r *Repo) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.Dir, r.env
	return cmd
}

func (r *Repo) run(args ...string) (string, error) { return output(r.command(args...)) }

func output(cmd *exec.Cmd) (string, error) {
	var stdout listing
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", message.Errorf("git %s: %w: %s", cmd.Args[1], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

// listing is a command's output. A list of all files is megabytes long, and would be copied many times as it grew.
type listing struct{ strings.Builder }

func (l *listing) Write(data []byte) (int, error) {
	const long, room = 64 << 10, 8 << 20
	if l.Len() >= long && l.Cap() < room {
		l.Grow(room)
	}
	return l.Builder.Write(data)
}

// ask runs a command whose exit code 1 means that there is no answer.
func (r *Repo) ask(args ...string) (string, error) {
	out, err := r.run(args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSpace(out), err
}
