package tilingtest

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// mostItems bounds the tensors of a test, and the numbers in one of its lists.
const mostItems = 256

// builder is a TilingContextPara, or a TilingContextFaker with what it has been told.
type builder struct {
	inputs, outputs described
	attributes      []any
	isUnknown       bool
}

// described is a side in the form of TilingContextPara: each tensor is a list of shape, dtype, format, a flag and the values.
type described struct {
	tensors, instances []any
}

func (r *reader) construct(kind string, args []any) any {
	switch kind {
	case "TilingContextFaker":
		r.built = append(r.built, &builder{})
	case "TilingContextPara":
		r.built = append(r.built, fromParameters(args))
	default:
		if len(args) == 1 && (strings.Contains(kind, "int") || slices.Contains([]string{"bool", "float", "size_t", "string", "DataType"}, kind)) {
			return args[0]
		}
		return args
	}
	return r.built[len(r.built)-1]
}

// fromParameters reads the name, the inputs and the outputs, then the attributes and the instances if there are any.
func fromParameters(args []any) *builder {
	const firstOptional = 3
	made := &builder{isUnknown: len(args) < firstOptional}
	made.inputs.tensors, made.outputs.tensors = listOf(xslices.At(args, 1)), listOf(xslices.At(args, 2))
	rest := args[min(firstOptional, len(args)):]
	if first := listOf(xslices.At(rest, 0)); first != nil && (len(first) == 0 || listOf(first[0]) != nil) {
		made.attributes, rest = first, rest[1:]
	}
	if len(rest) > 2 && areCounts(listOf(rest[0])) && areCounts(listOf(rest[1])) {
		made.inputs.instances, made.outputs.instances = listOf(rest[0]), listOf(rest[1])
	}
	return made
}

func areCounts(items []any) bool {
	_, ok := integers(items)
	return ok && len(items) > 0
}

// take is a call of one of TilingContextFaker's methods.
func (b *builder) take(method string, args []any) any {
	side := &b.inputs
	if strings.Contains(method, "Output") {
		side = &b.outputs
	}
	switch first := xslices.At(args, 0); method {
	case "InputShapes", "OutputShapes":
		for i, shape := range listOf(first) {
			b.set(side, int64(i), 0, shape)
		}
	case "NodeInputTd", "NodeOutputTd":
		index, known := first.(int64)
		b.isUnknown = b.isUnknown || !known
		b.set(side, index, 1, xslices.At(args, 1))
		b.set(side, index, 2, xslices.At(args, 3))
	case "IrInstanceNum":
		b.inputs.instances, b.outputs.instances = listOf(first), listOf(xslices.At(args, 1))
	case "NodeAttrs":
		b.attributes, b.isUnknown = listOf(first), b.isUnknown || first == nil
	case "ConstInput", "InputTensors", "Attr":
		b.isUnknown = true
	case "Build":
		return nil
	}
	return b
}

func (b *builder) set(side *described, index int64, part int, value any) {
	if index < 0 || index >= mostItems {
		b.isUnknown = true
		return
	}
	for int64(len(side.tensors)) <= index {
		side.tensors = append(side.tensors, []any{null, nil, nil})
	}
	if parts := listOf(side.tensors[index]); part < len(parts) {
		parts[part] = value
	}
}

func (b *builder) context() (context Context, ok bool) {
	inputs, hasInputs := b.inputs.side()
	outputs, hasOutputs := b.outputs.side()
	ok = hasInputs && hasOutputs && !b.isUnknown && len(b.attributes) <= mostItems
	if !ok {
		return context, false
	}
	attributes := xslices.Map(b.attributes, func(pair any) any { return xslices.At(listOf(pair), 1) })
	return Context{Inputs: inputs, Outputs: outputs, Attributes: attributes}, !slices.ContainsFunc(attributes, func(value any) bool { return !isPlain(value, 2) })
}

// isPlain reports whether a value is known, and is lists no deeper than so many levels.
func isPlain(value any, levels int) bool {
	switch v := value.(type) {
	case bool, int64, float64, string:
		return true
	case []any:
		return levels > 0 && len(v) <= mostItems && !slices.ContainsFunc(v, func(item any) bool { return !isPlain(item, levels-1) })
	}
	return false
}

func (d described) side() (side Side, ok bool) {
	if side.Instances, ok = integers(d.instances); !ok || len(d.tensors) == 0 || len(d.tensors) > mostItems {
		return side, false
	}
	for _, each := range d.tensors {
		parts := listOf(each)
		if xslices.At(parts, 0) == null {
			side.Tensors = append(side.Tensors, nil)
			continue
		}
		tensor, known := tensorOf(parts)
		side.Tensors, ok = append(side.Tensors, tensor), ok && known
	}
	return side, ok
}

func tensorOf(parts []any) (*Tensor, bool) {
	// A StorageShape is the origin's sizes and then the stored ones.
	shapes, hasShape := xslices.At(parts, 0).([]any)
	sizes, hasSizes := xslices.At(shapes, len(shapes)-1).([]any)
	shape, isFixed := integers(sizes)
	dtype, _ := xslices.At(parts, 1).(symbol)
	format, _ := xslices.At(parts, 2).(symbol)
	tensor := &Tensor{Shape: shape, DType: string(dtype), Format: string(format)}
	known := hasShape && (hasSizes || len(shapes) == 0) && isFixed && dtype != "" && format != ""
	if xslices.At(parts, 3) != true {
		return tensor, known
	}
	values := xslices.At(parts, 4)
	if tensor.Values = listOf(values); tensor.Values == nil {
		tensor.Values = []any{values}
	}
	return tensor, known && isPlain(tensor.Values, 1)
}

func integers(items []any) ([]int64, bool) {
	if len(items) > mostItems {
		return nil, false
	}
	var numbers []int64
	for _, item := range items {
		number, ok := item.(int64)
		if !ok || number < 0 {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}
