package git

import (
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

var diffFlags = []string{"--raw", "-z", "--no-abbrev", "--find-renames", "-l0", "--no-relative", "--no-color", "--ignore-submodules=dirty"}

// edit is one record of a raw diff. The side on which the path does not exist has absentMode.
type edit struct{ before, after entry }

func (r *Repo) edits(command string, args ...string) ([]edit, error) {
	out, err := r.run(slices.Concat([]string{command}, diffFlags, args, []string{"--"})...)
	var edits []edit
	for fields := slices.Collect(records(out)); len(fields) > 1; {
		about := strings.Fields(fields[0][1:]) // :mode mode id id status
		paths := 1
		if about[4][0] == 'R' {
			paths = 2
		}
		edits = append(edits, edit{entry{fields[1], about[0], about[2]}, entry{fields[paths], about[1], about[3]}})
		fields = fields[1+paths:]
	}
	return edits, err
}

// undo returns the snapshot before the edits, which spares listing a second tree.
func undo(after snapshot, edits []edit) snapshot {
	var restored snapshot
	changed := map[string]bool{}
	for _, e := range edits {
		changed[e.after.path] = true
		if e.before.mode != absentMode {
			restored = append(restored, e.before)
		}
	}
	slices.SortFunc(restored, byPath)
	before := make(snapshot, 0, len(after)+len(restored))
	for _, e := range after {
		for len(restored) > 0 && restored[0].path <= e.path {
			before = append(before, restored[0])
			restored = restored[1:]
		}
		if !changed[e.path] {
			before = append(before, e)
		}
	}
	return append(before, restored...)
}

func (r *Repo) delta(before, after snapshot, head *view.Tree, edits []edit) view.Delta {
	delta := view.Delta{Base: r.tree(before), Head: head, Renames: map[string]string{}}
	for _, e := range edits {
		delta.Paths = append(delta.Paths, e.before.path, e.after.path)
		if e.before.path != e.after.path {
			delta.Renames[e.after.path] = e.before.path
		}
		if e.before.mode == submoduleMode || e.after.mode == submoduleMode {
			delta.Submodules = append(delta.Submodules, e.after.path)
		}
	}
	slices.Sort(delta.Paths)
	edited := delta.Paths
	// A link reads differently when its target has changed.
	for _, e := range after {
		if e.mode != symlinkMode {
			continue
		}
		for _, side := range []snapshot{before, after} {
			if target, err := r.follow(side, e.path); err == nil && slices.Contains(edited, target.path) {
				delta.Paths = append(delta.Paths, e.path)
			}
		}
	}
	delta.Paths = xslices.SortedSet(delta.Paths)
	return delta
}

// Staged returns how the index differs from HEAD and, in a merge, from each other parent.
func (r *Repo) Staged() ([]view.Delta, error) {
	parents := [][]string{nil} // without a commit, git diff takes HEAD, or nothing before the first commit
	for _, commit := range r.Merging() {
		parents = append(parents, []string{commit})
	}
	var index snapshot
	edits := make([][]edit, len(parents))
	var group errgroup.Group
	group.Go(r.blobs.start)
	group.Go(func() (err error) { index, err = r.index(); return err })
	for i, parent := range parents {
		group.Go(func() (err error) {
			edits[i], err = r.edits("diff", append([]string{"--cached", "--ita-visible-in-index"}, parent...)...)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	head := r.tree(index)
	deltas := make([]view.Delta, len(parents))
	for i := range parents {
		deltas[i] = r.delta(undo(index, edits[i]), index, head, edits[i])
	}
	return deltas, nil
}

// Between returns how a commit differs from each base. With no base, all its files are new.
func (r *Repo) Between(bases []string, commit string) ([]view.Delta, error) {
	after, err := r.commit(commit)
	if err != nil {
		return nil, err
	}
	head := r.tree(after)
	if len(bases) == 0 {
		return []view.Delta{view.Added(head)}, nil
	}
	var deltas []view.Delta
	for _, base := range bases {
		edits, err := r.edits("diff-tree", "-r", base, commit)
		if err != nil {
			return nil, err
		}
		deltas = append(deltas, r.delta(undo(after, edits), after, head, edits))
	}
	return deltas, nil
}
