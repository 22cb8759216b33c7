package register

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/project"
)

// command is a CMake command, such as set(OP_SRCS ...).
type command struct {
	// head is the command's name with its first argument, in lower case.
	head        string
	open, close int
}

// commands returns the commands of a CMake file.
func commands(text string) []command {
	var all []command
	offset, depth := 0, 0
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		for i, c := range code {
			switch {
			case c == '(':
				if depth++; depth == 1 {
					words := strings.Fields(strings.ToLower(code[:i] + " " + text[offset+i+1:min(len(text), offset+i+200)]))
					head, _, _ := strings.Cut(strings.Join(words[:min(len(words), 2)], " "), ")")
					all = append(all, command{head: head, open: offset + i, close: len(text)})
				}
			case c == ')' && depth > 0:
				if depth--; depth == 0 {
					all[len(all)-1].close = offset + i
				}
			}
		}
		offset += len(line)
	}
	return all
}

// list adds the host and kernel sources to the lists that hold other operators'.
func (r *registration) list(text string) ([]authoring.Edit, error) {
	file, all := r.library.SourceList, commands(text)
	holder := func(offset int) command {
		i := slices.IndexFunc(all, func(c command) bool { return c.open < offset && offset <= c.close })
		return append([]command{{}}, all...)[i+1]
	}
	var edits []authoring.Edit
	for _, side := range []struct {
		folder  string
		sources []string
	}{{"/op_host/", r.op.HostFiles()}, {"/op_kernel/", r.op.KernelFiles()}} {
		var missing []string
		for _, source := range side.sources {
			if relative := strings.TrimPrefix(source, path.Dir(file)+"/"); !project.IsHeader(source) && !r.isListed(text, relative, side.folder) {
				missing = append(missing, relative)
			}
		}
		if len(missing) == 0 {
			continue
		}
		// CANN rewrites the last arguments of a kernel that is listed among those with a workspace.
		suits := func(c command) bool {
			hasWorkspace := strings.Contains(c.head, "workspace") && !strings.Contains(c.head, "no_workspace")
			return side.folder == "/op_host/" || hasWorkspace == r.op.Project.Mentions(side.sources[0], "GM_ADDR workspace")
		}
		ofSide := func(e project.Entry) bool { return strings.Contains(e.Text, side.folder) }
		entry, found := r.neighbour(file, func(e project.Entry) bool { return ofSide(e) && suits(holder(e.Start)) })
		if !found && r.op.Project.Mentions(side.sources[0], "GM_ADDR workspace") {
			entry, found = r.neighbour(file, ofSide)
		}
		if found {
			edits = append(edits, besideSource(text, entry, r.prefixOf(entry), missing))
			continue
		}
		i := slices.IndexFunc(all, func(c command) bool {
			if side.folder == "/op_host/" {
				return strings.Contains(text[c.open:c.close], path.Base(r.library.Registry))
			}
			return suits(c) && (strings.HasPrefix(c.head, "ascendc_library") || strings.HasPrefix(c.head, "set ") && strings.Contains(c.head, "kernel") && strings.Contains(c.head, "src"))
		})
		if i < 0 {
			return nil, authoring.Refusef("%s has no list for %s; add it to the build yourself, and run this again", file, missing[0])
		}
		prefix := "${CMAKE_CURRENT_SOURCE_DIR}/"
		if strings.Contains(text, "${PROJECT_OP_SRC_BASE}/") {
			prefix = "${PROJECT_OP_SRC_BASE}/"
		}
		edits = append(edits, before(text, all[i].close, authoring.Indent(indentAt(text, all[i].open)+"    "+prefix, strings.Join(missing, "\n"))))
	}
	return edits, nil
}

// isListed reports whether the file names a source, or finds those of its folder by a pattern.
func (r *registration) isListed(text, source, folder string) bool {
	entries := r.op.Project.EntriesOf(r.library.SourceList)
	return slices.ContainsFunc(entries, func(e project.Entry) bool {
		_, within, _ := strings.Cut(source, folder)
		return e.Name == r.op.Name && strings.HasSuffix(e.Text, folder+within) ||
			(e.Name == r.op.Name || strings.Contains(e.Name, "*")) && strings.Contains(e.Text, folder) && strings.Contains(e.Text, "*")
	}) || len(entries) == 0 && strings.Contains(text, "GLOB_RECURSE")
}

// prefixOf returns what a neighbouring entry has before its path from the list's folder, such as "${PROJECT_OP_SRC_BASE}/".
func (r *registration) prefixOf(entry project.Entry) string {
	dir := path.Dir(r.library.SourceList)
	for i := range len(entry.Text) {
		if (i == 0 || entry.Text[i-1] == '/') && r.op.Project.Files.Has(path.Join(dir, entry.Text[i:])) {
			return entry.Text[:i]
		}
	}
	return "${CMAKE_CURRENT_SOURCE_DIR}/"
}

// besideSource lists sources after an entry, quoted if it is, and on lines of their own if it has one.
func besideSource(text string, entry project.Entry, prefix string, sources []string) authoring.Edit {
	start, end, format := entry.Start, entry.End, "%s%s%s"
	if strings.HasPrefix(text[end:], `"`) {
		start, end, format = start-1, end+1, `%s"%s%s"`
	}
	separator := " "
	if indent := indentAt(text, start); lineStart(text, start)+len(indent) == start {
		separator = "\n" + indent
		if rest, _, _ := strings.Cut(text[end:], "\n"); strings.HasPrefix(strings.TrimSpace(rest)+"#", "#") {
			end += len(rest)
		}
	}
	edit := authoring.Edit{Start: end, End: end}
	for _, source := range sources {
		edit.Text += fmt.Sprintf(format, separator, prefix, source)
	}
	return edit
}
