package git

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Differences returns the paths whose contents on disk are not those of a commit, each with a digest of what is there,
// which is empty for a deleted file. Of the files that the commit lacks, it takes those that git does not ignore and takeNew accepts.
// File modes, line endings, what is staged, and whether submodules and Git LFS files are checked out make no difference.
func (r *Repo) Differences(commit string, takeNew func(name string) bool) (map[string]string, error) {
	stored, err := r.commit(commit)
	if err != nil {
		return nil, err
	}
	names, err := r.suspects(commit)
	if err != nil {
		return nil, err
	}
	var files []entry
	for _, name := range names {
		switch e, known := stored.find(name); {
		case known && e.mode != submoduleMode:
			files = append(files, e)
		case !known && takeNew(name):
			files = append(files, entry{path: name})
		}
	}
	digests := r.differing(files)
	for _, e := range r.checkedOutSubmodules(stored) {
		inner, err := r.submoduleDifferences(e)
		if err != nil {
			digests[e.path] = unreadable
		}
		maps.Copy(digests, inner)
	}
	return digests, nil
}

// suspects returns the paths that may differ from a commit, so that the others need not be read.
func (r *Repo) suspects(commit string) ([]string, error) {
	listings := [][]string{{"ls-files", "-z", "--others", "--exclude-standard"}, {"ls-files", "-z"}}
	if commit != "" {
		listings[1] = []string{"diff-index", "-z", "--name-only", "--no-renames", "--no-relative", "--ignore-submodules=all", commit, "--"}
	}
	tagged, err := r.tagged()
	if err != nil {
		return nil, err
	}
	names, sparse := r.unwatched(tagged)
	for _, args := range listings {
		out, err := r.run(args...)
		if err != nil {
			return nil, err
		}
		names = slices.AppendSeq(names, records(out))
	}
	slices.Sort(names)
	// A name with a slash at its end is a repository inside this one.
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return sparse[name] || strings.HasSuffix(name, "/") }), nil
}

func (r *Repo) checkedOutSubmodules(s snapshot) snapshot {
	return xslices.Filter(s, func(e entry) bool {
		return e.mode == submoduleMode && disk.Exists(filepath.Join(r.Dir, e.path, ".git"))
	})
}

// submoduleDifferences leaves out untracked files, since no CI job's checkout removes an earlier job's from a submodule.
func (r *Repo) submoduleDifferences(e entry) (map[string]string, error) {
	inner, err := Open(filepath.Join(r.Dir, e.path), environ.Without(r.env, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"))
	if err != nil {
		return nil, err
	}
	defer inner.Close()
	if inner.Dir == r.Dir { // its .git is no repository, so git went on to this one
		return nil, nil
	}
	head, err := inner.Head()
	if err != nil {
		return nil, err
	}
	edited, err := inner.Differences(head, func(string) bool { return false })
	digests := map[string]string{}
	if head != e.id {
		digests[e.path] = head
	}
	for name, digest := range edited {
		digests[path.Join(e.path, name)] = digest
	}
	return digests, err
}
