package project

import (
	"maps"
	"path"
	"slices"
)

// LoadedWith returns the Python that runs in the operator's process beyond its Dependencies: the packages that load its
// library or hold its module, and what those and the module import or name. It is sorted.
func (o *Operator) LoadedWith() []string {
	return cached(o, "loaded with", func() []string {
		p := o.Project
		im := importer{Project: p, searchPath: append(o.builtPath(), o.Root().Dir, ".")}
		if !o.IsTriton() {
			return slices.Sorted(maps.Keys(im.reach(o.loaders(im), followAll)))
		}
		files := im.reach([]symbol{{o.ModulePath(), everything}}, followAll)
		for _, holder := range p.packagesOf(o.ModulePath()) {
			files[holder.file] = true
		}
		return slices.Sorted(maps.Keys(files))
	})
}

// loaders returns the modules whose import registers a native operator.
func (o *Operator) loaders(im importer) []symbol {
	p := o.Project
	names := Cached(p, o.Root().Dir+"/", "loaders", func() []string {
		return filter(p.Named("__init__.py"), func(name string) bool { return p.RootOf(name) == o.Root() && p.IsLoader(name) })
	})
	build, _ := o.ConfiguredBuild()
	for _, module := range build.Imports {
		names = append(slices.Clip(names), im.resolve(o.DesignPath(), module))
	}
	var loaders []symbol
	for _, name := range filter(names, p.Files.Has) {
		loaders = append(loaders, symbol{name, onImport})
	}
	return loaders
}

// IsLoader reports whether a file is the __init__.py of an outermost package that loads a library.
func (p *Project) IsLoader(name string) bool {
	return path.Base(name) == "__init__.py" && !IsTest(name) && !p.isPackage(path.Dir(path.Dir(name))) && p.Mentions(name, "load_library")
}
