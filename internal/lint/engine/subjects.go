package engine

import (
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/launch"
)

// subject is what the rules look at in one go: an operator, a unit of loose sources, or a kernel root's entries.
type subject struct {
	operator *project.Operator
	sources  []string
	root     *project.Root
	entries  []project.Entry
	// whole means that the entries are all that the root has.
	whole bool
}

func operatorSubjects(operators []*project.Operator) []subject {
	subjects := make([]subject, len(operators))
	for i, op := range operators {
		subjects[i] = subject{operator: op}
	}
	return subjects
}

// looseSubjects returns the units that hold those of the files that belong to no operator.
func looseSubjects(p *project.Project, files []string) []subject {
	loose := func(name string) bool { return project.IsSource(name) && !p.Ignored(name) && p.OperatorOf(name) == nil }
	var subjects []subject
	seen := map[string]bool{}
	for _, name := range files {
		switch dir := path.Dir(name); {
		case !loose(name):
		case project.IsPython(name):
			if p.Files.Has(name) && p.IsTritonAscend(name) {
				subjects = append(subjects, subject{sources: []string{name}})
			}
		// A registration file can hold thousands of entries, and is parsed only if it holds device code too.
		case !seen[dir] && (!p.IsFrameworkFile(name) || p.Mentions(name, launch.Chevrons) || p.Mentions(name, "__aicore__")):
			seen[dir] = true
			siblings, _ := p.Files.Children(dir)
			if unit := slices.DeleteFunc(siblings, func(name string) bool { return !project.IsCpp(name) || !loose(name) }); len(unit) > 0 {
				subjects = append(subjects, subject{sources: unit})
			}
		}
	}
	return subjects
}

// rootSubjects returns the kernel roots of those of the files that are C++ or build files, each with its entries
// of the given names, or with all where whole is set.
func rootSubjects(p *project.Project, files, names []string, whole bool) []subject {
	var subjects []subject
	seen := map[*project.Root]bool{}
	seenDirs := map[string]bool{}
	for _, name := range files {
		if !project.IsCpp(name) && !project.IsBuildFile(name) || seenDirs[path.Dir(name)] || p.Ignored(name) {
			continue
		}
		seenDirs[path.Dir(name)] = true
		if root := p.RootOf(name); !seen[root] {
			seen[root] = true
			entries := entriesNamed(root, names)
			if whole {
				entries = root.Entries()
			}
			if len(entries) > 0 {
				subjects = append(subjects, subject{root: root, entries: entries, whole: whole})
			}
		}
	}
	return subjects
}

func entriesNamed(root *project.Root, names []string) []project.Entry {
	var entries []project.Entry
	for _, name := range names {
		for _, entry := range root.EntriesNamed(name) {
			if entry.Name == name {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
