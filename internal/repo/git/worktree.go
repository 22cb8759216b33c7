package git

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Scope narrows or widens what WorkTree looks at.
type Scope struct {
	// KeepsIgnored, if not nil, accepts the ignored files that count all the same.
	KeepsIgnored func(name string) bool
	// Spared, if not nil, picks folders that are taken to hold just their tracked files. Looking into folders is most of the work.
	Spared func(tracked *view.Tree) []string
}

// WorkTree returns the files on disk that git tracks or would track. What a sparse checkout leaves out comes from the index.
func (r *Repo) WorkTree(scope Scope) (*view.Tree, error) {
	index, err := r.tagged()
	if err != nil {
		return nil, err
	}
	var spared []string
	tracked := view.New(xslices.Map(index, func(e taggedEntry) string { return e.path }), nil)
	if scope.Spared != nil {
		spared = scope.Spared(tracked)
	}
	untracked, err := r.untracked(tracked, spared, scope.KeepsIgnored)
	trusted := xslices.Set(xslices.FlatMap(spared, tracked.Under))
	return r.workTree(index, untracked, func(name string) bool { return trusted[name] }), err
}

// taggedEntry is an entry of the index. Its tag is H or M, unless git has been told not to look at the file.
type taggedEntry struct {
	entry
	tag byte
}

func (e taggedEntry) isWatched() bool { return e.tag == 'H' || e.tag == 'M' }

// mayBeSparse reports whether it has skip-worktree, which a sparse checkout gives to what it leaves out.
func (e taggedEntry) mayBeSparse() bool { return e.tag == 'S' || e.tag == 's' }

func (r *Repo) tagged() ([]taggedEntry, error) {
	out, err := r.run("ls-files", "-z", "-v", "--stage")
	entries := make([]taggedEntry, 0, strings.Count(out, "\x00"))
	for record := range records(out) { // tag mode id stage TAB path
		about, name, _ := strings.Cut(record, "\t")
		entries = append(entries, taggedEntry{entry{name, about[2:8], about[9 : len(about)-2]}, about[0]})
	}
	return entries, err
}

// workTree looks on disk for each tracked file, unless it is sure to be there.
func (r *Repo) workTree(index []taggedEntry, untracked []string, isSure func(name string) bool) *view.Tree {
	const perTurn = 512
	present := slices.Concat(parallel.Map(slices.Collect(slices.Chunk(index, perTurn)), func(some []taggedEntry) []bool {
		return xslices.Map(some, func(e taggedEntry) bool {
			if e.isWatched() && e.mode != submoduleMode && isSure(e.path) {
				return true
			}
			info, err := os.Lstat(filepath.Join(r.Dir, e.path))
			return err == nil && !info.IsDir()
		})
	})...)
	paths, sparse := make([]string, 0, len(index)+len(untracked)), map[string]string{}
	for i, e := range index {
		if present[i] {
			paths = append(paths, e.path)
		} else if e.mayBeSparse() && e.mode != submoduleMode {
			paths, sparse[e.path] = append(paths, e.path), e.id
		}
	}
	disk := os.DirFS(r.Dir)
	return view.New(append(paths, untracked...), func(name string) ([]byte, error) {
		if id, ok := sparse[name]; ok {
			return r.blobs.read(id)
		}
		return view.ReadBounded(disk, name)
	})
}

// Uncommitted returns how the work tree differs from a commit. With none, all its files are new.
func (r *Repo) Uncommitted(base string) (view.Delta, error) {
	if base == "" {
		head, err := r.WorkTree(Scope{})
		if err != nil {
			return view.Delta{}, err
		}
		return view.Added(head), nil
	}
	var (
		index         []taggedEntry
		untracked     []string
		staged, edits []edit
		group         errgroup.Group
	)
	group.Go(func() (err error) { untracked, err = r.untracked(nil, nil, nil); return err })
	group.Go(func() (err error) { index, err = r.tagged(); return err })
	group.Go(func() (err error) {
		staged, err = r.edits("diff-index", "--cached", "--no-renames", "--ita-visible-in-index", base)
		return err
	})
	group.Go(func() (err error) { edits, err = r.edits("diff-index", base); return err })
	if err := group.Wait(); err != nil {
		return view.Delta{}, err
	}
	before := undo(xslices.Map(index, func(e taggedEntry) entry { return e.entry }), staged)
	listed := map[string]bool{}
	for _, e := range slices.Concat(staged, edits) {
		listed[e.before.path], listed[e.after.path] = true, true
	}
	// git has just looked at every file, and has listed those that are gone.
	head := r.workTree(index, untracked, func(name string) bool { return !listed[name] })
	edits = r.byContents(before, edits, index)
	for _, name := range slices.Concat(untracked, slices.Sorted(maps.Keys(listed))) {
		if _, known := before.find(name); !known && head.Has(name) {
			edits = append(edits, edit{entry{path: name, mode: absentMode}, entry{path: name}})
		}
	}
	return r.delta(before, before, head, edits), nil
}

// byContents corrects git's list of the work tree's edits. Without refreshing the index, which would be a write,
// git lists files whose times alone have changed. It leaves out those that it was told not to look at.
func (r *Repo) byContents(before snapshot, edits []edit, index []taggedEntry) []edit {
	unwatched, _ := r.unwatched(index)
	var sure []edit
	var doubtful []entry
	listed := map[string]bool{}
	for _, e := range edits {
		listed[e.before.path] = true
		if e.before.path != e.after.path || e.before.mode != e.after.mode || e.before.mode == submoduleMode || strings.Trim(e.after.id, "0") != "" {
			sure = append(sure, e)
		} else {
			doubtful = append(doubtful, e.before)
		}
	}
	for _, name := range unwatched {
		if e, known := before.find(name); known && !listed[name] && e.mode != submoduleMode {
			doubtful = append(doubtful, e)
		}
	}
	differing := r.differing(doubtful)
	for _, e := range doubtful {
		if _, differs := differing[e.path]; differs {
			sure = append(sure, edit{e, entry{path: e.path, mode: e.mode}})
		}
	}
	return sure
}

// Export writes a commit's files into an empty folder, through an index of its own.
func (r *Repo) Export(commit, dir string) error {
	for _, args := range [][]string{{"read-tree", "--no-sparse-checkout", commit}, {"checkout-index", "--all", "--prefix=" + dir + "/"}} {
		cmd := r.command(args...)
		cmd.Env = append(slices.Clone(cmd.Env), "GIT_INDEX_FILE="+dir+".index")
		if _, err := output(cmd); err != nil {
			return err
		}
	}
	return os.Remove(dir + ".index")
}
