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
	"github.com/ascend-opdev/opdev/internal/project"
)

// testFile returns the operator's test, in a folder unless it already has one. The code does not wait for a person's test to go.
func (p *program) testFile(dir string) authoring.File {
	name := path.Join(dir, "test_"+p.Name+".py")
	if tests := p.Tests(); len(tests) > 0 {
		name = tests[0]
	}
	file := p.file(name, "test.py.tmpl")
	file.Optional = true
	return file
}

// test is what the template of test_<op>.py needs.
type test struct {
	Import, Callee, Inputs string
	Shapes                 []string
	Golden                 spec.Reference
	// Rejected is a dtype that the operator does not take.
	Rejected string
}

// Test returns the parts of the operator's own test.
func (p *program) Test() test {
	t := test{Inputs: p.MakeInputs(&p.gaps), Shapes: p.testShapes(), Rejected: "float64"}
	var lack error
	if t.Golden, lack = p.TestedReference(); lack != nil {
		t.Golden.Code = fmt.Sprintf("def CPU_REF(%s):\n    raise NotImplementedError  # %s", p.Call(), p.Gap("write the test's reference: %s", lack))
	}
	for _, name := range []string{"int8", "int64", "int32"} {
		if !p.Doc.Dtypes.Has(name) {
			t.Rejected = name
		}
	}
	t.Import, t.Callee = p.testImport()
	return t
}

// testShapes returns an unaligned shape and an aligned one, as far as the design allows.
func (p *program) testShapes() []string {
	var shapes []string
	for _, wish := range [][]int64{{7, 33}, {64, 256}} {
		if axes := p.Axes(); axes != nil { // sizes that differ, so that a swap shows
			for wish = wish[:1]; len(wish) < len(axes); {
				wish = append(wish, wish[0]+16*int64(len(wish)))
			}
		}
		if shape := p.Space(0).Fit(wish); shape != nil {
			shapes = append(shapes, spec.Tuple(shape))
		}
	}
	if shapes == nil {
		return []string{"(8, 64)"}
	}
	return slices.Compact(shapes)
}

func (p *program) testImport() (statement, callee string) {
	if p.IsTriton() {
		return fmt.Sprintf("from %s import %s", project.Stem(p.module()), p.Name), p.Name
	}
	namespace := "torch.ops." + cmp.Or(p.Library.TorchNamespace, "npu")
	if modules := library.Modules(p.Operator.Operator); len(modules) > 0 {
		return "import " + strings.Join(modules, ", ") + "  # noqa: F401", namespace + "." + p.Name
	}
	return "# " + p.Gap("import the package that loads %s in the test", namespace), namespace + "." + p.Name
}

// IsQuantised reports whether an output may be off by one.
func (p *program) IsQuantised(v spec.Value) bool { return slices.Contains(p.Quantised(), v.Name) }
