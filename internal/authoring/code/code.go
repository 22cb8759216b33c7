// Package code writes an operator's host, kernel and test from its design.
package code

import (
	"cmp"
	"embed"
	"fmt"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/project"
)

//go:embed templates
var templates embed.FS

// page is what the templates are filled with.
type page struct {
	*spec.Operator
	Library library.Library
	// Plan is nil but for a vector kernel, and Example but for a Catlass one.
	Plan    *vector.Plan
	Example *example
	gaps    authoring.Gaps
}

// Draft returns the operator's sources and its test.
func Draft(operator *project.Operator) (*authoring.Draft, error) {
	op, err := spec.Of(operator)
	if err != nil {
		return nil, err
	}
	p, draft := &page{Operator: op}, &authoring.Draft{}
	if op.Workflow() == project.Triton {
		err = p.addTriton(draft)
	} else {
		err = p.addNative(draft)
	}
	draft.Notes = append(draft.Notes, p.gaps...)
	return draft, err
}

// Skeleton returns the sources that a new operator in a folder starts with.
func Skeleton(name, dir string, workflow project.Workflow) []authoring.File {
	if workflow == project.Triton {
		return []authoring.File{authoring.Stamped(path.Join(dir, name+".py"), authoring.Render(templates, "skeleton.py.tmpl", name))}
	}
	text := authoring.Render(templates, "skeleton.cpp.tmpl", name)
	return []authoring.File{authoring.Stamped(path.Join(dir, "op_host", name+".cpp"), text), authoring.Stamped(path.Join(dir, "op_kernel", name+".cpp"), text)}
}

func (p *page) file(name, template string) authoring.File {
	return authoring.Stamped(name, authoring.Render(templates, template, p))
}

// Gap marks something that the design does not settle.
func (p *page) Gap(format string, args ...any) string { return p.gaps.Add(format, args...) }

// Class returns the operator's name in camel case.
func (p *page) Class() string { return vector.Camel(p.Name) }

// Call returns the arguments' names.
func (p *page) Call() string { return strings.Join(spec.Names(p.Arguments), ", ") }

// DtypeList returns the dtypes as prose.
func (p *page) DtypeList() string {
	last := len(p.Dtypes) - 1
	if last == 0 {
		return p.Dtypes[0]
	}
	return strings.Join(p.Dtypes[:last], ", ") + " or " + p.Dtypes[last]
}

// reserve refuses an argument whose name the generated code has for something else.
func (p *page) reserve(names string) error {
	for _, v := range append(p.Tensors(), p.Arguments...) {
		if spec.IsKeyword(v.Name) || strings.Contains(" "+names+" ", " "+v.Name+" ") {
			return authoring.Refusef("%s: the generated code cannot have an argument or result named %q; rename it in the design", p.DesignPath(), v.Name)
		}
	}
	return nil
}

// test is what the template of test_<op>.py needs.
type test struct {
	Import, Callee, Inputs, Shapes, Shape string
	Golden                                spec.Reference
	// Rejected is a dtype that the operator does not take.
	Rejected string
}

// Test returns the parts of the operator's own test.
func (p *page) Test() test {
	t := test{Inputs: p.MakeInputs(&p.gaps), Rejected: "float64"}
	var lack string
	if t.Golden, lack = p.TestedReference(); lack != "" {
		t.Golden.Code = fmt.Sprintf("def CPU_REF(%s):\n    raise NotImplementedError  # %s", p.Call(), p.Gap("write the test's reference: %s", lack))
	}
	for _, name := range []string{"int8", "int64", "int32"} {
		if !p.Doc.Dtypes.Has(name) {
			t.Rejected = name
		}
	}
	space, shapes := p.Space(0), []string{}
	for _, wish := range [][]int64{{7, 33}, {64, 256}} {
		if axes := p.Axes(); axes != nil {
			for wish = wish[:1]; len(wish) < len(axes); {
				wish = append(wish, wish[0]+16*int64(len(wish)))
			}
		}
		if shape := space.Fit(wish); shape != nil {
			shapes = append(shapes, spec.Tuple(shape))
		}
	}
	if len(shapes) == 0 {
		shapes = []string{"(8, 64)"}
	}
	t.Shapes, t.Shape = strings.Join(shapes, ", "), shapes[0]
	if p.Workflow() == project.Triton {
		t.Import, t.Callee = fmt.Sprintf("from %s import %s", project.Stem(p.module()), p.Name), p.Name
		return t
	}
	namespace := cmp.Or(p.Library.TorchNamespace, "npu")
	t.Callee = "torch.ops." + namespace + "." + p.Name
	t.Import = "import " + strings.Join(library.Modules(p.Operator.Operator), ", ") + "  # noqa: F401"
	if library.Modules(p.Operator.Operator) == nil {
		t.Import = "# " + p.Gap("import the package that loads torch.ops.%s in the test", namespace)
	}
	return t
}

// wrapped joins items with commas after an opening, and breaks the lines at 120 columns.
func wrapped(opening string, items []string) string {
	text, column := opening, len(opening)
	for i, item := range items {
		switch {
		case i > 0 && column+len(item)+4 > 120:
			text, column = text+",\n"+strings.Repeat(" ", len(opening)), len(opening)
		case i > 0:
			text, column = text+", ", column+2
		}
		text, column = text+item, column+len(item)
	}
	return text
}
