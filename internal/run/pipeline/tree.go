package pipeline

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// WorkTree is the files that a plan was made from.
type WorkTree struct {
	Repo    *git.Repo
	Project *project.Project
	Plan    *plan.Plan
	// IsOutput tells the untracked files that are opdev's own results and logs.
	IsOutput func(name string) bool
	// Attended means that a person may edit the tree during a run, as nobody does in a CI job.
	Attended bool
}

// Describe returns the tree as it is now.
func (w WorkTree) Describe() (*result.Tree, error) {
	differences, _, err := w.differences()
	return gate.NewTree(w.Plan.Head, differences), err
}

// differences returns how the files that count differ from the commit, and which of them the commit lacks.
func (w WorkTree) differences() (digests map[string]string, added map[string]bool, err error) {
	added = map[string]bool{}
	digests, err = w.Repo.Differences(w.Plan.Head, func(name string) bool {
		added[name] = true
		return isInput(w.Project, name) && !w.IsOutput(name)
	})
	if err != nil {
		return nil, nil, message.Errorf("cannot compare the work tree with its commit: %w", err)
	}
	maps.DeleteFunc(digests, func(name, _ string) bool { return isReport(w.Project, name) })
	return digests, added, nil
}

// Watch knows a work tree as it was when a run began.
type Watch struct {
	WorkTree
	before map[string]string
	added  map[string]bool
	// written has the time of each file that the planned operators rest on.
	written map[string]time.Time
}

// Watch takes note of the tree, before anything is built from it.
func (w WorkTree) Watch() (*Watch, error) {
	watch := &Watch{WorkTree: w, written: map[string]time.Time{}}
	var sources []string
	for _, op := range w.Plan.Operators {
		if op.Head != nil {
			sources = append(sources, sourcesOf(op.Head)...)
		}
	}
	for _, untested := range w.Plan.Untested {
		sources = append(sources, untested.Paths...)
	}
	for _, name := range xslices.SortedSet(sources) {
		watch.written[name] = w.writtenAt(name)
	}
	var err error
	watch.before, watch.added, err = w.differences()
	return watch, err
}

// writtenAt is zero for a file that is not there.
func (w WorkTree) writtenAt(name string) time.Time {
	return disk.Modified(filepath.Join(w.Repo.Dir, name))
}

// changes returns the paths that differ from the start, with the tree's differences as they are now.
func (w *Watch) changes() (paths []string, now map[string]string, added map[string]bool, err error) {
	now, added, err = w.differences()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(w.before)), slices.Collect(maps.Keys(now))) {
		was, differed := w.before[name]
		if is, differs := now[name]; was != is || differed != differs {
			paths = append(paths, name)
		}
	}
	return xslices.SortedSet(paths), now, added, err
}

// problems says why the run does not speak for the tree that it began with, if it does not.
func (w *Watch) problems() []message.Message {
	changed, _, added, err := w.changes()
	if err != nil {
		return []message.Message{message.Of(err)}
	}
	edited := slices.DeleteFunc(changed, func(name string) bool {
		_, isSource := w.written[name]
		isOldBuildFile := project.IsBuildFile(name) && (!added[name] || w.added[name])
		return !isSource && (!w.Attended || !isOldBuildFile)
	})
	for name, was := range w.written {
		// An edit that was undone, as by git stash and git stash pop, shows only in the time.
		// An untracked file may be one that each build writes anew.
		if w.Attended && !w.added[name] && !w.writtenAt(name).Equal(was) {
			edited = append(edited, name)
		}
	}
	if len(edited) == 0 {
		return nil
	}
	return []message.Message{message.New("%s changed during the run, so it is not known what was tested; run again and leave the sources alone, "+
		"or, if the build writes there, have it write to a path that git ignores", message.Some(xslices.SortedSet(edited), 5))}
}

// Tree returns the tree that ran, with the files that have been written into it since.
func (w *Watch) Tree() *result.Tree {
	tree := gate.NewTree(w.Plan.Head, w.before)
	changed, now, added, err := w.changes()
	if err != nil {
		return tree
	}
	for _, name := range changed {
		if _, isSource := w.written[name]; isSource || name == config.FileName || isCode(name) && !added[name] {
			continue // a person may have edited it
		}
		for _, state := range []map[string]string{w.before, now} {
			if digest, differs := state[name]; differs {
				tree.Generated = append(tree.Generated, result.File{Path: name, Digest: digest})
			}
		}
	}
	tree.Generated = gate.Listed(tree.Generated)
	return tree
}
