// Package fileset writes several of a user's files as one change, so that a full disk or an interrupt leaves all of them as they were.
package fileset

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// File is a file to write. One that exists keeps its permissions.
type File struct {
	Path, Text string
	Executable bool
	// Aside, if it is set, is where the file that is now at Path goes.
	Aside string
}

// staged is where the text waits. The name is fixed, so that the next run takes away what a killed one left.
func (f File) staged() string {
	return filepath.Join(filepath.Dir(f.Path), "."+filepath.Base(f.Path)+".opdev-new")
}

// Write puts every text on the disk beside its file, and only then gives each its name. Until then the context can stop it.
func Write(ctx context.Context, files []File) error {
	var made leftovers
	defer made.remove()
	for _, file := range files {
		if err := made.stage(file); err != nil {
			return message.Errorf("nothing was written: %s: %w", file.Path, withoutPath(err))
		}
		if err := context.Cause(ctx); err != nil {
			return message.Errorf("nothing was written: %w", err)
		}
	}
	for i, file := range files {
		if err := file.moveIntoPlace(); err != nil {
			return message.Errorf("%d of %d files were written, but not %s: %w; mend that, and run this again", i, len(files), file.Path, err)
		}
	}
	made = nil
	return nil
}

// leftovers are the folders and the staged files that a failed write must take away, in the order of their making.
type leftovers []string

func (l *leftovers) remove() {
	for _, name := range slices.Backward(*l) {
		_ = os.Remove(name) // a folder that a file has reached stays
	}
}

func (l *leftovers) makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := l.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	*l = append(*l, dir)
	return os.Mkdir(dir, 0o777)
}

func (l *leftovers) stage(file File) error {
	if err := l.makeFolder(filepath.Dir(file.Path)); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if file.Executable {
		mode = 0o777
	}
	_ = os.Remove(file.staged()) // what stays makes the next call fail
	out, err := os.OpenFile(file.staged(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	*l = append(*l, file.staged())
	if _, err = out.WriteString(file.Text); err == nil {
		err = file.keepPermissions(out)
	}
	return errors.Join(err, out.Sync(), out.Close())
}

func (f File) keepPermissions(out *os.File) error {
	info, absent := os.Stat(f.Path)
	if absent != nil || f.Aside != "" {
		return nil //nolint:nilerr // a new file has those of the umask
	}
	mode := info.Mode().Perm()
	if f.Executable {
		mode |= mode & 0o444 >> 2 // whoever may read it may run it
	}
	return out.Chmod(mode)
}

func (f File) moveIntoPlace() error {
	if f.Aside == "" {
		return os.Rename(f.staged(), f.Path)
	}
	if err := os.Rename(f.Path, f.Aside); err != nil {
		return err
	}
	if err := os.Rename(f.staged(), f.Path); err != nil {
		return errors.Join(err, os.Rename(f.Aside, f.Path))
	}
	return nil
}

// withoutPath drops the staged file's name, which means nothing to the user.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
