package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/dtype"
)

// branch is one dtype's way through the kernel's entry function.
type branch struct {
	Key int
	// Types are the kernel's template arguments, or empty where no kernel is generated for the dtype.
	Name, Types string
}

// Branches returns a branch for each dtype.
func (p *program) Branches() []branch {
	var branches []branch
	for key, name := range p.Dtypes {
		var types string
		if vector.Supports(name) {
			types = dtype.Of(name).Cpp[0]
		}
		switch {
		case p.Matmul != nil:
			types = dtype.Of(name).Cpp[0]
			if tiles, ok := p.Matmul.Tiles[name]; ok {
				types += ", " + tiles[0] + ", " + tiles[1]
			}
		case p.Example != nil && (dtype.Size(name) != vector.Narrow || !p.Example.Generic && name != "float16"):
			types = ""
		case p.Example != nil || types == "" || p.Real() == "float":
		case name == "int32":
			types += ", int32_t"
		default:
			types += ", float"
		}
		branches = append(branches, branch{key, name, types})
	}
	return branches
}

// Real returns the type in which the kernel computes: a parameter of its template where that is not always float.
func (p *program) Real() string {
	if slices.Contains(p.Dtypes, "int32") {
		return "Real"
	}
	return "float"
}

// Narrow and Wide report whether the kernel takes elements of two bytes, and of four.
func (p *program) Narrow() bool { return p.Plan.Budgets[vector.Narrow] != nil }

func (p *program) Wide() bool { return p.Plan.Budgets[vector.Wide] != nil }

// Allocations returns the arguments of the InitBuffer calls for elements of one size only, or with zero those for all.
func (p *program) Allocations(only int64) []string {
	var calls []string
	for _, b := range p.Plan.Buffers {
		narrow, wide := b.Allocation(vector.Narrow), b.Allocation(vector.Wide)
		shared := narrow == wide || !p.Narrow() || !p.Wide()
		if call := b.Allocation(only); shared && only == 0 {
			calls = append(calls, cmp.Or(narrow, wide))
		} else if !shared && call != "" {
			calls = append(calls, call)
		}
	}
	return calls
}

// HasPaddedCopy reports whether the chip has DataCopyPad.
func (p *program) HasPaddedCopy() bool {
	return p.Chip.Family != chip.Inference && p.Chip.Family != chip.FirstGen
}

// Synchronises reports whether the body waits for the scalar unit.
func (p *program) Synchronises() bool { return strings.Contains(p.Plan.Body, "Synchronise<") }
