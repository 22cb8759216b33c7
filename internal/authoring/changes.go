package authoring

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// Change is a file of a draft that differs from the disk.
type Change struct {
	File
	// Target is its path on the disk, past any links, so that a link stays a link.
	Target string
	// Existed tells an update from a new file.
	Existed bool
}

// Changes compares the draft with the work tree at dir. Without force it spares a person's text:
// it returns the optional files that it leaves out for that, and refuses if there is any other.
func (d *Draft) Changes(dir string, force bool) (changes []Change, kept []string, err error) {
	var inTheWay []string
	for _, file := range d.Files {
		target, err := resolve(dir, file.Path)
		if err != nil {
			return nil, nil, err
		}
		data, err := view.ReadBounded(os.DirFS(filepath.Dir(target)), filepath.Base(target))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, message.Errorf("%s is in the way: %w", file.Path, err)
		}
		switch existing, existed := string(data), err == nil; {
		case existed && isSameText(existing, file.Text):
		case force || strings.TrimSpace(existing) == "" || file.Replaces != nil && file.Replaces(existing):
			changes = append(changes, Change{file, target, existed})
		case file.Optional:
			kept = append(kept, file.Path)
		default:
			inTheWay = append(inTheWay, file.Path)
		}
	}
	if len(inTheWay) > 0 {
		return nil, nil, Refusef("nothing was written, since it would overwrite your text in %s; pass --force to do that, or --dry-run to see the draft", strings.Join(inTheWay, ", "))
	}
	return changes, kept, nil
}

// isSameText ignores what git and editors change by themselves: line endings and a byte order mark.
func isSameText(a, b string) bool {
	first, firstErr := textfile.Decode([]byte(a))
	second, secondErr := textfile.Decode([]byte(b))
	return firstErr == nil && secondErr == nil && first == second
}

// resolve returns where a path of the repository at dir leads, which must be inside it. The file need not exist.
func resolve(dir, name string) (string, error) {
	target := RealPath(filepath.Join(dir, filepath.FromSlash(name)))
	if !disk.Inside(RealPath(dir), target) {
		return "", Refusef("nothing was written, since %s leads to %s, outside the repository; replace the link with a file or a folder", name, target)
	}
	return target, nil
}

// RealPath follows the links in as much of an absolute path as exists.
func RealPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(RealPath(parent), filepath.Base(name))
	}
	return name
}
