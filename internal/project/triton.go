package project

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// IsTritonAscend reports whether a Python module uses Triton, and for an Ascend chip rather than a GPU.
func (p *Project) IsTritonAscend(module string) bool {
	return Cached(p, module+"/", "triton-ascend", func() bool {
		globs := p.Config.TritonPathsFor(module)
		switch {
		case len(globs) > 0 && !config.Matches(globs, module), len(globs) == 0 && p.liesElsewhere(module):
			return false
		case p.Mentions(module, "triton"):
			return len(globs) > 0 || p.isForAscend(module)
		}
		// A module can launch another's kernel without a word of Triton.
		return p.Mentions(module, "](") && p.launches(module) && slices.ContainsFunc(p.Uses(module), func(used string) bool {
			return p.Mentions(used, "triton") && p.IsTritonAscend(used)
		})
	})
}

// liesElsewhere reports whether the path alone shows that a module is not for Ascend, which spares reading it.
// What lies outside a repository's Ascend backend serves other chips too, even where it knows of this one.
func (p *Project) liesElsewhere(module string) bool {
	if ascend, gpu := hasAscendWord(module), hasGPUWord(module); ascend != gpu {
		return gpu
	}
	return p.hasBackendFolders()
}

// isForAscend goes by the module's path, then by what its code calls, then by the rest of the repository.
func (p *Project) isForAscend(module string) bool {
	if hasAscendWord(module) && !hasGPUWord(module) {
		return true
	}
	text, _ := p.Text(module)
	ascend := naming.Contains(text, "torch_npu", "torch.npu", ".npu(", `"npu`, `'npu`, "extra.cann", "extra import cann", "extra.ascend",
		"vectorcore", "aicore", "care_padding", "multibuffer")
	gpu := naming.Contains(text, "torch.cuda", ".cuda(", ".is_cuda", `"cuda`, `'cuda`, "extra.cuda", "extra.hip")
	if ascend || gpu {
		return ascend
	}
	followsWorkflow := Stem(module) == path.Base(path.Dir(module)) && p.findFile(path.Dir(module), "design.md") != ""
	return followsWorkflow || !p.hasGPUBackend()
}

func hasWord(name string, words ...string) bool {
	runs := naming.LetterRuns(name)
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(runs, strings.ToLower(word)) })
}

func hasAscendWord(name string) bool { return hasWord(name, "ascend", "npu", "cann") }

func hasGPUWord(name string) bool { return hasWord(name, "cuda", "gpu", "nvidia", "rocm", "amd") }

func (p *Project) hasGPUBackend() bool {
	return Cached(p, "", "gpu backend", func() bool {
		return slices.ContainsFunc(p.Files.Paths(), func(name string) bool {
			return (strings.HasSuffix(name, ".cu") || IsSource(name) && hasGPUWord(name)) && !IsTest(name) && !p.Ignored(name)
		})
	})
}

// hasBackendFolders reports whether the repository keeps Triton code for Ascend in a folder beside that of a GPU.
func (p *Project) hasBackendFolders() bool {
	return Cached(p, "", "backend folders", func() bool {
		last := ""
		return slices.ContainsFunc(p.Files.Paths(), func(name string) bool {
			dir := path.Dir(name)
			if !IsPython(name) || dir == last {
				return false
			}
			if last = dir; !hasWord(path.Base(dir), "ascend", "npu") || path.Dir(dir) == "." || IsTest(name) || p.Ignored(name) {
				return false
			}
			_, siblings := p.Files.Children(path.Dir(dir))
			return slices.ContainsFunc(siblings, func(sibling string) bool { return hasGPUWord(path.Base(sibling)) }) &&
				slices.ContainsFunc(p.Files.Under(dir), func(file string) bool { return IsPython(file) && p.Mentions(file, "triton") })
		})
	})
}

// isTritonOperator reports whether a module launches a Triton-Ascend kernel.
func (p *Project) isTritonOperator(module string) bool {
	return Cached(p, module+"/", "launches", func() bool {
		return !IsTest(module) && p.IsTritonAscend(module) && p.launches(module)
	})
}

func (p *Project) launches(module string) bool {
	if text, _ := p.Text(module); !strings.Contains(text, "](") {
		return false
	}
	file := p.Syntax(module)
	return file != nil && launchesKernel(file)
}

func launchesKernel(file *syntax.File) bool {
	kernels := map[string]bool{}
	for _, kernel := range python.Jitted(file) {
		kernels[kernel.Field("name").Text()] = true
	}
	for call := range file.Root.All("call") {
		if callee := call.Field("function"); callee.Is("subscript") && kernels[callee.Field("value").Text()] || LooksLikeLaunch(call) {
			return true
		}
	}
	return false
}

// LooksLikeLaunch tells the Python call kernel[grid](...) from table[key](...) by its words alone.
func LooksLikeLaunch(call *syntax.Node) bool {
	callee := call.Field("function")
	if !callee.Is("subscript") {
		return false
	}
	name, grid := strings.ToLower(callee.Field("value").Text()), callee.Field("subscript")
	return strings.Contains(strings.ToLower(grid.Text()), "grid") || grid.Is("lambda") || strings.HasSuffix(name, "kernel") ||
		grid.Is("tuple") && (len(grid.Operands()) == 1 || hasWord(name, "kernel"))
}
