package code

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// example is the components that a Catlass example assembles, read from the user's own clone.
type example struct {
	Path              string
	Includes, Aliases []string
	// Kernel is the alias of the assembled kernel. Basic marks BasicMatmul, whose parameters are known.
	Kernel string
	Basic  bool
	// Generic means that the example's half has become the template's T.
	Generic bool
}

func (p *program) readExample() (*example, error) {
	named, disk, root := p.Doc.CatlassExample, p.Project.Disk, p.Root().Dir
	var sources []string
	for _, clone := range []string{path.Join(root, p.Project.Config.CatlassPath), path.Join(root, "third_party/catlass"), "third_party/catlass"} {
		for _, pattern := range []string{named.Text, "*_" + named.Text} {
			found, _ := fs.Glob(disk, path.Join(clone, "examples", pattern, "*.cpp")) // the name is one word
			sources = append(sources, found...)
		}
	}
	for _, name := range sources {
		data, err := view.ReadBounded(disk, name)
		if err != nil {
			return nil, err
		}
		text, err := textfile.Decode(data)
		if err != nil {
			return nil, message.Errorf("%s: %w", name, err)
		}
		if e := componentsOf(name, text); e.Kernel != "" {
			return e, nil
		}
	}
	return &example{Path: "examples/" + named.Text, Includes: []string{`#include "catlass/catlass.hpp"`}}, nil
}

// componentsOf takes an example's Catlass headers and its type aliases, as far as the first kernel. What follows is for a host.
func componentsOf(name, text string) *example {
	e := &example{Path: name}
	var defined []string
	start := -1
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Kind == syntax.Directive && strings.Contains(token.Text, `"catlass/`) && !strings.Contains(token.Text, "/device/"),
			token.Kind == syntax.Directive && strings.Contains(token.Text, `"tla/`):
			e.Includes = append(e.Includes, strings.TrimSpace(token.Text))
		case token.Text == "using" || token.Text == "constexpr":
			start = token.Start
		case token.Text == "{" && start >= 0 && !strings.Contains(text[start:token.Start], "="):
			start = -1
		case token.Text == ";" && start >= 0:
			statement := strings.Join(strings.Fields(text[start:token.Start+1]), " ")
			head, value, _ := strings.Cut(statement, " =")
			alias := head[strings.LastIndexByte(head, ' ')+1:]
			start = -1
			if value == "" || slices.Contains(defined, alias) || strings.Contains(statement, "Options") {
				continue
			}
			if words := slices.Collect(markdown.Words(statement)); slices.Contains(words, "half") {
				statement, e.Generic = strings.NewReplacer("<half", "<T", " half;", " T;", " half,", " T,", " half>", " T>").Replace(statement), true
			}
			e.Aliases, defined = append(e.Aliases, statement), append(defined, alias)
			if strings.Contains(value, "Kernel::") {
				e.Kernel, e.Basic = alias, strings.Contains(value, "Kernel::BasicMatmul<")
				return e
			}
		}
	}
	return e
}

// sizes returns the variables for the named dimensions of a Catlass operator's inputs.
func (p *program) sizes() []string {
	var sizes []string
	for _, axis := range p.Axes() {
		sizes = append(sizes, "size"+axis)
	}
	return sizes
}

// SizeLines returns the host's statements that read each named dimension, and check it wherever else it occurs.
func (p *program) SizeLines() []string {
	var lines, seen []string
	for _, v := range p.Inputs() {
		if p.Axes() == nil || v.Shape() == nil {
			continue
		}
		message := fmt.Sprintf("%s: %s must have the shape [%s]", p.Name, v.Name, strings.Join(v.Shape(), ", "))
		if v.Name != p.First().Name { // its rank is among the limits
			lines = append(lines, fmt.Sprintf("TORCH_CHECK(%s.dim() == %d, %q);", v.Name, len(v.Shape()), message))
		}
		for i, size := range p.dimensions(v.Shape()) {
			if slices.Contains(p.sizes(), size) && !slices.Contains(seen, size) {
				lines, seen = append(lines, fmt.Sprintf("int64_t %s = %s.size(%d);", size, v.Name, i)), append(seen, size)
			} else {
				lines = append(lines, fmt.Sprintf("TORCH_CHECK(%s.size(%d) == %s, %q);", v.Name, i, size, message))
			}
		}
	}
	return lines
}

// dimensions returns a shape in the host's variables, or nil if it has a size that the inputs do not give.
func (p *program) dimensions(shape []string) []string {
	sizes := slices.Clone(shape)
	for i, name := range shape {
		if slices.Contains(p.Axes(), name) {
			sizes[i] = "size" + name
		} else if strings.Trim(name, "0123456789") != "" {
			return nil
		}
	}
	return sizes
}

// Dimensions returns a shape as a C++ list, or "".
func (p *program) Dimensions(shape []string) string { return strings.Join(p.dimensions(shape), ", ") }

// Product returns M, N and K where the operator is the example's plain product of two matrices, else nil.
func (p *program) Product() []string {
	inputs := p.Inputs()
	if p.Workflow() != project.Catlass || !p.Example.Basic || len(inputs) != 2 || len(p.Outputs) != 1 || len(p.Axes()) != 3 {
		return nil
	}
	a, b, c := p.dimensions(inputs[0].Shape()), p.dimensions(inputs[1].Shape()), p.dimensions(p.Outputs[0].Shape())
	if len(a) != 2 || len(b) != 2 || a[1] != b[0] || !slices.Equal(c, []string{a[0], b[1]}) {
		return nil
	}
	return []string{a[0], b[1], a[1]}
}
