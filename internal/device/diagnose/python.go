package diagnose

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

// exceptionLine tells an exception's name, which has a capital or a module, from a tool's that prints in between.
var exceptionLine = pattern.Lazy(`^(?:(?:[\w<>]+\.)+\w+|[A-Z]\w*[a-z]\w*)(?:: .*|:?\s*)$`)

// straightenTracebacks takes away what pip or torchrun put before each line of a traceback, and returns the lines that end one.
func straightenTracebacks(lines []string) map[int]bool {
	raised := map[int]bool{}
	for first, line := range lines {
		margin, _, found := strings.Cut(line, "Traceback (most recent call last):")
		for at := first + 1; found && at < min(len(lines), first+maxTracebackLines); at++ {
			if strings.HasPrefix(lines[at], margin+"Traceback (") {
				break
			}
			if rest, belongs := strings.CutPrefix(lines[at], margin); belongs && exceptionLine().MatchString(rest) {
				lines[at] = rest
				raised[at] = true
				break
			}
		}
	}
	return raised
}

const maxTracebackLines = 400

// strandedExtension recognises a compiled module that lies inside a package, which imports it as if it lay beside it.
func strandedExtension(d *outcome.Diagnosis, log transcript, at int) {
	missing := regexp.MustCompile(`No module named '(\w+)'`).FindStringSubmatch(log.lines[at])
	if missing == nil {
		return
	}
	for _, line := range slices.Backward(log.lines[max(0, at-nearbyLines):at]) {
		importer, _ := placeIn(line)
		if !strings.HasSuffix(importer, ".py") {
			continue
		}
		if !filepath.IsAbs(importer) {
			importer = filepath.Join(log.tree, importer)
		}
		if top := topPackage(filepath.Dir(importer)); top != "" {
			if found, _ := doublestar.Glob(os.DirFS(top), "**/"+missing[1]+"{,.*}.so"); len(found) > 0 {
				folder := path.Join(filepath.Base(top), path.Dir(found[0]))
				d.Cause = message.New("the extension %s lies in %s, where Python does not look for it", missing[1], folder)
				d.Remedy = message.New("add %s to the build's `import_paths` in .opdev.yml, or import it through its package", folder)
			}
		}
		return
	}
}

// topPackage returns the outermost package that holds a folder, or "" if the folder is no package.
func topPackage(dir string) (top string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "__init__.py")); err != nil {
			break
		}
		top = dir
	}
	return top
}
