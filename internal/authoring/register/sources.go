package register

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cmake"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// The folders of an operator's sources, as they stand in a path.
const (
	hostFolder   = "/op_host/"
	kernelFolder = "/op_kernel/"
)

// list adds the host and kernel sources to the lists that hold other operators'.
func (r *registration) list(text string) ([]textfile.Edit, error) {
	var edits []textfile.Edit
	for _, side := range []struct {
		folder  string
		sources []string
	}{{hostFolder, r.op.HostFiles()}, {kernelFolder, r.op.KernelFiles()}} {
		var missing []string
		for _, source := range side.sources {
			relative, _ := filepath.Rel(path.Dir(r.library.SourceList), source) // both are from the top
			if relative = filepath.ToSlash(relative); !project.IsHeader(source) && !r.isListed(text, relative, side.folder) {
				missing = append(missing, relative)
			}
		}
		if len(missing) == 0 {
			continue
		}
		edit, ok := r.listing(text, side.folder, missing)
		if !ok {
			return nil, authoring.Refusef("%s has no list for %s; add it to the build yourself, and run this again", r.library.SourceList, missing[0])
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// listing adds the sources of one folder beside another operator's, else at the end of the command that is for them.
func (r *registration) listing(text, folder string, sources []string) (edit textfile.Edit, ok bool) {
	all := slices.DeleteFunc(slices.Collect(cmake.Commands(text)), func(c cmake.Command) bool { return c.Close == 0 })
	needsWorkspace := slices.ContainsFunc(r.op.KernelFiles(), func(name string) bool { return r.op.Project.Mentions(name, "GM_ADDR workspace") })
	suits := func(c cmake.Command) bool { return folder == hostFolder || hasWorkspace(c) == needsWorkspace }
	inFolder := func(e project.Entry) bool { return strings.Contains(e.Text, folder) }
	entry, found := r.neighbour(r.library.SourceList, func(e project.Entry) bool { return inFolder(e) && suits(commandAt(all, e.Start)) })
	if !found && needsWorkspace { // a library that has no list for those with a workspace
		entry, found = r.neighbour(r.library.SourceList, inFolder)
	}
	if found {
		return besideSource(text, entry, r.prefixOf(entry), sources), true
	}
	i := slices.IndexFunc(all, func(c cmake.Command) bool {
		if folder == hostFolder {
			return strings.Contains(text[c.Open:c.Close], path.Base(r.library.Registry))
		}
		return listsKernels(c) && suits(c)
	})
	if i < 0 {
		return edit, false
	}
	prefix := listFolder
	if strings.Contains(text, sourceBase) {
		prefix = sourceBase
	}
	return before(text, all[i].Close, authoring.Indent(authoring.IndentAt(text, all[i].Open)+"    "+prefix, strings.Join(sources, "\n"))), true
}

// What CMake, and what the workflows' kernel root, call the folder of the source list.
const (
	listFolder = "${CMAKE_CURRENT_SOURCE_DIR}/"
	sourceBase = "${PROJECT_OP_SRC_BASE}/"
)

// isListed reports whether the file names a source, or finds those of its folder by a pattern.
func (r *registration) isListed(text, source, folder string) bool {
	entries := r.op.Project.EntriesOf(r.library.SourceList)
	return slices.ContainsFunc(entries, func(e project.Entry) bool {
		_, within, _ := strings.Cut(source, folder)
		return e.Name == r.op.Name && strings.HasSuffix(e.Text, folder+within) ||
			(e.Name == r.op.Name || strings.Contains(e.Name, "*")) && strings.Contains(e.Text, folder) && strings.Contains(e.Text, "*")
	}) || len(entries) == 0 && strings.Contains(text, cmake.RecursiveGlob)
}

// prefixOf returns what a neighbouring entry has before its path from the list's folder, such as "${PROJECT_OP_SRC_BASE}/".
func (r *registration) prefixOf(entry project.Entry) string {
	dir := path.Dir(r.library.SourceList)
	for i := range len(entry.Text) {
		if (i == 0 || entry.Text[i-1] == '/') && r.op.Project.Files.Has(path.Join(dir, entry.Text[i:])) {
			return entry.Text[:i]
		}
	}
	return listFolder
}

// besideSource lists sources after an entry, quoted if it is, and on lines of their own if it has one.
func besideSource(text string, entry project.Entry, prefix string, sources []string) textfile.Edit {
	start, end, format := entry.Start, entry.End, "%s%s%s"
	if strings.HasPrefix(text[end:], `"`) {
		start--
		end++
		format = `%s"%s%s"`
	}
	separator := " "
	if indent := authoring.IndentAt(text, start); authoring.LineStart(text, start)+len(indent) == start {
		separator = "\n" + indent
		// The end of the line may lie inside a bracket comment.
		if !strings.HasPrefix(strings.TrimLeft(text[end:], " \t"), "#[") {
			end, _ = authoring.LineEnd(text, end, "#")
		}
	}
	edit := textfile.Insert(end, "")
	for _, source := range sources {
		edit.Text += fmt.Sprintf(format, separator, prefix, source)
	}
	return edit
}
