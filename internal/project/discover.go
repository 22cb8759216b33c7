package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/spelling"
	"github.com/ascend-opdev/opdev/internal/view"
)

// DocsDir holds the documents of operators that have no folder of their own.
const DocsDir = "docs/ops"

// Operators returns every operator, ordered by path. It reads every Python module.
func (p *Project) Operators() []*Operator {
	return Cached(p, "", "operators", func() []*Operator { return p.OperatorsOf(p.Files.Paths()) })
}

// OperatorsOf returns the operators that own any of the files, ordered by path.
func (p *Project) OperatorsOf(files []string) []*Operator {
	var operators []*Operator
	for _, name := range files {
		if op := p.OperatorOf(name); op != nil && (len(operators) == 0 || operators[len(operators)-1] != op) {
			operators = append(operators, op)
		}
	}
	slices.SortFunc(operators, func(a, b *Operator) int { return cmp.Compare(a.Path(), b.Path()) })
	return slices.Compact(operators)
}

// Find returns the operators with this name or path, or an error that names the nearest.
func (p *Project) Find(name string) ([]*Operator, error) {
	found := slices.DeleteFunc(slices.Clone(p.Operators()), func(op *Operator) bool {
		return op.Name != name && op.Path() != path.Clean(name) && op.Dir != path.Clean(name)
	})
	switch {
	case len(found) > 0:
		return found, nil
	case len(p.Operators()) == 0:
		return nil, fmt.Errorf("there is no operator %q, nor any other in this repository", name)
	}
	return nil, fmt.Errorf("there is no operator %q; the nearest is %q", name, spelling.Nearest(name, p.Names()))
}

// Names returns the name of every operator, sorted.
func (p *Project) Names() []string {
	var names []string
	for _, op := range p.Operators() {
		names = append(names, op.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// OperatorOf returns the operator that owns a file, or nil. The file need not exist in this revision.
func (p *Project) OperatorOf(name string) *Operator {
	if p.Ignored(name) {
		return nil
	}
	if dir := p.folderOf(name); dir != "" {
		return p.folderOperator(dir)
	}
	if IsPython(name) && p.isTritonOperator(name) {
		return p.moduleOperator(name)
	}
	return nil
}

// folderOf returns the innermost operator folder that holds a file, or "".
func (p *Project) folderOf(name string) string {
	dir := path.Dir(name)
	return Cached(p, dir+"/", "folder", func() string {
		switch {
		case p.isOperatorFolder(dir):
			return dir
		case dir == ".":
			return ""
		}
		return p.folderOf(dir)
	})
}

func (p *Project) isOperatorFolder(dir string) bool {
	name := path.Base(dir)
	switch {
	case name == "op_host" || name == "op_kernel" || hasFolder(dir, "op_host", "op_kernel") || !p.Files.HasDir(dir):
		return false
	case path.Dir(dir) == DocsDir || p.isConfiguredFolder(dir):
		return true
	case IsTest(dir+"/") || hasFolder(dir+"/", "template", "templates"):
		return false
	case p.hasNativeLayout(dir):
		return !slices.Contains([]string{"common", "utils"}, name[strings.LastIndexByte(name, '_')+1:])
	case p.hasNamedDocument(dir):
		return true
	case p.Files.Has(dir + "/" + name + ".py"):
		return p.isTritonFolder(dir)
	}
	return p.findFile(dir, "design.md") != "" && p.isOperatorRoot(path.Dir(dir))
}

func (p *Project) isConfiguredFolder(dir string) bool {
	globs := p.Config.Operators
	return config.Matches(globs, dir) && !config.Matches(globs, path.Dir(dir))
}

func (p *Project) hasNativeLayout(dir string) bool {
	return p.Files.HasDir(path.Join(dir, "op_host")) || p.Files.HasDir(path.Join(dir, "op_kernel"))
}

// hasNamedDocument reports whether the folder holds a deliverable that bears its name.
func (p *Project) hasNamedDocument(dir string) bool {
	return slices.ContainsFunc(p.Files.Under(dir+"/test"), func(file string) bool {
		rest, ok := strings.CutPrefix(path.Base(file), path.Base(dir))
		return ok && (rest == "-test-cases.md" || strings.HasSuffix(rest, "_report.md"))
	})
}

func (p *Project) isOperatorRoot(dir string) bool {
	name := path.Base(dir)
	if hasFolder(dir+"/", "docs", "doc") {
		return false
	}
	if name == "ops" || name == "csrc" || name == "triton" || strings.HasSuffix(name, "_ops") {
		return true
	}
	return Cached(p, dir+"/", "operator root", func() bool {
		_, siblings := p.Files.Children(dir)
		return slices.ContainsFunc(siblings, p.hasNativeLayout)
	})
}

// isTritonFolder reports whether <op>/<op>.py has the folder to itself, as opposed to being one of a package's modules.
func (p *Project) isTritonFolder(dir string) bool {
	module := dir + "/" + path.Base(dir) + ".py"
	if p.findFile(dir, "design.md") != "" {
		text, _ := p.Text(module)
		return strings.Contains(text, "triton") || p.isOperatorRoot(path.Dir(dir))
	}
	return !slices.ContainsFunc(p.Files.Under(dir), func(name string) bool {
		return IsPython(name) && name != module && !IsTest(name) && path.Base(name) != "__init__.py"
	}) && p.isTritonOperator(module)
}

func (p *Project) folderOperator(dir string) *Operator {
	return Cached(p, dir+"/", "operator", func() *Operator {
		op := &Operator{Project: p, Name: path.Base(dir), Dir: dir}
		switch module := dir + "/" + op.Name + ".py"; {
		case path.Dir(dir) == DocsDir:
			if documented := p.documentedIn(dir); documented != nil {
				return documented
			}
		case dir == ".":
			op.Name = "operator"
			if kernels := filter(p.Files.Under("op_kernel"), func(name string) bool { return IsCpp(name) && !IsHeader(name) }); len(kernels) > 0 {
				op.Name = Stem(kernels[0])
			}
		case p.Files.Has(module) && !p.hasNativeLayout(dir):
			op.Module = module
		}
		return op
	})
}

// documentedIn returns the module or the schema that a folder under DocsDir is about.
func (p *Project) documentedIn(dir string) *Operator {
	name := path.Base(dir)
	modules := slices.Clone(p.Named("__init__.py"))
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "_") { // the name may start with the package's
		modules = append(modules, p.Named(rest+".py")...)
	}
	for _, module := range modules {
		if strings.HasSuffix(name, moduleName(module)) && p.moduleDocs(module) == dir && p.folderOf(module) == "" && p.isTritonOperator(module) {
			return p.moduleOperator(module)
		}
	}
	for _, root := range p.nativeRoots() {
		for _, entry := range root.EntriesNamed(name) {
			if entry.Kind != Def || entry.Name != name {
				continue
			}
			if folder := root.OwnerOf(entry); folder != nil && folder.Name != name {
				return folder.Guest(name)
			}
		}
	}
	return nil
}

// nativeDirs returns the folders that have op_host/ or op_kernel/.
func (p *Project) nativeDirs() []string {
	return Cached(p, "", "native folders", func() []string {
		var dirs []string
		for _, name := range p.Files.Paths() {
			i := max(strings.Index(name, "op_host/"), strings.Index(name, "op_kernel/"))
			if i < 0 || i > 0 && name[i-1] != '/' {
				continue
			}
			if dir := cmp.Or(strings.TrimSuffix(name[:i], "/"), "."); len(dirs) == 0 || dirs[len(dirs)-1] != dir {
				dirs = append(dirs, dir)
			}
		}
		slices.Sort(dirs)
		return slices.Compact(dirs)
	})
}

func (p *Project) nativeOperatorsIn(dirs []string) []*Operator {
	var operators []*Operator
	for _, dir := range dirs {
		if !p.Ignored(path.Join(dir, "op_host")) && !view.Within(dir, DocsDir) && p.isOperatorFolder(dir) {
			operators = append(operators, p.folderOperator(dir))
		}
	}
	return operators
}

// NativeOperators returns the operators that have op_host/ or op_kernel/. It reads no file.
func (p *Project) NativeOperators() []*Operator {
	return Cached(p, "", "native operators", func() []*Operator { return p.nativeOperatorsIn(p.nativeDirs()) })
}

// NativeOperatorsNamed returns those of NativeOperators whose folder has this name.
func (p *Project) NativeOperatorsNamed(name string) []*Operator {
	return p.nativeOperatorsIn(Cached(p, "", "native folders by name", func() map[string][]string {
		byName := make(map[string][]string, len(p.nativeDirs()))
		for _, dir := range p.nativeDirs() {
			byName[path.Base(dir)] = append(byName[path.Base(dir)], dir)
		}
		return byName
	})[name])
}

func (p *Project) nativeRoots() []*Root {
	return Cached(p, "", "native roots", func() []*Root {
		var roots []*Root
		for _, op := range p.NativeOperators() {
			if !slices.Contains(roots, op.Root()) {
				roots = append(roots, op.Root())
			}
		}
		return roots
	})
}

// Guest returns the operator for a further schema that this operator's folder implements.
func (o *Operator) Guest(schema string) *Operator {
	dir := path.Join(DocsDir, schema)
	return Cached(o.Project, dir+"/", "guest", func() *Operator {
		return &Operator{Project: o.Project, Name: schema, Dir: dir, Home: o}
	})
}

// LooseOperator returns what an operator of a later revision was in this one, where its code belonged to none.
func (p *Project) LooseOperator(later *Operator) *Operator {
	return Cached(p, later.Path()+"/", "loose", func() *Operator {
		return &Operator{Project: p, Name: later.Name, Dir: later.Dir, Module: later.Module, Loose: true}
	})
}

// Guests returns the further schemas of this folder that have documents of their own.
func (o *Operator) Guests() []*Operator {
	if o.Home != nil || o.Module != "" || !o.Project.Files.HasDir(DocsDir) {
		return nil
	}
	var guests []*Operator
	for _, def := range o.Schemas() {
		if def.Name != o.Name && o.Project.Files.HasDir(path.Join(DocsDir, def.Name)) && !slices.Contains(guests, o.Guest(def.Name)) {
			guests = append(guests, o.Guest(def.Name))
		}
	}
	return guests
}

func (p *Project) moduleOperator(module string) *Operator {
	return Cached(p, module+"/", "operator", func() *Operator {
		return &Operator{Project: p, Name: moduleName(module), Dir: p.moduleDocs(module), Module: module}
	})
}

func moduleName(module string) string {
	if Stem(module) == "__init__" {
		return path.Base(path.Dir(module))
	}
	return Stem(module)
}

// moduleDocs returns docs/ops/<module>, or docs/ops/<package>_<module> where that exists, which tells namesakes apart.
func (p *Project) moduleDocs(module string) string {
	if qualified := path.Join(DocsDir, path.Base(path.Dir(module))+"_"+moduleName(module)); p.Files.HasDir(qualified) {
		return qualified
	}
	return path.Join(DocsDir, moduleName(module))
}

// Named returns the files with this base name that are not ignored.
func (p *Project) Named(base string) []string {
	ext := path.Ext(base)
	byName := Cached(p, "", "named "+ext, func() map[string][]string {
		byName := map[string][]string{}
		for _, name := range p.Files.Paths() {
			if strings.HasSuffix(name, ext) {
				byName[path.Base(name)] = append(byName[path.Base(name)], name)
			}
		}
		return byName
	})
	return filter(byName[base], func(name string) bool { return !p.Ignored(name) })
}

// findFile returns the file in a folder that has this name in any letter case, or "".
func (p *Project) findFile(dir, base string) string {
	if exact := path.Join(dir, base); p.Files.Has(exact) {
		return exact
	}
	files, _ := p.Files.Children(dir)
	for _, name := range files {
		if strings.EqualFold(path.Base(name), base) {
			return name
		}
	}
	return ""
}
