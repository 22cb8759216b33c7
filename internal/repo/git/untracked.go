package git

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// mostPathspecs keeps git's command line short, and its matching quick.
const mostPathspecs = 200

// untracked returns the files that git would track, and the ignored ones that are kept, outside the spared folders.
func (r *Repo) untracked(tracked *view.Tree, spared []string, keepsIgnored func(string) bool) ([]string, error) {
	var places []string
	if len(spared) > 0 {
		if places = r.strangers(tracked, ".", xslices.Set(spared)); len(places) == 0 {
			return nil, nil
		}
	}
	if len(places) > mostPathspecs {
		places = nil
	}
	list := func(flags ...string) ([]string, error) {
		pathspecs := xslices.Map(places, func(place string) string { return ":(literal)" + place })
		out, err := r.run(slices.Concat([]string{"ls-files", "-z", "--others", "--exclude-standard"}, flags, []string{"--"}, pathspecs)...)
		// A folder is a repository inside this one, or is ignored as a whole.
		return slices.DeleteFunc(slices.Collect(records(out)), func(name string) bool { return strings.HasSuffix(name, "/") }), err
	}
	var (
		others, ignored []string
		group           errgroup.Group
	)
	group.Go(func() (err error) { others, err = list(); return err })
	if keepsIgnored != nil {
		group.Go(func() (err error) { ignored, err = list("--ignored", "--directory"); return err })
	}
	err := group.Wait()
	return append(others, xslices.Filter(ignored, keepsIgnored)...), err
}

// strangers returns the files and folders under dir of which the index knows nothing.
func (r *Repo) strangers(tracked *view.Tree, dir string, spared map[string]bool) (found []string) {
	entries, _ := os.ReadDir(filepath.Join(r.Dir, dir)) // git, too, passes over a folder that it cannot read
	for _, each := range entries {
		switch name := path.Join(dir, each.Name()); {
		case spared[name], each.Name() == ".git", !each.IsDir() && tracked.Has(name):
		case each.IsDir() && tracked.HasDir(name):
			found = append(found, r.strangers(tracked, name, spared)...)
		default:
			found = append(found, name)
		}
	}
	return found
}
