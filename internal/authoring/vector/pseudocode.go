package vector

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// pseudocode returns the fences for float32. A design may give others for two-byte dtypes, which only add casts,
// and others again for the host or the loop.
func (p *Plan) pseudocode() string {
	fences := slices.DeleteFunc(slices.Clone(p.op.Doc.Pseudocode), func(code design.Pseudocode) bool { return !code.AscendC })
	for _, unwanted := range []func(design.Pseudocode) bool{
		func(code design.Pseudocode) bool {
			return strings.Contains(code.Text, "CopyIn(") || strings.Contains(code.Text, "TORCH_CHECK")
		},
		func(code design.Pseudocode) bool { return !slices.Contains([]string{"cpp", "c++", "c"}, code.Language) },
		func(code design.Pseudocode) bool {
			return len(code.Dtypes) > 0 && !slices.Contains(code.Dtypes, "float32")
		},
		func(code design.Pseudocode) bool { return strings.Contains(code.Text, "CAST_NONE") },
	} {
		if rest := slices.DeleteFunc(slices.Clone(fences), unwanted); len(rest) > 0 {
			fences = rest
		}
	}
	var texts []string
	for _, fence := range fences {
		if slices.Equal(fence.Dtypes, fences[0].Dtypes) {
			texts = append(texts, strings.TrimSpace(unwrapped(fence.Text)))
		}
	}
	return strings.Join(texts, "\n")
}

// unwrapped returns the body of a fence that is one function, such as Compute itself.
func unwrapped(code string) string {
	file, err := syntax.ParseCpp(code)
	if err != nil || len(file.Root.Operands()) != 1 || !file.Root.First().Is("function_definition") || file.Root.Broken {
		return code
	}
	inner := strings.TrimSuffix(strings.TrimPrefix(file.Root.First().Field("body").Text(), "{"), "}")
	first := strings.TrimLeft(inner, "\n")
	return strings.ReplaceAll(inner, "\n"+first[:len(first)-len(strings.TrimLeft(first, " \t"))], "\n")
}

// foldCode replaces full-width punctuation, but not in comments.
func foldCode(code string) string {
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		statement, _, _ := strings.Cut(line, "//")
		lines[i] = markdown.Fold(statement) + line[len(statement):]
	}
	return strings.Join(lines, "\n")
}
