package project

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
)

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
	case hasFolder(dir+"/", nativeFolders...) || !p.Files.HasDir(dir):
		return false
	case path.Dir(dir) == DocsDir || p.isConfiguredFolder(dir):
		return true
	case IsTest(dir+"/") || hasFolder(dir+"/", "template", "templates"):
		return false
	case p.hasNativeLayout(dir):
		return !slices.Contains([]string{"common", "utils"}, name[strings.LastIndexByte(name, '_')+1:]) && name != "inc" && name != "include"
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
	return slices.ContainsFunc(nativeFolders, func(folder string) bool { return p.Files.HasDir(path.Join(dir, folder)) }) || p.singleSource(dir) != ""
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
		case slices.Contains([]string{"ops", "src", "csrc"}, strings.TrimRight(op.Name, "0123456789")) && path.Dir(dir) != ".":
			// Such a folder holds the kernels of the one above it, and its own name says nothing.
			op.Name = path.Base(path.Dir(dir)) + "_" + op.Name
		}
		return op
	})
}
