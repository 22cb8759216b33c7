// Package view presents the index, a commit or a folder as the same read-only tree of files,
// so that nothing downstream knows about git.
package view

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Tree is a set of files with slash-separated paths. It is an fs.FS, and safe for concurrent use.
type Tree struct {
	paths []string
	read  func(path string) ([]byte, error)
}

// New makes a tree of the paths, which it keeps and sorts. Contents are read only when asked for.
func New(paths []string, read func(path string) ([]byte, error)) *Tree {
	slices.Sort(paths)
	return &Tree{paths: slices.Compact(paths), read: read}
}

// Empty returns a tree without files.
func Empty() *Tree { return &Tree{} }

// Walk makes a tree of all files in fsys, outside .git.
func Walk(fsys fs.FS) (*Tree, error) {
	var paths []string
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir():
			paths = append(paths, name)
		}
		return nil
	})
	return New(paths, func(name string) ([]byte, error) { return ReadBounded(fsys, name) }), err
}

// MaxFileSize bounds what is held in memory of one file. Readers have lower limits of their own,
// which a file that was cut here still exceeds.
const MaxFileSize = 16 << 20

// ReadBounded reads a regular file, up to MaxFileSize.
func ReadBounded(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: message.Errorf("not a regular file")}
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), MaxFileSize)+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, MaxFileSize))
	return data.Bytes(), err
}

// Paths returns every file, sorted. The caller must not change the slice.
func (t *Tree) Paths() []string { return t.paths }

// Has reports whether the file exists.
func (t *Tree) Has(name string) bool {
	_, found := slices.BinarySearch(t.paths, name)
	return found
}

// Under returns the files in a folder and its subfolders, sorted. The caller must not change the slice.
func (t *Tree) Under(dir string) []string {
	if dir == "." {
		return t.paths
	}
	from, _ := slices.BinarySearch(t.paths, dir+"/")
	count, _ := slices.BinarySearch(t.paths[from:], dir+"0") // '0' is the character after '/'
	return t.paths[from : from+count : from+count]
}

// HasDir reports whether the folder holds any file.
func (t *Tree) HasDir(dir string) bool { return len(t.Under(dir)) > 0 }

// Children returns the paths of the files and of the folders directly in a folder.
func (t *Tree) Children(dir string) (files, dirs []string) {
	prefix := dir + "/"
	if dir == "." {
		prefix = ""
	}
	for rest := t.Under(dir); len(rest) > 0; {
		name, _, isDir := strings.Cut(rest[0][len(prefix):], "/")
		if !isDir {
			files = append(files, rest[0])
			rest = rest[1:]
			continue
		}
		child := rest[0][:len(prefix)+len(name)]
		dirs = append(dirs, child)
		rest = rest[len(t.Under(child)):]
	}
	return files, dirs
}

// ReadFile returns a file's contents.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	if !t.Has(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return t.read(name)
}

// Within reports whether name is dir or lies under it.
func Within(name, dir string) bool {
	return dir == "." || strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/')
}

// Ancestors returns the folders that hold name, nearest first and "." last.
func Ancestors(name string) []string {
	var dirs []string
	for name != "." && name != "/" {
		name = path.Dir(name)
		dirs = append(dirs, name)
	}
	return dirs
}
