package casedata

import (
	"cmp"
	"strings"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/tilingtest"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

func readTilingTest(f *reading, text string) error {
	contexts, err := tilingtest.Read(text)
	for _, context := range contexts {
		call := Call{Form: TilingTest, Attributes: exact(map[string]any{"in_order": context.Attributes})}
		var inputsErr, outputsErr error
		call.Arguments, inputsErr = argumentsOf(context.Inputs)
		call.Outputs, outputsErr = argumentsOf(context.Outputs)
		if err := f.add(Row{Name: context.Test, Call: call}, context.Line, cmp.Or(inputsErr, outputsErr)); err != nil {
			return err
		}
	}
	return err
}

// argumentsOf groups the tensors by port. Some tests leave an absent tensor out, and others keep its place.
func argumentsOf(side tilingtest.Side) (arguments []Argument, err error) {
	var total int64
	for _, count := range side.Instances {
		total += min(count, MaxRows)
	}
	isCompact := total == int64(len(side.Tensors))
	for port, rest := 0, side.Tensors; len(rest) > 0; port++ {
		count := int64(1)
		if isCompact {
			count = side.Instances[port]
		}
		argument := Argument{Kind: Tensor, List: count > 1}
		for _, tensor := range rest[:count] {
			if tensor != nil && (port >= len(side.Instances) || side.Instances[port] > 0) {
				item, problem := itemOf(tensor)
				argument.Items, err = append(argument.Items, item), cmp.Or(err, problem)
			}
		}
		arguments, rest = append(arguments, argument), rest[count:]
	}
	return arguments, err
}

func itemOf(tensor *tilingtest.Tensor) (Item, error) {
	shape, err := shapeOf(xslices.Map(tensor.Shape, func(size int64) any { return size }))
	item := Item{DType: cmp.Or(dtype.OfGE(tensor.DType).Name, tensor.DType), Shape: shape, Format: strings.TrimPrefix(tensor.Format, "FORMAT_")}
	if tensor.Values != nil {
		item.Values = exact(map[string]any{"stated": tensor.Values})
	}
	return item, err
}
