package git

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	absentMode    = "000000"
	symlinkMode   = "120000"
	submoduleMode = "160000"
	maxLinks      = 8
)

// entry is a path as git stores it.
type entry struct{ path, mode, id string }

// snapshot is the entries of the index or of a commit, ordered by path.
type snapshot []entry

func byPath(a, b entry) int { return strings.Compare(a.path, b.path) }

func (s snapshot) find(name string) (entry, bool) {
	i, ok := slices.BinarySearchFunc(s, entry{path: name}, byPath)
	if !ok {
		return entry{}, false
	}
	return s[i], true
}

func (r *Repo) index() (snapshot, error) {
	out, err := r.run("ls-files", "--stage", "-z")
	entries := make(snapshot, 0, strings.Count(out, "\x00"))
	for record := range records(out) { // mode id stage TAB path
		about, name, _ := strings.Cut(record, "\t")
		if !strings.HasSuffix(about, " 0") {
			return nil, message.Errorf("%s has a merge conflict; resolve it and stage the file", name)
		}
		entries = append(entries, entry{name, about[:6], about[7 : len(about)-2]})
	}
	return entries, err
}

func (r *Repo) commit(commit string) (snapshot, error) {
	if commit == "" {
		return nil, nil
	}
	out, err := r.run("ls-tree", "-r", "-z", "--full-tree", commit)
	var entries snapshot
	for record := range records(out) { // mode type id TAB path
		about, name, _ := strings.Cut(record, "\t")
		entries = append(entries, entry{name, about[:6], about[strings.LastIndexByte(about, ' ')+1:]})
	}
	return entries, err
}

func records(out string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for record := range strings.SplitSeq(out, "\x00") {
			if record != "" && !yield(record) {
				return
			}
		}
	}
}

// tree returns a snapshot's files. Submodules are left out.
func (r *Repo) tree(s snapshot) *view.Tree {
	paths := make([]string, 0, len(s))
	for _, e := range s {
		if e.mode != submoduleMode {
			paths = append(paths, e.path)
		}
	}
	return view.New(paths, func(name string) ([]byte, error) {
		e, err := r.follow(s, name)
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: name, Err: err}
		}
		return r.blobs.read(e.id)
	})
}

// follow returns the entry that a path leads to through any symbolic links.
func (r *Repo) follow(s snapshot, name string) (entry, error) {
	for range maxLinks + 1 {
		e, ok := s.find(name)
		if !ok || e.mode == submoduleMode {
			break
		}
		if e.mode != symlinkMode {
			return e, nil
		}
		target, err := r.blobs.read(e.id)
		if err != nil {
			return entry{}, err
		}
		if path.IsAbs(string(target)) {
			break
		}
		name = path.Join(path.Dir(name), string(target))
	}
	return entry{}, message.Errorf("a symbolic link to something that is no file of this repository; commit the file itself")
}
