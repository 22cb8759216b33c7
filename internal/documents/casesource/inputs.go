package casesource

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// NeedsMakeInputs says why one tensor of the case's shape for each tensor argument cannot serve as the inputs, and on which
// line of the test-case document that shows. The reason is empty where they may, or where the document makes its own.
func (d Document) NeedsMakeInputs() (reason message.Message, line int) {
	cases := d.parsed()
	if cases.Defined["MAKE_INPUTS"] > 0 {
		return message.None, 0
	}
	var inputs []design.Parameter
	if doc := d.op.Design(); doc != nil && !d.shapesAreOfTheOnlyInput() {
		inputs = slices.DeleteFunc(doc.Inputs(), func(p design.Parameter) bool {
			return p.Shape == nil || slices.ContainsFunc(p.Shape, design.IsAnyDimensions) || !d.requires(p.Name)
		})
	}
	for _, entry := range cases.Entries() {
		for _, name := range entry.Params {
			if s := d.op.Schema(); s != nil && entry.Form == testcases.Runnable {
				if _, ok := s.Argument(name); !ok && !testcases.IsOwnParam(name) {
					return message.New("%q is no argument of the operator", name), entry.Line
				}
			}
		}
		for _, p := range inputs {
			if entry.Form == testcases.Runnable && entry.Shape != nil && len(entry.Shape) != len(p.Shape) {
				return message.New("the design gives %q the shape [%s]", p.Name, strings.Join(p.Shape, ", ")), entry.Line
			}
		}
	}
	return message.None, 0
}

// requires reports whether every call must pass an argument, as far as is known.
func (d Document) requires(name string) bool {
	if d.op.Schema() == nil {
		return name == d.op.Design().Inputs()[0].Name
	}
	argument, ok := d.op.Schema().Argument(name)
	return ok && !argument.IsOptional()
}

// shapesAreOfTheOnlyInput reports whether the operator takes one tensor, and the cases do not name their numbers otherwise.
func (d Document) shapesAreOfTheOnlyInput() bool {
	tensors := 0
	if s := d.op.Schema(); s != nil {
		for _, argument := range s.Arguments {
			if strings.HasPrefix(argument.Type, "Tensor") {
				tensors++
			}
		}
	} else if doc := d.op.Design(); doc != nil {
		tensors = len(doc.Inputs())
	}
	return tensors == 1 && d.ShapesAreTensors()
}

// ShapesAreTensors implements Source.
func (d Document) ShapesAreTensors() bool {
	cases := d.parsed()
	var inputs []design.Parameter
	if doc := d.op.Design(); doc != nil {
		inputs = doc.Inputs()
	}
	switch {
	case !d.Readable():
		return false
	case cases.PassesShapeWhole():
		return true
	case cases.Axes != nil:
		return len(inputs) > 0 && (slices.Equal(cases.Axes, inputs[0].Shape) || len(inputs) == 1 && cases.Defined["MAKE_INPUTS"] == 0)
	case cases.Defined["MAKE_INPUTS"] > 0:
		return false
	}
	return len(inputs) > 0 && !slices.ContainsFunc(inputs, func(p design.Parameter) bool { return !slices.Equal(p.Shape, inputs[0].Shape) }) ||
		len(inputs) == 0 && !slices.ContainsFunc(cases.Entries(), func(e testcases.Entry) bool { return e.Form == testcases.Unrunnable })
}
