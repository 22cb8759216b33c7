package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Dependencies returns the repository's files, other than its own, that the operator's sources
// include or import, directly or not. They are sorted.
func (o *Operator) Dependencies() []string {
	return cached(o, "dependencies", func() []string {
		p := o.Project
		used := p.includedBy(filter(o.Sources(), IsCpp))
		maps.Copy(used, p.importedBy(filter(o.Sources(), IsPython)))
		for _, name := range o.Sources() {
			delete(used, name)
		}
		return slices.Sorted(maps.Keys(used))
	})
}

// includedBy returns the files and all that they include.
func (p *Project) includedBy(files []string) map[string]bool {
	return xslices.Set(xslices.Reach(files, p.Uses))
}

// Uses returns the repository's files that a source includes or imports directly.
func (p *Project) Uses(name string) []string {
	return Cached(p, name+"/", "uses", func() []string {
		if IsPython(name) {
			return importer{Project: p}.importsOf(name).files
		}
		var used []string
		for _, header := range p.includesOf(name) {
			if found := p.ResolveInclude(name, header); found != "" {
				used = append(used, found)
			}
		}
		return used
	})
}

// includesOf returns the headers that a C++ file includes, as written.
func (p *Project) includesOf(name string) []string {
	return Cached(p, name+"/", "includes", func() []string {
		text, _ := p.Text(name)
		var headers []string
		for _, include := range cpp.Includes(text) {
			headers = append(headers, include.Header)
		}
		return headers
	})
}

// ResolveInclude returns the file that an #include names, or "". The include path is the build's secret,
// so among the files that fit in the kernel root or in the repository's include/, the nearest is taken.
func (p *Project) ResolveInclude(from, header string) string {
	if beside := path.Join(path.Dir(from), header); p.Files.Has(beside) {
		return beside
	}
	if installed := p.installedInclude(from, header); installed != "" {
		return installed
	}
	header, root := path.Clean("/"+header), p.RootOf(from).Dir
	fitting := filter(p.Named(path.Base(header)), func(name string) bool {
		return strings.HasSuffix("/"+name, header) && view.Within(name, root) && !IsTest(name) || name == "include"+header
	})
	// A kernel is not compiled with its host's folders.
	if own := filter(fitting, func(name string) bool { return !hasFolder(name, "op_host") }); len(own) > 0 && hasFolder(from, "op_kernel") {
		fitting = own
	}
	// A shared header is a better guess than a namesake in another operator's folder.
	likely := filter(fitting, func(name string) bool { return p.folderOf(name) == "" || p.folderOf(name) == p.folderOf(from) })
	return cmp.Or(nearest(from, likely), nearest(from, fitting))
}

func nearest(from string, candidates []string) string {
	for _, dir := range view.Ancestors(from) {
		if i := slices.IndexFunc(candidates, func(name string) bool { return view.Within(name, dir) }); i >= 0 {
			return candidates[i]
		}
	}
	return ""
}
