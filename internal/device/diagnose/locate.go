package diagnose

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// nearbyLines is how far from an error its traceback or its chain of includes can be.
const nearbyLines = 80

var placePatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`File "([^"]+)", line (\d+)`),
		regexp.MustCompile(`CMake Error at (.+?):(\d+)`),
		regexp.MustCompile(`^\s*(?:In file included )?(?:from )?([^:"]+\.(?:cpp|cc|cxx|cce|asc|h|hpp|hh|inl|py|txt|cmake)):(\d+)(?:[:,]| \(|$)`),
		regexp.MustCompile(`([^\s:"(]+\.(?:cpp|cc|cxx|cce|asc|h|hpp|hh|inl|py)):(\d+):`),
		regexp.MustCompile(`^([^:]+\.sh): line (\d+):`),
	}
})

func placeIn(line string) (file string, number int) {
	for _, pattern := range placePatterns() {
		if m := pattern.FindStringSubmatch(line); m != nil {
			number, _ = strconv.Atoi(m[2])
			return m[1], number
		}
	}
	return "", 0
}

// locate finds the place of the error on a line. A place in the tree wins over one in CANN or Python,
// since that is the one which the author can edit.
func (log transcript) locate(d *outcome.Diagnosis, at int) {
	before := slices.Clone(log.lines[max(0, at-nearbyLines):at])
	slices.Reverse(before)
	after := log.lines[at+1 : min(len(log.lines), at+nearbyLines)]
	own, number := placeIn(log.lines[at])
	// A compiler names who instantiated a template after the error; Python names the callers before it.
	order := slices.Concat(log.lines[at:at+1], slices.DeleteFunc(before, isAside))
	switch {
	case own != "":
		order = slices.Concat(order[:1], after, order[1:])
	case strings.HasPrefix(log.lines[at], "E "): // pytest
		order = slices.Concat(order, after)
	}
	files := sync.OnceValue(log.files)
	for _, line := range order {
		if file, number := placeIn(line); file != "" {
			if inside := log.resolve(file, files); inside != "" {
				d.Path, d.Line = inside, number
				return
			}
		}
	}
	d.Path, d.Line = own, number
}

// resolve returns the path from the top of the tree of a file that a tool named, or "" if it is not there.
func (log transcript) resolve(file string, files func() []string) string {
	if log.tree == "" {
		return ""
	}
	if filepath.IsAbs(file) {
		physical, _ := filepath.EvalSymlinks(log.tree)
		for _, top := range []string{log.tree, physical} {
			if rel, err := filepath.Rel(top, file); err == nil && filepath.IsLocal(rel) && !strings.Contains(rel, "site-packages/") {
				return filepath.ToSlash(rel)
			}
		}
		return ""
	}
	// The tool's working folder is unknown, so the end of the path has to be unique.
	tail := path.Clean("/" + file)
	found := xslices.Filter(files(), func(name string) bool { return strings.HasSuffix("/"+name, tail) })
	if len(found) == 1 {
		return found[0]
	}
	if slices.Contains(found, tail[1:]) {
		return tail[1:]
	}
	return ""
}

func (log transcript) files() []string {
	var names []string
	_ = fs.WalkDir(os.DirFS(log.tree), ".", func(name string, entry fs.DirEntry, _ error) error { // what cannot be listed is not found
		switch {
		case entry == nil:
		case !entry.IsDir():
			names = append(names, name)
		case slices.Contains([]string{".git", "build", "build_out", "site-packages"}, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return names
}
