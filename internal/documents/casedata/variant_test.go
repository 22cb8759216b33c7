package casedata

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A variant that is written, twice, reads back as itself.
func TestAVariantReadsBack(t *testing.T) {
	for name, c := range map[string]struct{ source, kept string }{
		"ttk_a.csv": {`A title
testcase_name;input_shapes;input_dtypes;output_shapes;output_dtypes;input_ori_shapes;remark;attributes
other;((1,),);fp16;((1,),);fp16;;;
one;((4, 8), None, ((2,), (3,)));('fp16', None, 'int32');((4, 8),);fp16;((4, 8),);"mine, ""quoted""";{'eps': 1e-05, 'mode': 'it\'s', 'axes': [1], 'top': float('inf'), 'on': True}
`, `"((5, 8), None, ((2,), (3,)))","mine, ""quoted"""`},
		"ttk_b.csv": {`testcase_name,api_name,tensor_view_shapes,tensor_dtypes,tensor_view_strides,input_data_ranges,attributes
one,aclnnF,"((4, 8), (4, 8))","('fp16',)","((8, 1), (8, 1))","((0, 1.5), (1, 2, 7))",{'a': 1}
`, `"('float32', 'float16')",,`},
		"atk_c.json": {`[{"id": 7, "aclnn_name": "F", "standard": {"acc": "mine"}, "inputs": [
  {"name": "x", "type": "tensor", "dtype": "fp16", "shape": [4, 8], "range_values": [0.0, 1]},
  {"name": "absent", "type": "tensor", "dtype": "fp16", "shape": null},
  [{"name": "axes", "type": "attrs", "dtype": "int", "range_values": 2}], {"name": "top", "type": "attr", "dtype": "float", "range_values": "inf"}]}]`, `"standard":{"acc":"mine"}`},
	} {
		rows := Read(name, c.source).Rows
		row := rows[len(rows)-1]
		var v Variant
		data, _ := json.Marshal(row.Call)
		if err := json.Unmarshal(data, &v); err != nil {
			t.Fatal(err)
		}
		first := &v.Arguments[0].Items[0]
		first.Shape, first.DType, first.Values = []int64{5, 8}, "float32", []any{map[string]any{"$float": "0.5"}, map[string]any{"$float": "2.25"}}
		text := ""
		for range 2 {
			var err error
			if text, err = v.AddTo(text, row, c.source); err != nil {
				t.Fatal(name, err)
			}
		}
		back := Read(ExploredFile(name), text)
		if len(back.Rows) != 2 || back.Rows[0].Name == back.Rows[1].Name || !strings.Contains(text, c.kept) {
			t.Fatalf("%s: %+v from\n%s", name, back, text)
		}
		// A range that is left open is written as None.
		spelt := func(call Call) string {
			data, _ := json.Marshal(call)
			return strings.ReplaceAll(string(data), `,"values":[null,null]`, "")
		}
		if diff := cmp.Diff(spelt(v.Call), spelt(back.Rows[1].Call)); diff != "" {
			t.Errorf("%s (-written +read):\n%s\n%s", name, diff, text)
		}
	}
	if got := ExploredFile(ExploredFile("a/ttk_x.csv")); got != "a/ttk_x_explored.csv" {
		t.Error(got)
	}
}
