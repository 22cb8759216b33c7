// Package git makes views of a repository with the git program. It starts a fixed number of processes
// for a view, and changes neither the work tree nor the index.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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
var ErrNotRepository = errors.New("not inside a git repository")

// ErrUnknownRevision is the error for a name that is no commit here.
var ErrUnknownRevision = errors.New("is not a commit in this repository")

// Open finds the repository that holds dir. The environment is git's, so that a hook sees the index being committed.
func Open(dir string, env []string) (*Repo, error) {
	r := &Repo{Dir: dir, env: append(slices.Clone(env), "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")}
	out, err := r.run("rev-parse", "--show-toplevel", "--absolute-git-dir")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			return nil, fmt.Errorf("%s is %w", dir, ErrNotRepository)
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
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("git %s: %w: %s", cmd.Args[1], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

// ask runs a command whose exit code 1 means that there is no answer.
func (r *Repo) ask(args ...string) (string, error) {
	out, err := r.run(args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// Resolve returns the commit that a revision names.
func (r *Repo) Resolve(rev string) (string, error) {
	commit, err := r.ask("rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err == nil && commit == "" {
		err = fmt.Errorf("%q %w", rev, ErrUnknownRevision)
	}
	return commit, err
}

// Head returns the current commit, or "" before the first.
func (r *Repo) Head() (string, error) {
	return r.ask("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
}

// MergeBase returns the newest commit that both have, or "" if the history at hand holds none.
func (r *Repo) MergeBase(a, b string) (string, error) { return r.ask("merge-base", a, b) }

// Parents returns the parents of HEAD, even where a shallow clone lacks them.
func (r *Repo) Parents() ([]string, error) {
	out, err := r.run("cat-file", "commit", "HEAD")
	header, _, _ := strings.Cut(out, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, err
}

// Merging returns the commits that are being merged into HEAD.
func (r *Repo) Merging() []string {
	if heads, err := os.ReadFile(filepath.Join(r.gitDir, "MERGE_HEAD")); err == nil {
		return strings.Fields(string(heads))
	}
	// git runs pre-merge-commit before it writes MERGE_HEAD, and names the heads in variables.
	var heads []string
	for _, entry := range r.env {
		if rest, ok := strings.CutPrefix(entry, "GITHEAD_"); ok {
			commit, _, _ := strings.Cut(rest, "=")
			heads = append(heads, commit)
		}
	}
	return heads
}

// Published returns the commits nearest to tip that a remote is known to have: those of the remote-tracking
// branches, and the known one if it exists here. It returns tip itself if nothing is new, and none if all is.
func (r *Repo) Published(tip, known string) ([]string, error) {
	args := []string{"rev-list", "--ignore-missing", "--boundary", tip, "--not", "--remotes"}
	if known != "" {
		args = append(args, "--end-of-options", known)
	}
	out, err := r.run(append(args, "--")...)
	if err != nil || out == "" {
		return []string{tip}, err
	}
	var boundary []string
	for _, line := range strings.Fields(out) {
		if commit, ok := strings.CutPrefix(line, "-"); ok {
			boundary = append(boundary, commit)
		}
	}
	if len(boundary) < 2 {
		return boundary, nil
	}
	out, err = r.run(append([]string{"merge-base", "--independent"}, boundary...)...)
	return strings.Fields(out), err
}

// Hooks returns the folder in which git looks for hooks, and the scope of the core.hooksPath that says so, if any.
func (r *Repo) Hooks() (dir, scope string, err error) {
	setting, err := r.ask("config", "--show-scope", "--get", "core.hooksPath")
	if err != nil {
		return "", "", err
	}
	scope, _, _ = strings.Cut(setting, "\t")
	dir, err = r.ask("rev-parse", "--git-path", "hooks")
	if dir = filepath.FromSlash(dir); !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Dir, dir)
	}
	return dir, scope, err
}

// RemoteURL returns the address of origin, or "".
func (r *Repo) RemoteURL() (string, error) { return r.ask("config", "--get", "remote.origin.url") }
