package project

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// MayInclude returns some files, among which are all sources that include one of the given ones, directly or not.
// It goes by base names and reads no C++, which is far quicker than finding every operator's Dependencies.
func (p *Project) MayInclude(files []string) []string {
	includers := p.includersByName()
	return xslices.Reach(files, func(name string) []string { return includers[path.Base(name)] })
}

// includersByName returns the files in which "include" is followed by each base name.
func (p *Project) includersByName() map[string][]string {
	return Cached(p, "", "includers", func() map[string][]string {
		includers, unread := map[string][]string{}, map[string][]string{}
		var next []string
		for _, name := range p.Files.Paths() {
			if IsCpp(name) && !IsTest(name) {
				next = append(next, name)
			} else {
				unread[path.Base(name)] = append(unread[path.Base(name)], name)
			}
		}
		for len(next) > 0 {
			for i, names := range parallel.Map(next, p.namesIncludedBy) {
				for _, included := range names {
					includers[included] = append(includers[included], next[i])
				}
			}
			next = nil
			for _, included := range slices.Collect(maps.Keys(includers)) {
				next = append(next, unread[included]...)
				delete(unread, included)
			}
		}
		return includers
	})
}

func (p *Project) namesIncludedBy(name string) (names []string) {
	const longestPath = 1024
	keyword := []byte("include")
	data, _ := p.Files.ReadFile(name) // what cannot be read includes nothing
	for _, rest, found := bytes.Cut(withoutZeros(data), keyword); found; _, rest, found = bytes.Cut(rest, keyword) {
		near := rest[:min(len(rest), longestPath)]
		if start := bytes.IndexAny(near, `"<`); start >= 0 {
			if length := bytes.IndexAny(near[start+1:], `">`); length > 0 {
				names = append(names, path.Base(string(near[start+1:start+1+length])))
			}
		}
	}
	return names
}
