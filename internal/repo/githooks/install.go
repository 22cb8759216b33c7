// Package githooks installs opdev's git hooks beside those of other tools, and removes them again.
package githooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/repo/fileset"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	prePush         = "pre-push"
	displacedSuffix = ".before-opdev"
	// managedSuffix is where pre-commit and prek move a hook that they find. They run it there.
	managedSuffix = ".legacy"
)

// hook is one of opdev's hooks as a folder now has it.
type hook struct {
	name string
	// path is where it is, or belongs, and aside where the hook that it displaces does.
	path, aside string
	installed   bool
}

// hooksIn refuses a hook with a person's lines in it, which writing or removing it would lose.
func hooksIn(dir string) ([]hook, error) {
	var hooks []hook
	for _, name := range []string{"pre-commit", "pre-merge-commit", prePush} {
		h := hook{name: name, path: filepath.Join(dir, name), aside: filepath.Join(dir, name+displacedSuffix)}
		for _, candidate := range []string{h.path, h.path + managedSuffix} {
			text, err := read(candidate)
			if err != nil {
				return nil, err
			}
			if !strings.Contains(text, marker) {
				continue
			}
			if isEdited(text) {
				return nil, message.Errorf("%s has been edited since opdev wrote it; put your lines in a script %s, which runs first, delete the hook, and run this again", candidate, filepath.Base(h.aside))
			}
			h.path, h.installed = candidate, true
			break
		}
		hooks = append(hooks, h)
	}
	return hooks, nil
}

// Install writes all the hooks into dir or none, and returns what it did. The history up to since, which may be empty,
// counts as old when it is pushed to a remote that has none of it.
func Install(ctx context.Context, dir, program, since string) ([]message.Message, error) {
	hooks, err := hooksIn(dir)
	if err != nil {
		return nil, err
	}
	var files []fileset.File
	var done []message.Message
	for _, h := range hooks {
		file, other := fileset.File{Path: h.path, Executable: true}, h.aside
		if !h.installed && disk.Exists(h.path) {
			if disk.Exists(h.aside) {
				return nil, message.Errorf("%s has replaced opdev's hook, and %s holds an earlier one; delete the one that you no longer need", h.path, h.aside)
			}
			file.Aside, other = h.aside, h.path
		}
		displaced, err := read(other)
		if err != nil {
			return nil, err
		}
		file.Text = script(h.name, filepath.ToSlash(program), since, displaced)
		line := message.New("installed %s", h.path)
		if displaced != "" {
			line = message.New("installed %s; the hook that was there runs first, from %s", h.path, filepath.Base(h.aside))
		}
		files, done = append(files, file), append(done, line)
	}
	if err := fileset.Write(ctx, files); err != nil {
		return nil, err
	}
	return done, nil
}

// Uninstall removes the hooks from dir, puts back those that they displaced, and returns what it did.
func Uninstall(dir string) ([]message.Message, error) {
	hooks, err := hooksIn(dir)
	if err != nil {
		return nil, err
	}
	var done []message.Message
	for _, h := range hooks {
		line, err := h.remove()
		if err != nil {
			return done, err
		}
		if !line.IsZero() {
			done = append(done, line)
		}
	}
	return done, nil
}

func (h hook) remove() (done message.Message, err error) {
	// A manager that has since installed itself again no longer needs its earlier copy.
	if displaced, _ := read(h.aside); strings.HasSuffix(h.path, managedSuffix) && isManager(displaced) {
		if err := os.Remove(h.aside); err != nil {
			return message.None, err
		}
	}
	switch {
	case disk.Exists(h.aside) && (h.installed || !disk.Exists(h.path)):
		return message.New("restored %s", h.path), os.Rename(h.aside, h.path)
	case h.installed:
		return message.New("removed %s", h.path), os.Remove(h.path)
	}
	return message.None, nil
}

// read returns "" for a file that does not exist.
func read(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}
