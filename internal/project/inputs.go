package project

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// HasRunnableCases is false where it is certain, without running it, that the test-case document cannot be run.
func (o *Operator) HasRunnableCases() bool {
	cases := o.Cases()
	if cases == nil || !cases.Runnable() {
		return false
	}
	reason, _ := o.NeedsMakeInputs()
	return reason.IsZero()
}

// NeedsMakeInputs says why one tensor of the case's shape for each tensor argument cannot serve as the inputs, and on which
// line of the test-case document that shows. The reason is empty where they may, or where the document makes its own.
func (o *Operator) NeedsMakeInputs() (reason message.Message, line int) {
	cases := o.Cases()
	if cases == nil || cases.Defined["MAKE_INPUTS"] > 0 {
		return message.None, 0
	}
	var inputs []design.Parameter
	if doc := o.Design(); doc != nil && !o.shapesAreOfTheOnlyInput() {
		inputs = slices.DeleteFunc(doc.Inputs(), func(p design.Parameter) bool {
			return p.Shape == nil || slices.ContainsFunc(p.Shape, design.IsAnyDimensions) || !o.requires(p.Name)
		})
	}
	for _, entry := range cases.Entries() {
		for _, name := range entry.Params {
			if s := o.Schema(); s != nil && entry.Form == testcases.Runnable {
				if _, ok := s.Argument(name); !ok {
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
func (o *Operator) requires(name string) bool {
	if o.Schema() == nil {
		return name == o.Design().Inputs()[0].Name
	}
	argument, ok := o.Schema().Argument(name)
	return ok && !argument.IsOptional()
}

// shapesAreOfTheOnlyInput reports whether the operator takes one tensor, and the cases do not name their numbers otherwise.
func (o *Operator) shapesAreOfTheOnlyInput() bool {
	tensors := 0
	if s := o.Schema(); s != nil {
		for _, argument := range s.Arguments {
			if strings.HasPrefix(argument.Type, "Tensor") {
				tensors++
			}
		}
	} else if doc := o.Design(); doc != nil {
		tensors = len(doc.Inputs())
	}
	return tensors == 1 && o.ShapesAreTensors()
}

// ShapesAreTensors reports whether a case's shape is that of the first input. For many operators with several inputs
// it is a vector of sizes, such as (B, H, K, P, N, T), from which the tensors are made.
func (o *Operator) ShapesAreTensors() bool {
	cases := o.Cases()
	var inputs []design.Parameter
	if doc := o.Design(); doc != nil {
		inputs = doc.Inputs()
	}
	switch {
	case cases == nil:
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
