package view

import (
	"io/fs"
	"testing/fstest"
)

// Open implements fs.FS. It serves each call from a one-level in-memory file system.
func (t *Tree) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	level := fstest.MapFS{}
	files, dirs := t.Children(name)
	if t.Has(name) {
		files = []string{name}
	}
	for _, file := range files {
		data, err := t.read(file)
		if err != nil {
			return nil, err
		}
		level[file] = &fstest.MapFile{Data: data}
	}
	for _, dir := range dirs {
		level[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o555}
	}
	return level.Open(name)
}
