package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Declaration returns the head of the host function.
func (p *program) Declaration() string {
	returns := cmp.Or(strings.Join(slices.Repeat([]string{"at::Tensor"}, len(p.Outputs)), ", "), "void")
	if len(p.Outputs) > 1 {
		returns = "std::tuple<" + returns + ">"
	}
	var parameters []string
	for _, v := range p.Arguments {
		parameters = append(parameters, v.Cpp())
	}
	return wrapped(returns+" "+p.Name+"(", parameters)
}

// Return returns the statement that ends the host function.
func (p *program) Return() string {
	results := p.Results()
	if len(p.Outputs) > 1 {
		results = "{" + results + "}"
	}
	return strings.TrimSpace("return "+results) + ";"
}

// ScalarType returns ATen's constant for a dtype.
func (*program) ScalarType(name string) string { return "at::" + dtype.Of(name).ATen }

// budget has a C++ expression for each field of the plan's budgets, or "" for one that is always zero.
type budget struct{ Coefficient, Extra, Fixed, Tile string }

// Budget returns what the buffers take.
func (p *program) Budget() budget {
	narrow, wide := p.Plan.Budgets[vector.Narrow], p.Plan.Budgets[vector.Wide]
	narrow, wide = cmp.Or(narrow, wide), cmp.Or(wide, narrow)
	bySize := func(narrow, wide int64) string {
		switch {
		case narrow != wide:
			return fmt.Sprintf("dtypeSize == 2 ? %d : %d", narrow, wide)
		case narrow == 0:
			return ""
		}
		return fmt.Sprint(narrow)
	}
	return budget{bySize(narrow.Coefficient, wide.Coefficient), bySize(narrow.Extra, wide.Extra), bySize(narrow.Fixed, wide.Fixed), bySize(narrow.Tile, wide.Tile)}
}

// Launch returns the host's call of the kernel.
func (p *program) Launch() string {
	passed := p.parameters(func(x parameter) string { return x.onHost })
	return wrapped("    "+launch.KernelCommand+"(", slices.Concat([]string{p.Name + "_kernel", "blockDim"}, passed, []string{"dtypeKey"}))
}

// Sized returns the variable whose sizes the outputs and the tiling follow.
func (p *program) Sized() string {
	if p.BroadcastsBothWays() {
		return p.First().Name + "Dense"
	}
	return p.First().Name
}

// Dense returns the expression for an input as the kernel takes it.
func (p *program) Dense(v spec.Value) string {
	switch {
	case v.Name == p.First().Name && p.BroadcastsBothWays():
		return "at::broadcast_tensors({" + spec.List(p.Inputs()) + "})[0].contiguous()"
	case v.IsBroadcast():
		return v.Name + ".expand(" + p.Sized() + ".sizes()).contiguous()"
	}
	return v.Name + ".contiguous()"
}

// Options returns those of an output.
func (p *program) Options(v spec.Value) string {
	if v.Dtype != "" {
		return p.Lead().Name + ".options().dtype(" + p.ScalarType(v.Dtype) + ")"
	}
	return p.Lead().Name + ".options()"
}

// ShapeLines returns the statements that put the shape of a derived tensor into a vector.
func (p *program) ShapeLines(v spec.Value) []string {
	terms, x := p.Terms(v, "/"), p.First().Name
	list := func(terms []spec.Term) string {
		return "{" + strings.Join(xslices.Map(terms, func(t spec.Term) string { return t.In(x + ".size(%d)") }), ", ") + "}"
	}
	open := slices.IndexFunc(terms, func(t spec.Term) bool { return t.Size == "" })
	if open < 0 {
		return []string{fmt.Sprintf("std::vector<int64_t> %sShape%s;", v.Name, list(terms))}
	}
	from, after := terms[open].Axis, terms[open].After
	lines := []string{fmt.Sprintf("std::vector<int64_t> %sShape = %s.sizes().slice(%d, %[2]s.dim() - %[4]d).vec();", v.Name, x, from, from+after)}
	for end, part := range [][]spec.Term{terms[:open], terms[open+1:]} {
		if len(part) > 0 {
			lines = append(lines, fmt.Sprintf("%[1]sShape.insert(%[1]sShape.%[2]s(), %[3]s);", v.Name, []string{"begin", "end"}[end], list(part)))
		}
	}
	return lines
}
