package casedata

import (
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/sheet"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

func (v Variant) addToTTK(text string, row Row, source string) (string, error) {
	header, err := ttkHeader(source)
	if err != nil {
		return "", err
	}
	lines := strings.SplitAfterN(source, "\n", row.Line)
	record, err := sheet.NewReader(strings.NewReader(lines[len(lines)-1]), header.Comma).Read()
	if err != nil {
		return "", err
	}
	cells, varied := map[string]string{}, v.ttkCells(row)
	for i, key := range slices.Backward(header.Keys) {
		cells[key] = xslices.At(record, i)
	}
	for column, cell := range varied {
		cells[sheet.Key(column)] = cell
	}
	// TTK needs each name once.
	cells["testcasename"] = fmt.Sprint(row.Name, exploredSuffix, "_", len(Read(row.Path, text).Rows)+1)

	var out strings.Builder
	writer := csv.NewWriter(&out)
	if strings.TrimSpace(text) == "" {
		for _, column := range []string{"attributes", "input_data_ranges"} {
			if !slices.Contains(header.Keys, sheet.Key(column)) {
				header.Names, header.Keys = append(header.Names, column), append(header.Keys, sheet.Key(column))
			}
		}
		err = writer.Write(header.Names)
	} else {
		out.WriteString(strings.TrimSuffix(text, "\n") + "\n")
		header, err = ttkHeader(text)
		writer.Comma = header.Comma
	}
	if err == nil {
		err = writer.WriteAll([][]string{xslices.Map(header.Keys, func(key string) string { return cells[key] })})
	}
	if err != nil {
		return "", message.Errorf("%s: %w", ExploredFile(row.Path), err)
	}
	return out.String(), nil
}

// ttkCells returns the columns that a variant decides.
func (v Variant) ttkCells(row Row) map[string]string {
	inputs := xslices.Filter(v.Arguments, func(a Argument) bool { return a.Kind == Tensor })
	shape := func(item Item) any { return xslices.Map(item.Shape, func(size int64) any { return size }) }
	dtype := func(item Item) any { return item.DType }
	cells := map[string]string{
		"attributes":        python(v.Attributes),
		"input_data_ranges": column(inputs, []any{nil, nil}, func(item Item) any { return append(listOf(item.Values), nil, nil)[:max(2, len(listOf(item.Values)))] }),
	}
	sides := map[string][]Argument{"input": inputs, "output": v.Outputs}
	if row.Form == TTKAclnn {
		sides = map[string][]Argument{"tensor": inputs}
		cells["tensor_view_shapes"] = column(inputs, nil, shape)
		cells["tensor_view_strides"], cells["tensor_view_offsets"], cells["tensor_storage_shapes"] = "", "", ""
	}
	for side, arguments := range sides {
		cells[side+"_shapes"], cells[side+"_ori_shapes"] = column(arguments, nil, shape), column(arguments, nil, shape)
		cells[side+"_dtypes"] = column(arguments, nil, dtype)
	}
	return cells
}

// column spells one fact of each argument.
func column(arguments []Argument, absent any, fact func(Item) any) string {
	return python(xslices.Map(arguments, func(a Argument) any {
		switch {
		case len(a.Items) == 0:
			return absent
		case a.List:
			return xslices.Map(a.Items, fact)
		}
		return fact(a.Items[0])
	}))
}

// python spells a value as a cell holds it.
func python(value any) string {
	if text, isFloat := floatIn(value); isFloat && strings.Contains(text, "n") {
		return "float('" + text + "')"
	} else if isFloat {
		return text
	}
	switch v := value.(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[v]
	case string:
		if strings.Contains(strings.ReplaceAll(v, `\'`, ""), "'") { // the reader leaves escapes as they are
			return `"` + v + `"`
		}
		return "'" + v + "'"
	case []any:
		if len(v) == 1 {
			return "(" + python(v[0]) + ",)"
		}
		return "(" + strings.Join(xslices.Map(v, python), ", ") + ")"
	case map[string]any:
		return "{" + strings.Join(xslices.Map(slices.Sorted(maps.Keys(v)), func(key string) string { return python(key) + ": " + python(v[key]) }), ", ") + "}"
	}
	return fmt.Sprint(value)
}
