package casedata

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/source/aclnn"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/sheet"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// maxCell is far above the shapes of the longest list of tensors that an operator takes.
const maxCell = 256 << 10

// ttkRow is the current row of a table. The first cell that cannot be read sets err.
type ttkRow struct {
	columns map[string]int
	cells   []string
	// parsed spares parsing the many cells that are equal.
	parsed map[string]any
	err    error
}

func ttkHeader(text string) (sheet.Header, error) {
	if sheet.IsWorkbook(text) {
		return sheet.Header{}, sheet.ErrWorkbook
	}
	header, found := sheet.FindHeader(text[:min(len(text), sheet.HeadSize)], func(keys []string) bool {
		return slices.Contains(keys, "inputshapes") || slices.Contains(keys, "tensorviewshapes")
	})
	if !found {
		return header, message.Errorf("no header has the column input_shapes or tensor_view_shapes")
	}
	return header, nil
}

func readTTK(f *reading, text string) error {
	header, err := ttkHeader(text)
	if err != nil {
		return err
	}
	for line := range strings.Lines(text) {
		if len(line) > sheet.MaxRowSize {
			return sheet.ErrLongRow
		}
	}
	r := ttkRow{columns: map[string]int{}, parsed: map[string]any{}}
	for i, key := range slices.Backward(header.Keys) {
		r.columns[key] = i
	}
	reader := sheet.NewReader(strings.NewReader(text[header.End:]), header.Comma)
	for {
		cells, err := reader.Read()
		bad, isBad := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case isBad:
			err = f.add(Row{}, header.Above+1+bad.StartLine, bad.Err)
		case err == nil:
			line, _ := reader.FieldPos(0)
			r.cells, r.err = cells, nil
			err = r.addTo(f, header.Above+1+line, header)
		}
		if err != nil {
			return err
		}
	}
}

func (r *ttkRow) addTo(f *reading, line int, header sheet.Header) error {
	isNote := len(xslices.Filter(r.cells, sheet.IsFilled)) <= 1 || strings.HasPrefix(r.cells[0], "#")
	switch enabled := sheet.Key(r.text("is_enabled")); {
	case isNote, slices.Equal(r.cells, header.Names):
		return nil
	case slices.ContainsFunc(r.cells[min(len(r.cells), len(header.Names)):], sheet.IsFilled):
		return f.add(Row{}, line, message.Errorf("the row has more values than headings; put quotes around values that hold the separator"))
	case slices.Contains([]string{"0", "00", "false", "no", "n", "否"}, enabled):
		f.Disabled++
		return nil
	case !slices.Contains([]string{"", "1", "10", "true", "yes", "y", "是"}, enabled):
		return f.add(Row{}, line, message.Errorf("is_enabled is %.40q; write True or False", r.text("is_enabled")))
	}
	row := r.row()
	return f.add(row, line, r.err)
}

func (r *ttkRow) row() Row {
	row := Row{Name: r.text("testcase_name")}
	for _, chip := range flat(r.value("soc_series")) {
		row.Chips = append(row.Chips, fmt.Sprint(chip))
	}
	switch attributes := r.value("attributes").(type) {
	case nil:
	case map[string]any:
		if len(attributes) > 0 {
			row.Attributes = exact(attributes)
		}
	default:
		r.fail("attributes is not a dictionary")
	}
	for _, column := range []string{"manual_input_binaries", "manual_tensor_binaries", "manual_golden_binaries"} {
		if len(flat(r.value(column))) > 0 {
			r.fail("%s takes its data from files, which opdev does not read", column)
		}
	}
	if _, isAPI := r.columns["tensorviewshapes"]; isAPI {
		r.readAclnn(&row)
	} else {
		r.readKernel(&row)
	}
	return row
}

func (r *ttkRow) readKernel(row *Row) {
	row.Form, row.Function = TTKKernel, r.text("op_name")
	row.Arguments = r.tensors("input_shapes", "input_dtypes", "input_formats", "input_data_ranges")
	row.Outputs = r.tensors("output_shapes", "output_dtypes", "output_formats", "")
	row.InPlace = xslices.Map(listOf(r.value("output_inplace_indexes")), func(index any) any {
		if _, whole := index.(int64); !whole && index != nil {
			r.fail("output_inplace_indexes holds what is no position")
			return nil
		}
		return index
	})
	r.readTolerances(row, row.Outputs)
}

func (r *ttkRow) readAclnn(row *Row) {
	row.Form, row.Function = TTKAclnn, r.text("api_name")
	if !strings.HasPrefix(row.Function, aclnn.Prefix) {
		r.fail("it calls %.60s, and opdev reads only the cases of kernels and aclnn functions", row.Function)
	}
	row.Arguments = r.tensors("tensor_view_shapes", "tensor_dtypes", "tensor_formats", "input_data_ranges")
	var outputs []Argument
	for _, index := range flat(r.value("output_tensor_indexes")) {
		at, whole := index.(int64)
		count := int64(len(row.Arguments))
		if !whole || at < -count || at >= count {
			r.fail("output_tensor_indexes holds what is no position")
			return
		}
		row.Written = append(row.Written, (at+count)%count)
		outputs = append(outputs, row.Arguments[(at+count)%count])
	}
	r.readTolerances(row, outputs)
	ranges := r.value("scalar_data_ranges")
	for i, dtypes := range listOf(r.value("scalar_dtypes")) {
		_, isList := dtypes.([]any)
		scalar := Argument{Kind: Scalar, List: isList}
		for j, name := range flat(dtypes) {
			scalar.Items = append(scalar.Items, Item{DType: dtypeName(fmt.Sprint(name)), Values: exact(pairAt(ranges, i, j))})
		}
		row.Arguments = append(row.Arguments, scalar)
	}
}

func (r *ttkRow) readTolerances(row *Row, outputs []Argument) {
	pairs := r.value("precision_tolerances")
	row.Tolerances = map[string]float64{}
	for i, output := range outputs {
		for j, item := range output.Items {
			if relative, ok := number(xslices.At(listOf(pairAt(pairs, i, j)), 0)); ok {
				row.Tolerances[item.DType] = max(row.Tolerances[item.DType], relative)
			}
		}
	}
}

// tensors joins the columns that describe the same tensors.
func (r *ttkRow) tensors(shapeColumn, dtypeColumn, formatColumn, rangeColumn string) []Argument {
	shapes, isList := r.value(shapeColumn).([]any)
	dtypes, formats, ranges := r.value(dtypeColumn), r.value(formatColumn), r.value(rangeColumn)
	if !isList && shapeColumn != "output_shapes" {
		r.fail("%s is not a list of shapes", shapeColumn)
	}
	if len(shapes) > 0 && !slices.ContainsFunc(shapes, func(shape any) bool { _, whole := shape.(int64); return !whole }) {
		shapes = []any{shapes} // ((2, 3)) is written for ((2, 3),)
	}
	arguments := make([]Argument, len(shapes))
	for i, shape := range shapes {
		arguments[i] = Argument{Kind: Tensor, List: isNested(shape)}
		members := []any{shape}
		if arguments[i].List {
			members = listOf(shape)
		}
		for j, member := range members {
			if member == nil {
				continue
			}
			sizes, err := shapeOf(member)
			r.err = cmp.Or(r.err, err)
			name, named := wordAt(dtypes, i, j)
			if !named {
				r.fail("%s has no dtype for tensor %d", dtypeColumn, i)
			}
			format, _ := wordAt(formats, i, j)
			item := Item{DType: dtypeName(name), Shape: sizes, Format: cmp.Or(strings.ToUpper(format), "ND"), Values: exact(pairAt(ranges, i, j))}
			arguments[i].Items = append(arguments[i].Items, item)
		}
	}
	return arguments
}

func (r *ttkRow) text(column string) string {
	if at, has := r.columns[sheet.Key(column)]; has && column != "" {
		return strings.TrimSpace(xslices.At(r.cells, at))
	}
	return ""
}

func (r *ttkRow) value(column string) any {
	text := r.text(column)
	value, known := r.parsed[text]
	switch {
	case known || text == "":
	case len(text) > maxCell:
		r.fail("%s is longer than the limit of %d KiB", column, maxCell>>10)
	default:
		if value, known = testcases.Literal(text); known {
			r.parsed[text] = value
		} else {
			r.fail("%s is not a Python value: %.60s", column, text)
		}
	}
	return value
}

func (r *ttkRow) fail(format string, args ...any) {
	r.err = cmp.Or(r.err, message.Errorf(format, args...))
}

// listOf takes a single value for a list of one, and None for an empty one.
func listOf(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}

func flat(value any) []any {
	if items, ok := value.([]any); ok {
		return xslices.FlatMap(items, flat)
	}
	return listOf(value)
}

func isNested(value any) bool {
	return slices.ContainsFunc(listOf(value), func(item any) bool { _, ok := item.([]any); return ok })
}

// nth returns an item of a list. The last one stands for all that follow, as in TTK.
func nth(value any, i int) any {
	items := listOf(value)
	return xslices.At(items, min(i, len(items)-1))
}

// wordAt returns the dtype or the format of tensor j of argument i.
func wordAt(words any, i, j int) (string, bool) {
	word, ok := nth(nth(words, i), j).(string)
	return word, ok
}

// pairAt returns the range or the tolerance of tensor j of argument i.
func pairAt(pairs any, i, j int) any {
	for _, at := range []int{i, j} {
		if isNested(pairs) {
			pairs = nth(pairs, at)
		}
	}
	return pairs
}
