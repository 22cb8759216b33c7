package git

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t testing.TB, repo *testrig.Repo) *Repo {
	r, err := Open(repo.Dir, append(os.Environ(), testrig.GitEnv...))
	check(t, err)
	t.Cleanup(r.Close)
	return r
}

func everything(string) bool { return true }

func wantDifferences(t *testing.T, repo *testrig.Repo, want ...string) {
	t.Helper()
	head, before := repo.Git("rev-parse", "HEAD"), writeTimes(t, repo.Dir)
	got, err := opened(t, repo).Differences(head, everything)
	check(t, err)
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(got))); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(before, writeTimes(t, repo.Dir)); diff != "" {
		t.Errorf("it wrote to the repository:\n%s", diff)
	}
}

func writeTimes(t *testing.T, dir string) map[string]time.Time {
	times := map[string]time.Time{}
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			times[path] = info.ModTime()
		}
		return err
	}))
	return times
}

func TestHowAFileIsCheckedOutMakesNoDifference(t *testing.T) {
	const weights = "large\r\n\x00weights"
	for _, format := range []string{"sha1", "sha256"} {
		repo := testrig.NewRepo(t)
		check(t, os.RemoveAll(filepath.Join(repo.Dir, ".git")))
		repo.Git("init", "-q", "--object-format="+format)
		repo.Write(".gitattributes", "*.bin filter=lfs -text\n*.id ident\n")
		repo.Write("weights.bin", fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(weights)), len(weights)))
		for name, text := range map[string]string{"lf.h": "a\n", "crlf.h": "a\r\n", "run.sh": "a\n", "a.id": "$Id$\n", "sparse.h": "a\n"} {
			repo.Write(name, text)
		}
		check(t, os.Symlink("lf.h", filepath.Join(repo.Dir, "link")))
		repo.Commit("Add files")

		repo.Git("update-index", "--skip-worktree", "sparse.h")
		check(t, os.Remove(filepath.Join(repo.Dir, "sparse.h")))
		check(t, os.Remove(filepath.Join(repo.Dir, "link")))
		for name, text := range map[string]string{"lf.h": "a\r\n", "crlf.h": "a\r\n", "weights.bin": weights, "a.id": "$Id: 1 $\n", "link": "lf.h"} {
			repo.Write(name, text)
		}
		check(t, os.Chmod(filepath.Join(repo.Dir, "run.sh"), 0o755))
		repo.Git("config", "filter.lfs.clean", "touch .git/lfs; cat")
		wantDifferences(t, repo)

		repo.Write("weights.bin", weights+"more")
		repo.Write("new\n\"name", "a\n")
		check(t, os.Remove(filepath.Join(repo.Dir, "run.sh")))
		wantDifferences(t, repo, "new\n\"name", "run.sh", "weights.bin")
	}
}

func TestDifferencesInASubmodule(t *testing.T) {
	inner, repo := testrig.NewRepo(t), testrig.NewRepo(t)
	inner.Write("a.h", "first\n")
	first := inner.Commit("First")
	inner.Write("a.h", "second\n")
	inner.Commit("Second")
	repo.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.Dir, "inner")
	repo.Commit("Add it")

	repo.Write("inner/left-by-a-build.h", "a\n")
	wantDifferences(t, repo)
	repo.Git("-C", "inner", "checkout", "-q", first)
	repo.Write("inner/a.h", "edited\n")
	wantDifferences(t, repo, "inner", "inner/a.h")
	pointer := repo.Read("inner/.git")
	repo.Write("inner/.git", "gitdir: nowhere\n")
	wantDifferences(t, repo, "inner")
	repo.Write("inner/.git", pointer)
	repo.Git("submodule", "deinit", "-f", "inner")
	wantDifferences(t, repo)
}

func TestUncommittedSeesWhatGitWasToldToOverlook(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Write("edited.h", "a\n")
	repo.Write("same.h", "a\n")
	head := repo.Commit("Add files")
	repo.Git("update-index", "--assume-unchanged", "edited.h", "same.h")
	repo.Write("edited.h", "b\n")
	delta, err := opened(t, repo).Uncommitted(head)
	if err != nil || !slices.Equal(delta.Paths, []string{"edited.h"}) {
		t.Errorf("got %q, %v", delta.Paths, err)
	}
}

func BenchmarkDifferences(b *testing.B) {
	repo := testrig.NewRepo(b)
	write := func() {
		for i := range 22_000 {
			repo.Write(fmt.Sprintf("ops/%d/%d.cpp", i/20, i), fmt.Sprintf("%6000d\n", i))
		}
	}
	write()
	head, r := repo.Commit("Add files"), opened(b, repo)
	compare := func(b *testing.B) {
		for b.Loop() {
			_, err := r.Differences(head, everything)
			check(b, err)
		}
	}
	b.Run("as-checked-out", compare)
	write()
	b.Run("every-file-touched", compare)
}
