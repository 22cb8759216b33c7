// Package authoring holds what the generators share: a draft of files, and the careful way of writing it.
// The generators in its subpackages are pure functions from a project to a draft.
package authoring

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// Mark starts a gap that a person has to fill. It keeps its phase open.
const Mark = "TODO(opdev)"

// Draft is what a generator would write.
type Draft struct {
	Files []File
	// Notes say what could not be derived.
	Notes []string
}

// File is one file of a draft.
type File struct {
	// Path is relative to the top of the repository, with forward slashes.
	Path       string
	Text       string
	Executable bool
	// Replaces reports whether an existing file may go without --force: a generated one that nobody has edited,
	// or one of which Text is an edit. It may be nil.
	Replaces func(existing string) bool
}

// Refusal is a generator's reason for not running: an earlier phase is unfinished, or a person's text is in the way.
type Refusal struct{ error }

// Refusef returns a Refusal.
func Refusef(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// Change is a file of a draft that differs from the disk.
type Change struct {
	File
	// Existed tells an update from a new file.
	Existed bool
	before  []byte
	target  string
}

// Changes compares the draft with the work tree at dir. Without force it refuses to overwrite a person's text.
func (d *Draft) Changes(dir string, force bool) ([]Change, error) {
	var changes []Change
	var inTheWay []string
	for _, file := range d.Files {
		if !filepath.IsLocal(file.Path) {
			return nil, fmt.Errorf("%s is outside the repository", file.Path)
		}
		change := Change{File: file, target: filepath.Join(dir, filepath.FromSlash(file.Path))}
		if resolved, err := filepath.EvalSymlinks(change.target); err == nil { // a link stays a link
			change.target = resolved
		}
		before, err := os.ReadFile(change.target)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		change.Existed, change.before = err == nil, before
		switch existing := string(before); {
		case change.Existed && existing == file.Text:
		case force || strings.TrimSpace(existing) == "" || file.Replaces != nil && file.Replaces(existing):
			changes = append(changes, change)
		default:
			inTheWay = append(inTheWay, file.Path)
		}
	}
	if len(inTheWay) > 0 {
		return nil, Refusef("nothing was written, since it would overwrite your text in %s; pass --force to do that, or --dry-run to see the draft", strings.Join(inTheWay, ", "))
	}
	return changes, nil
}

// Write makes all the changes or, where one fails, puts the earlier ones back.
func Write(changes []Change) error {
	for i, change := range changes {
		if err := change.write([]byte(change.Text)); err != nil {
			for _, done := range slices.Backward(changes[:i]) {
				if done.Existed {
					err = errors.Join(err, done.write(done.before))
				} else {
					err = errors.Join(err, os.Remove(done.target))
				}
			}
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	return nil
}

func (c Change) write(data []byte) error {
	if err := os.MkdirAll(filepath.Dir(c.target), 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if c.Executable {
		mode = 0o755
	}
	return maybe.WriteFile(c.target, data, mode)
}
