package cpu

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// files holds texts by their paths.
type files map[string]string

func filesOf(fsys fs.FS, dir string) files {
	all := files{}
	_ = fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, _ error) error { // embedded files can be read
		if !entry.IsDir() {
			data, _ := fs.ReadFile(fsys, name)
			all[strings.TrimPrefix(name, dir+"/")] = string(data)
		}
		return nil
	})
	return all
}

// key returns a cache key that covers every file, and more.
func (f files) key(more ...[]string) []string {
	key := slices.Concat(more...)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		key = append(key, name, f[name])
	}
	return key
}

func (f files) write(dir string) error {
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// staged calls use with a scratch folder that holds the files.
func (b *build) staged(f files, use func(dir string) error) error {
	dir, err := os.MkdirTemp(b.options.WorkDir, "stage-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := f.write(dir); err != nil {
		return err
	}
	physical, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	return use(physical)
}

// linesFrom returns the flag with which a line table names the files of a staged folder by their paths in the repository.
func linesFrom(dir string) string { return "-fdebug-prefix-map=" + dir + "=." }
