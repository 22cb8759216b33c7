package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

func (p *page) addTriton(draft *authoring.Draft) error {
	if err := p.reserve("tl torch triton grid cores mask offsets columns start first row rows width total " + p.Name); err != nil {
		return err
	}
	draft.Files = []authoring.File{p.file(p.module(), "triton.py.tmpl"), p.testFile(path.Dir(p.module()))}
	return nil
}

func (p *page) module() string { return cmp.Or(p.Module, path.Join(p.Dir, p.Name+".py")) }

// Formula returns the statements that compute the outputs: a fence of the design that Triton can run as it is, else a mark.
func (p *page) Formula() string {
	known := append(spec.Names(append(p.Inputs(), p.Numbers()...)), "tl", "mask")
	if p.RowWise {
		known = append(known, "width")
	}
	for _, code := range p.Doc.Pseudocode {
		text := strings.TrimSpace(markdown.Fold(code.Text))
		file, err := syntax.ParsePython(text + "\n")
		if err != nil || file.Root.Broken || !strings.HasPrefix(code.Language, "py") || len(spec.FreeNames(file.Root, known)) > 0 || strings.Contains(text, "import ") {
			continue
		}
		var assigned []string
		for assignment := range file.Root.All("assignment") {
			assigned = slices.AppendSeq(assigned, markdown.Words(assignment.Field("left").Text()))
		}
		if !slices.ContainsFunc(p.Outputs, func(v spec.Value) bool { return !slices.Contains(assigned, v.Name) }) {
			return text
		}
	}
	var lines []string
	for _, v := range p.Outputs {
		value := p.First().Name
		if v.IsPerRow() {
			value = "tl.sum(" + value + ", axis=0)"
		}
		lines = append(lines, v.Name+" = "+value+"  # "+p.Gap("write the formula for %s", v.Name))
	}
	return strings.Join(lines, "\n")
}

// Parameters returns the wrapper's parameters.
func (p *page) Parameters() string {
	var parts []string
	for i, v := range p.Arguments {
		if v.KeywordOnly && !slices.Contains(parts, "*") {
			parts = append(parts, "*")
		}
		part := v.Name
		if annotation := map[string]string{"Tensor": "torch.Tensor", "float": "float", "Scalar": "float", "int": "int", "bool": "bool", "str": "str"}[v.Type]; annotation != "" {
			part += ": " + annotation
		}
		required := func(later spec.Value) bool { return later.Default == "" && !later.KeywordOnly }
		if v.Default != "" && !slices.ContainsFunc(p.Arguments[i:], required) {
			part += " = " + v.Default
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// Results returns the outputs' names.
func (p *page) Results() string { return strings.Join(spec.Names(p.Outputs), ", ") }

// HasIntegers reports whether a dtype would lose digits in float32.
func (p *page) HasIntegers() bool {
	return slices.ContainsFunc(p.Dtypes, func(name string) bool { return !strings.Contains(name, "float") })
}
