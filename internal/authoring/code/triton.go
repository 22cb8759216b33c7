package code

import (
	"cmp"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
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
		if v.IsPerRow() {
			value = "tl.sum(" + value + ", axis=0)"
		}
		lines = append(lines, v.Name+" = "+value+"  # "+p.Gap("write the formula for %s", v.Name))
	}
	return strings.Join(lines, "\n")
}
