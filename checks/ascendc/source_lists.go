package ascendc

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/cmake"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// sourceLists are the CMake files that can compile an operator's sources: its own, and those of the folders above it.
type sourceLists struct {
	op    *project.Operator
	files []string
	// explicit is the shared file that lists sources one by one, if there is one.
	explicit string
}

func sourceListsOf(op *project.Operator) sourceLists {
	lists := sourceLists{op: op}
	for _, dir := range view.Ancestors(op.Dir) {
		name := path.Join(dir, "CMakeLists.txt")
		if !op.Project.Files.Has(name) || !view.Within(dir, op.Root().Dir) {
			continue
		}
		lists.files = append(lists.files, name)
		if lists.explicit == "" && op.Project.IsFrameworkFile(name) {
			lists.explicit = name
		}
	}
	lists.files = append(lists.files, xslices.Filter(op.Files(), project.IsBuildFile)...)
	return lists
}

// mayBuild reports whether a list names the source, or could find it in a way that only CMake can follow.
func (l sourceLists) mayBuild(source string) bool {
	inner := strings.TrimPrefix(source, l.op.Dir+"/")
	if slices.ContainsFunc(l.op.Entries(), func(e project.Entry) bool {
		return e.Kind == project.Source && strings.HasSuffix(e.Text, "/"+inner)
	}) {
		return true
	}
	for _, name := range l.files {
		list := readCMake(l.op.Project, name)
		own := view.Within(name, l.op.Dir)
		// The folders that are entered from above only lead to the explicit list.
		below := !own && view.Within(name, path.Dir(l.explicit))
		if slices.ContainsFunc(list.patterns, func(pattern string) bool { return mayMatch(pattern, source) }) ||
			slices.ContainsFunc(list.folders, func(folder string) bool { return below && mayMatch(folder, source) }) {
			return true
		}
		// The entries above cover the explicit list's op_host/ and op_kernel/.
		if name == l.explicit && strings.HasPrefix(inner, "op_") {
			continue
		}
		if own && strings.Contains(list.code, path.Base(source)) || strings.Contains(list.code, l.op.Name+"/"+inner) {
			return true
		}
	}
	return l.included(source)
}

// included reports whether another of the operator's sources includes this one.
func (l sourceLists) included(source string) bool {
	return slices.ContainsFunc(l.op.Sources(), func(name string) bool {
		return project.IsCpp(name) && slices.Contains(l.op.Project.Uses(name), source)
	})
}

// cmakeList is what a CMake file says of sources other than by their plain names.
type cmakeList struct {
	// patterns are source paths with a wildcard, or with a variable in place of a part of the operator's path.
	patterns []string
	// folders are the arguments of add_subdirectory and aux_source_directory.
	folders []string
	// code is the text without its comments.
	code string
}

func readCMake(p *project.Project, name string) cmakeList {
	return project.Cached(p, name+"/", "cmake patterns", func() (list cmakeList) {
		text, _ := p.Text(name)
		for command := range cmake.Commands(text) {
			if command.AddsFolder() {
				list.folders = append(list.folders, command.Arg(0))
			}
		}
		// An operator's own list may be a script, so patterns are looked for in plain words.
		list.code = strings.Join(p.BuildCode(name), "\n")
		for word := range strings.FieldsFuncSeq(list.code, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`()";`, r) }) {
			if strings.Contains(word, "*") && (project.IsCpp(word) || strings.HasSuffix(word, "*")) ||
				project.IsCpp(word) && (strings.LastIndex(word, "${") > 0 || strings.Contains(word, "}/op_")) {
				list.patterns = append(list.patterns, word)
			}
		}
		return list
	})
}

// mayMatch reports whether the source has every plain part of a pattern's path.
func mayMatch(pattern, source string) bool {
	if project.IsCpp(pattern) && path.Ext(pattern) != path.Ext(source) {
		return false
	}
	for part := range strings.SplitSeq(pattern, "/") {
		if !strings.ContainsAny(part, "$*?[") && part != "." && part != ".." && !strings.Contains("/"+source+"/", "/"+part+"/") {
			return false
		}
	}
	return true
}
