package code

import (
	"cmp"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/catlass"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// nativeNames are those of the generated host and kernel.
const nativeNames = `count platform pipe op T Real inputType dtypeKey dtypeSize coreNum ubSize ubBytes bufferCoefficient unlistedBytes blockDim
	tileLength tileUnit totalLength lineLength blockLength blockStart rowLength longestRow totalRows blockRows firstRow`

func (p *program) addNative(draft *authoring.Draft) error {
	if err := p.reserve(nativeNames); err != nil {
		return err
	}
	root := p.Root()
	p.Library = library.Of(root)
	host, kernel := "host.cpp.tmpl", "kernel.cpp.tmpl"
	var err error
	switch {
	case p.IsCatlass():
		host = "catlass_host.cpp.tmpl"
		kernel, err = p.planCatlass()
	case !p.Doc.WithoutUB().IsZero():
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
		draft.Notes = append(draft.Notes, message.New("the host includes %s, so its folder must be on the include path", helper.Path))
	}
	draft.Files = append(draft.Files, p.file(path.Join(p.Dir, "op_host", p.Name+".cpp"), host))
	if kernel != "" {
		draft.Files = append(draft.Files, p.file(path.Join(p.Dir, "op_kernel", p.Name+".cpp"), kernel))
	}
	draft.Files = append(draft.Files, p.testFile(path.Join(root.Dir, "tests")))
	return nil
}

// planCatlass returns the kernel's template.
func (p *program) planCatlass() (template string, err error) {
	if p.Matmul = p.matmul(); p.Matmul != nil {
		return "matmul_kernel.cpp.tmpl", p.reserve("product")
	}
	p.Example, err = catlass.Read(p.Operator.Operator, p.Doc.CatlassExample.Text)
	return "catlass_kernel.cpp.tmpl", err
}

// NumberType returns the type in which the kernel takes a number.
func (*program) NumberType(v spec.Value) string {
	return cmp.Or(map[string]string{"int": "int64_t", "bool": "int64_t"}[v.Type], "float")
}

// parameter is one of the kernel's, with the host's variable that is passed for it.
type parameter struct{ kind, name, onHost string }

// parameters writes each of the kernel's parameters in a form.
func (p *program) parameters(form func(parameter) string) []string {
	var all []string
	for _, v := range p.Inputs() {
		all = append(all, form(parameter{"GM_ADDR", v.Name + "Address", v.Name + "Dense"}))
	}
	for _, v := range p.Outputs {
		all = append(all, form(parameter{"GM_ADDR", v.Name + "Address", v.Name}))
	}
	if p.Matmul != nil && p.Matmul.HasEpilogue() {
		all = append(all, form(parameter{"GM_ADDR", "productAddress", "product"}))
	}
	sizes := []string{"totalLength", "blockLength", "tileLength"}
	if p.IsCatlass() {
		sizes = p.sizes()
	} else if p.RowWise {
		sizes = []string{"totalRows", "blockRows", "rowLength", "tileLength"}
		sizes = append(sizes, xslices.Map(p.RowSizes(), func(size rowSize) string { return size.Name })...)
	}
	for _, name := range sizes {
		all = append(all, form(parameter{"int64_t", name, name}))
	}
	for _, v := range p.Numbers() {
		all = append(all, form(parameter{p.NumberType(v), v.Name, v.Name + "Value"}))
	}
	return all
}

// Declaring completes the opening of a function with the kernel's parameters, and then any others.
func (p *program) Declaring(opening string, others ...string) string {
	return wrapped(opening, append(p.parameters(func(x parameter) string { return x.kind + " " + x.name }), others...))
}

// Passing completes the opening of a call with the kernel's parameters.
func (p *program) Passing(opening string) string {
	return wrapped(opening, p.parameters(func(x parameter) string { return x.name }))
}

// ReducesRows reports whether an output has one element for each row.
func (p *program) ReducesRows() bool { return slices.ContainsFunc(p.Outputs, spec.Value.IsSingle) }
