package precision

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// output is one thing to compare.
type output struct {
	name           string
	golden, actual worker.Tensor
	// index is the golden's place among all that the reference gave.
	index int
	// keys are all the ways to refer to it, the most particular first.
	keys      []string
	quantised bool
}

func withRole(tensors []worker.Tensor, role worker.Role) []worker.Tensor {
	return slices.DeleteFunc(slices.Clone(tensors), func(t worker.Tensor) bool { return t.Role != role })
}

// matchOutputs pairs what the operator gave with what the reference did, or says why it cannot.
// A reference may write the arguments as the operator does, or return their new values after its results.
func matchOutputs(golden, actual []worker.Tensor, names []string) ([]output, message.Message) {
	wanted, wantedArgs := withRole(golden, worker.Returned), withRole(golden, worker.Written)
	got, gotArgs := withRole(actual, worker.Returned), withRole(actual, worker.Written)
	if len(gotArgs) != len(wantedArgs) {
		return nil, message.New("the operator's process gave back %d written arguments of %d", len(gotArgs), len(wantedArgs))
	}
	returnsArgs := len(gotArgs) > 0 && len(wanted) == len(got)+len(gotArgs)
	if len(wanted) != len(got) && !returnsArgs {
		// Results that are only the written arguments again need no golden of their own.
		own := slices.DeleteFunc(slices.Clone(got), func(t worker.Tensor) bool { return t.Alias != "" })
		if len(own) != len(wanted) {
			return nil, message.New("the operator returns %s and the reference %d", message.Count(len(got), "result"), len(wanted))
		}
		got = own
	}

	var outputs []output
	for i, tensor := range got {
		name := "out"
		if len(names) == len(got) && names[i] != "" {
			name = names[i]
		} else if len(got) > 1 {
			name += strconv.Itoa(i)
		}
		outputs = append(outputs, output{name: name, golden: wanted[i], actual: tensor, index: i})
	}
	for i, tensor := range gotArgs {
		switch returned := slices.ContainsFunc(got, func(t worker.Tensor) bool { return t.Alias == tensor.Name }); {
		case returnsArgs:
			outputs = append(outputs, output{name: tensor.Name, golden: wanted[len(got)+i], actual: tensor, index: len(got) + i})
		case !returned || !wantedArgs[i].Untouched:
			outputs = append(outputs, output{name: tensor.Name, golden: wantedArgs[i], actual: tensor, index: len(wanted) + i})
		}
	}
	return outputs, message.None
}

// designedOutputs returns the names of the outputs in the operator's design.
func designedOutputs(op *project.Operator) []string {
	var names []string
	if design := op.Design(); design != nil {
		for _, parameter := range design.Parameters {
			if parameter.Output {
				names = append(names, parameter.Name)
			}
		}
	}
	return names
}

// nameOutputs gives each output its keys: its name, the design's name for it, and its position.
func nameOutputs(outputs []output, designed []string) {
	// The design lists written arguments among its outputs, in any order; the rest are the results.
	results := slices.DeleteFunc(slices.Clone(designed), func(name string) bool {
		return slices.ContainsFunc(outputs, func(o output) bool { return o.name == name && o.actual.Role == worker.Written })
	})
	returned := len(slices.DeleteFunc(slices.Clone(outputs), func(o output) bool { return o.actual.Role == worker.Written }))
	for position := range outputs {
		o := &outputs[position]
		o.keys = []string{o.name}
		if len(results) == returned && position < returned && !slices.ContainsFunc(outputs, func(other output) bool { return other.name == results[position] }) {
			o.keys = append(o.keys, results[position])
		}
		o.keys = append(o.keys, strconv.Itoa(position))
	}
}

// unlike says how the two sides differ before any value is looked at, or returns "".
func (o output) unlike() message.Message {
	switch g, a := o.golden, o.actual; {
	case a.DType != g.DType:
		return message.New("%s is %s and the reference's is %s; if the operator is right, cast the reference's result", o.name, a.DType, g.DType)
	case !slices.Equal(a.Shape, g.Shape) || len(a.Data) != len(g.Data):
		return message.New("%s has the shape %v and the reference's has %v", o.name, a.Shape, g.Shape)
	}
	return message.None
}

// numbers returns the shape in numbers, which are not elements for complex and packed dtypes.
func (o output) numbers(f format) []int64 {
	if per := int64(len(o.golden.Data)/f.size) / max(design.Count(o.golden.Shape), 1); per > 1 {
		return append(slices.Clone(o.golden.Shape), per)
	}
	return o.golden.Shape
}

// changedInput says which argument the operator has written without declaring it, or returns "".
func changedInput(before, after []worker.Tensor) message.Message {
	before, after = withRole(before, worker.Input), withRole(after, worker.Input)
	for i, input := range before {
		if i >= len(after) || !bytes.Equal(input.Data, after[i].Data) {
			return message.New("the operator changed its input %s; if it is meant to, mark that as Tensor(a!) in the schema, or list it in MUTATES", input.Name)
		}
	}
	return message.None
}
