package code

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
)

func (p *page) addNative(draft *authoring.Draft) error {
	if err := p.reserve("count platform pipe op T dtypeKey dtypeSize tileLength totalLength blockLength blockDim rowLength totalRows blockRows coreNum ubSize"); err != nil {
		return err
	}
	root := p.Root()
	p.Library = library.Of(root)
	host, kernel := "host.cpp.tmpl", "kernel.cpp.tmpl"
	var err error
	switch {
	case p.Workflow() == project.Catlass:
		host, kernel = "catlass_host.cpp.tmpl", "catlass_kernel.cpp.tmpl"
		p.Example, err = p.readExample()
	case p.Doc.WithoutUB() != "":
		host, kernel = "plain_host.cpp.tmpl", ""
	default:
		if p.Plan, err = vector.New(p.Operator); err == nil {
			draft.Notes, p.gaps = p.Plan.Notes, p.Plan.Gaps
		}
	}
	if err != nil {
		return err
	}
	if p.Library.LaunchHeader == "" {
		helper := library.LaunchHelper(root.Dir)
		p.Library.LaunchHeader, draft.Files = path.Base(helper.Path), append(draft.Files, helper)
		draft.Notes = append(draft.Notes, "the host includes "+helper.Path+", so its folder must be on the include path")
	}
	draft.Files = append(draft.Files, p.file(path.Join(p.Dir, "op_host", p.Name+".cpp"), host))
	if kernel != "" {
		draft.Files = append(draft.Files, p.file(path.Join(p.Dir, "op_kernel", p.Name+".cpp"), kernel))
	}
	draft.Files = append(draft.Files, p.testFile(path.Join(root.Dir, "tests")))
	return nil
}

// testFile returns the operator's test, in a folder unless it already has one. The code does not wait for a person's test to go.
func (p *page) testFile(dir string) authoring.File {
	name := path.Join(dir, "test_"+p.Name+".py")
	if tests := p.Tests(); len(tests) > 0 {
		name = tests[0]
	}
	file := p.file(name, "test.py.tmpl")
	file.Optional = true
	return file
}

// Declaration returns the head of the host function.
func (p *page) Declaration() string {
	returns := "std::tuple<" + strings.Join(slices.Repeat([]string{"at::Tensor"}, len(p.Outputs)), ", ") + ">"
	if len(p.Outputs) < 2 {
		returns = []string{"void", "at::Tensor"}[len(p.Outputs)]
	}
	var parameters []string
	for _, v := range p.Arguments {
		parameters = append(parameters, v.Cpp())
	}
	return wrapped(returns+" "+p.Name+"(", parameters) + ")"
}

// Return returns the statement that ends the host function.
func (p *page) Return() string {
	results := strings.Join(spec.Names(p.Outputs), ", ")
	if len(p.Outputs) > 1 {
		results = "{" + results + "}"
	}
	return strings.TrimSpace("return "+results) + ";"
}

// ScalarType returns ATen's constant for a dtype.
func (*page) ScalarType(name string) string {
	return "at::k" + cmp.Or(map[string]string{
		"float16": "Half", "bfloat16": "BFloat16", "float32": "Float", "float64": "Double", "int8": "Char", "uint8": "Byte", "int16": "Short",
		"int32": "Int", "int64": "Long", "uint16": "UInt16", "uint32": "UInt32", "uint64": "UInt64",
	}[name], strings.ToUpper(name[:1])+name[1:])
}

// branch is one dtype's way through the kernel's entry function.
type branch struct {
	Key int
	// Types are the kernel's template arguments, or empty where no kernel is generated for the dtype.
	Name, Types string
}

// Branches returns a branch for each dtype.
func (p *page) Branches() []branch {
	var branches []branch
	for key, name := range p.Dtypes {
		types := map[string]string{"float32": "float", "float16": "half", "bfloat16": "bfloat16_t", "int32": "int32_t"}[name]
		switch {
		case p.Example != nil && (dtype.Size(name) != 2 || !p.Example.Generic && name != "float16"):
			types = ""
		case p.Example == nil && types != "" && p.Real() != "float":
			types += map[bool]string{true: ", int32_t", false: ", float"}[name == "int32"]
		}
		branches = append(branches, branch{key, name, types})
	}
	return branches
}

// Real returns the type in which the kernel computes: a parameter of its template where that is not always float.
func (p *page) Real() string {
	if slices.Contains(p.Dtypes, "int32") {
		return "Real"
	}
	return "float"
}

// Narrow and Wide report whether the kernel takes elements of two bytes, and of four.
func (p *page) Narrow() bool { return p.Plan.Budgets[2] != nil }
func (p *page) Wide() bool   { return p.Plan.Budgets[4] != nil }

// Budget returns a C++ expression for a field of the plan's budgets, or "" if it is always zero.
func (p *page) Budget(field string) string {
	var values []int64
	for _, size := range []int64{2, 4} {
		if b := p.Plan.Budgets[size]; b != nil {
			values = append(values, map[string]int64{"coefficient": b.Coefficient, "extra": b.Extra, "fixed": b.Fixed, "tile": b.Tile}[field])
		}
	}
	switch values = slices.Compact(values); {
	case len(values) == 2:
		return fmt.Sprintf("dtypeSize == 2 ? %d : %d", values[0], values[1])
	case values[0] == 0:
		return ""
	}
	return fmt.Sprint(values[0])
}

// Allocations returns the arguments of the InitBuffer calls for elements of one size only, or with zero those for all.
func (p *page) Allocations(only int64) []string {
	var calls []string
	for _, b := range p.Plan.Buffers {
		narrow, wide := b.Allocation(2), b.Allocation(4)
		shared := narrow == wide || !p.Narrow() || !p.Wide()
		if call := b.Allocation(only); shared && only == 0 {
			calls = append(calls, cmp.Or(narrow, wide))
		} else if !shared && call != "" {
			calls = append(calls, call)
		}
	}
	return calls
}

// NumberType returns the type in which the kernel takes a number.
func (*page) NumberType(v spec.Value) string {
	return cmp.Or(map[string]string{"int": "int64_t", "bool": "int64_t"}[v.Type], "float")
}

// parameters returns the kernel's parameters as their type, their name, and the host's variable.
func (p *page) parameters() [][3]string {
	var all [][3]string
	for _, v := range p.Inputs() {
		all = append(all, [3]string{"GM_ADDR", v.Name + "Address", v.Name + "Dense"})
	}
	for _, v := range p.Outputs {
		all = append(all, [3]string{"GM_ADDR", v.Name + "Address", v.Name})
	}
	sizes := []string{"totalLength", "blockLength", "tileLength"}
	if p.Example != nil {
		sizes = p.Sizes()
	} else if p.RowWise {
		sizes = []string{"totalRows", "blockRows", "rowLength", "tileLength"}
	}
	for _, name := range sizes {
		all = append(all, [3]string{"int64_t", name, name})
	}
	for _, v := range p.Numbers() {
		all = append(all, [3]string{p.NumberType(v), v.Name, v.Name + "Value"})
	}
	return all
}

// List writes the kernel's parameters after an opening, as "declared", as "passed" on, or as the "host" has them; then any others.
func (p *page) List(opening, form string, others ...string) string {
	var items []string
	for _, parameter := range p.parameters() {
		items = append(items, map[string]string{"declared": parameter[0] + " " + parameter[1], "passed": parameter[1], "host": parameter[2]}[form])
	}
	if form == "host" {
		items = append([]string{p.Name + "_kernel", "blockDim"}, items...)
	}
	return wrapped(opening, append(items, others...)) + ")"
}

// Global returns where a tensor's part of the current tile lies in global memory.
func (p *page) Global(v *spec.Value) string {
	switch {
	case !p.RowWise:
		return v.Name + "Gm[offset]"
	case v.IsPerColumn():
		return v.Name + "Gm"
	case v.IsPerRow():
		return v.Name + "Gm[row]"
	}
	return v.Name + "Gm[row * count]"
}

// Count returns the elements of a tensor's part of a tile.
func (*page) Count(v *spec.Value) string {
	if v.IsPerRow() {
		return "1"
	}
	return "count"
}

// HasPaddedCopy reports whether the chip has DataCopyPad.
func (p *page) HasPaddedCopy() bool {
	return p.Chip.Family != chip.Inference && p.Chip.Family != chip.FirstGen
}

// ReducesRows reports whether an output has one element for each row.
func (p *page) ReducesRows() bool { return slices.ContainsFunc(p.Outputs, spec.Value.IsPerRow) }

// Synchronises reports whether the body waits for the scalar unit.
func (p *page) Synchronises() bool { return strings.Contains(p.Plan.Body, "Synchronise<") }
