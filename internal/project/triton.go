package project

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// IsTritonAscend reports whether a Python module uses Triton, and for an Ascend chip rather than a GPU.
func (p *Project) IsTritonAscend(module string) bool {
	return Cached(p, module+"/", "triton-ascend", func() bool {
		globs := p.Config.TritonPaths
		if len(globs) > 0 && !config.Matches(globs, module) || !p.mentions(module, "triton") {
			return false
		}
		text, _ := p.Text(module)
		switch {
		case len(globs) > 0 || hasWord(module, ascendWords):
			return true
		case hasWord(module, gpuWords):
			return false
		case hasWord(text, ascendWords):
			return true
		}
		return !hasWord(text, gpuWords) && !p.hasGPUBackend()
	})
}

var (
	ascendWords = []string{"ascend", "npu", "cann"}
	gpuWords    = []string{"cuda", "cu", "nvidia", "rocm", "amd"}
)

func hasWord(text string, words []string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		// "cu" counts only as a file's extension; in code it is short for "cumulative".
		if slices.Contains(words, strings.ToLower(word)) && (word != "cu" || strings.HasSuffix(text, ".cu")) {
			return true
		}
	}
	return false
}

func (p *Project) hasGPUBackend() bool {
	return Cached(p, "", "gpu backend", func() bool {
		return slices.ContainsFunc(p.Files.Paths(), func(name string) bool { return hasWord(name, gpuWords) && !p.Ignored(name) })
	})
}

// mentions looks for a word without decoding the file, so that an unrelated file in another encoding is no error.
func (p *Project) mentions(name, word string) bool {
	data, err := p.Files.ReadFile(name)
	if err != nil {
		if p.Files.Has(name) {
			p.Refuse(name, err)
		}
		return false
	}
	return strings.Contains(strings.ReplaceAll(string(data), "\x00", ""), word) // UTF-16 has a zero beside each letter
}

// isTritonOperator reports whether a module launches a Triton-Ascend kernel.
func (p *Project) isTritonOperator(module string) bool {
	return Cached(p, module+"/", "launches", func() bool {
		if IsTest(module) || !p.IsTritonAscend(module) {
			return false
		}
		if text, _ := p.Text(module); !strings.Contains(text, "](") {
			return false
		}
		file := p.Syntax(module)
		return file != nil && launchesKernel(file)
	})
}

func launchesKernel(file *syntax.File) bool {
	kernels := map[string]bool{}
	for decorator := range file.Root.All("decorator") {
		if strings.Contains(decorator.Text(), "jit") {
			kernels[decorator.Parent.Field("definition").Field("name").Text()] = true
		}
	}
	for call := range file.Root.All("call") {
		launch := call.Field("function")
		if name := launch.Field("value").Text(); launch.Is("subscript") &&
			(kernels[name] || strings.Contains(launch.Field("subscript").Text(), "grid") || strings.HasSuffix(name, "kernel")) {
			return true
		}
	}
	return false
}
