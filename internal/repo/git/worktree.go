package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// WorkTree returns the files on disk that git tracks or would track, and the ignored ones that keep accepts.
// What a sparse checkout leaves out comes from the index.
func (r *Repo) WorkTree(keep func(ignored string) bool) (*view.Tree, error) {
	tracked, err := r.run("ls-files", "-z", "-t", "--stage")
	if err != nil {
		return nil, err
	}
	others, err := r.run("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	ignored := ""
	if keep != nil {
		if ignored, err = r.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"); err != nil {
			return nil, err
		}
	}

	var paths []string
	sparse := map[string]string{}
	for record := range records(tracked) { // tag mode id stage TAB path
		about, name, _ := strings.Cut(record, "\t")
		if info, err := os.Lstat(filepath.Join(r.Dir, name)); err == nil && !info.IsDir() {
			paths = append(paths, name)
		} else if fields := strings.Fields(about); fields[0] == "S" && fields[1] != submoduleMode {
			paths = append(paths, name)
			sparse[name] = fields[2]
		}
	}
	for name := range records(others) {
		if !strings.HasSuffix(name, "/") { // a repository inside this one
			paths = append(paths, name)
		}
	}
	for name := range records(ignored) {
		if keep(name) {
			paths = append(paths, name)
		}
	}
	disk := os.DirFS(r.Dir)
	return view.New(paths, func(name string) ([]byte, error) {
		if id, ok := sparse[name]; ok {
			return r.blobs.read(id)
		}
		return view.ReadBounded(disk, name)
	}), nil
}

// Uncommitted returns how the work tree differs from a commit. With none, all its files are new.
func (r *Repo) Uncommitted(base string) (view.Delta, error) {
	head, err := r.WorkTree(nil)
	if err != nil {
		return view.Delta{}, err
	}
	if base == "" {
		return view.Added(head), nil
	}
	before, err := r.commit(base)
	if err != nil {
		return view.Delta{}, err
	}
	edits, err := r.edits("diff-index", base)
	if err != nil {
		return view.Delta{}, err
	}
	if edits, err = r.byContents(before, edits); err != nil {
		return view.Delta{}, err
	}
	for _, name := range head.Paths() {
		if _, known := before.find(name); !known {
			edits = append(edits, edit{entry{path: name, mode: absentMode}, entry{path: name}})
		}
	}
	return r.delta(before, before, head, edits), nil
}

// byContents corrects git's list of the work tree's edits. Without refreshing the index, which would be a write,
// git lists files whose times alone have changed. It leaves out those that it was told not to look at.
func (r *Repo) byContents(before snapshot, edits []edit) ([]edit, error) {
	unwatched, _, err := r.unwatched()
	if err != nil {
		return nil, err
	}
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
	return sure, nil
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
