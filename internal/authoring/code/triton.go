package code

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// tritonNames are those of the generated module.
const tritonNames = "tl triton grid cores mask offsets start first row rows width total min range BLOCK TILE_ELEMENTS"

func (p *program) addTriton(draft *authoring.Draft) error {
	if err := p.reserve(tritonNames + " " + p.Name); err != nil {
		return err
	}
	draft.Files = []authoring.File{p.file(p.module(), "triton.py.tmpl"), p.testFile(path.Dir(p.module()))}
	return nil
}

func (p *program) module() string { return cmp.Or(p.Module, path.Join(p.Dir, p.Name+".py")) }

// Formula returns the statements that compute the outputs: a fence of the design that Triton can run as it is, else a mark.
func (p *program) Formula() string {
	known := append(spec.Names(append(p.Inputs(), p.Numbers()...)), "tl", "mask")
	if p.RowWise {
		known = append(known, "width")
	}
	// With these a formula can load a part of a row for itself.
	known = slices.Concat(known, []string{"start", "offsets"}, xslices.Map(p.Inputs(), func(v spec.Value) string { return v.Name + "_ptr" }))
	for _, code := range p.Doc.Pseudocode {
		formula := spec.ParsePython(code.Text)
		if formula == nil || !strings.HasPrefix(code.Language, "py") || formula.Has("import_statement", "import_from_statement", "function_definition") {
			continue
		}
		if len(spec.FreeNames(formula, known)) == 0 && spec.Assigns(formula, p.Outputs) {
			return strings.TrimSpace(formula.File().Text)
		}
	}
	var lines []string
	for _, v := range p.Outputs {
		value := p.First().Name
		if v.IsSingle() {
			value = "tl.sum(" + value + ", axis=0)"
		}
		lines = append(lines, v.Name+" = "+value+"  # "+p.Gap("write the formula for %s", v.Name))
	}
	return strings.Join(lines, "\n")
}

// Widest returns the length of the longest row of any tensor.
func (p *program) Widest() string {
	return slices.MaxFunc(p.Tensors(), func(a, b spec.Value) int { return cmp.Compare(a.Share(), b.Share()) }).Width("width", "//")
}

// place returns the pointers to a tensor's part of the tile, and their mask unless there is one element.
func (p *program) place(v spec.Value) (pointers, mask string) {
	row, width := bracketed(p.rowOf(v, "row", "//", "_repeat", "_period")), v.Width("width", "//")
	pointers, mask = v.Name+"_ptr", "mask"
	if width != "width" {
		mask = "offsets < " + width
	}
	switch {
	case v.IsSingle() && v.IsShared:
		return pointers, ""
	case v.IsSingle():
		return pointers + " + " + row, ""
	case v.IsPerColumn(), v.IsShared:
		return pointers + " + offsets", mask
	case v.IsDerived():
		return fmt.Sprintf("%s + tl.cast(%s, tl.int64) * %s + offsets", pointers, strings.Trim(row, "()"), bracketed(width)), mask
	}
	return pointers + " + start + offsets", mask
}

// Load returns the statement that reads an input's part of the tile. Floats are widened.
func (p *program) Load(v spec.Value) string {
	pointers, mask := p.place(v)
	arguments, closing := []string{pointers}, ")"
	if mask != "" {
		arguments = append(arguments, "mask="+mask, "other=0")
	}
	if spec.IsFloating(v.Dtype) || v.Dtype == "" && !p.HasIntegers() {
		closing += ".to(tl.float32)"
	}
	return inLoop(v.Name+" = tl.load(", arguments, closing)
}

// Store returns the statement that writes an output's part of the tile.
func (p *program) Store(v spec.Value) string {
	pointers, mask := p.place(v)
	arguments := []string{pointers, fmt.Sprintf("%[1]s.to(%[1]s_ptr.dtype.element_ty)", v.Name)}
	if mask != "" {
		arguments = append(arguments, "mask="+mask)
	}
	return inLoop("tl.store(", arguments, ")")
}

// inLoop writes a call in the kernel's loop, with each argument on a line of its own where 120 columns are too few.
func inLoop(opening string, arguments []string, closing string) string {
	const indent = "        "
	if line := indent + opening + strings.Join(arguments, ", ") + closing; len(line) <= 120 {
		return line
	}
	return authoring.Indent(indent, opening+"\n    "+strings.Join(arguments, ",\n    ")+",\n"+closing)
}
