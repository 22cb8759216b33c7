package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/launch"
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
