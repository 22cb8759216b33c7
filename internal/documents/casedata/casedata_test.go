package casedata

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

const (
	header = "testcase_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes,input_data_ranges,is_enabled\n"
	plain  = `a,"(((2, 3), (4,)), None, ())","(('float16',), None, 'int32')","((2, 3),)","('float16',)","{'eps': 1.0, 'dims': [0]}","(((-inf, 1), (0, 2)), (None, None), (-9223372036854775807, 5))",True` + "\n"
	atk    = `[{"id": 7, "name": "torch.abs", "aclnn_name": "Abs", "standard": {"acc": {"single_bm": {"fp16_error": "2**-8"}}}, "inputs": [
 {"name": "x", "type": "tensor", "dtype": "fp16", "shape": [8], "range_values": ["-inf", 1]},
 {"name": "absent", "type": "tensor", "dtype": "fp16", "shape": [1], "range_values": "default"},
 [{"name": "dims", "type": "attr_tuple", "dtype": "int", "shape": null, "range_values": 1}]]}]`
)

func read(t *testing.T, name, data string) File {
	t.Helper()
	text, err := textfile.DecodeLoosely([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return Read(name, text)
}

func onlyRow(t *testing.T, name, data string) Row {
	t.Helper()
	file := read(t, name, data)
	if len(file.Rows) != 1 || len(file.Problems) > 0 {
		t.Fatalf("got %+v", file)
	}
	return file.Rows[0]
}

func expectCall(t *testing.T, row Row, want string) {
	t.Helper()
	got, _ := json.Marshal(row.Call)
	if diff := cmp.Diff(strings.Join(strings.Fields(want), ""), string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestAKernelsRow(t *testing.T) {
	expectCall(t, onlyRow(t, "ttk_a.csv", header+plain), `{"form": "ttk_kernel", "function": "", "arguments": [
		{"kind": "tensor", "list": true, "items": [
			{"dtype": "float16", "shape": [2, 3], "format": "ND", "values": [{"$float": "-Inf"}, 1]},
			{"dtype": "float16", "shape": [4], "format": "ND", "values": [0, 2]}]},
		{"kind": "tensor", "items": null},
		{"kind": "tensor", "items": [{"dtype": "int32", "shape": [], "format": "ND", "values": [-9223372036854775807, 5]}]}],
		"outputs": [{"kind": "tensor", "items": [{"dtype": "float16", "shape": [2, 3], "format": "ND"}]}],
		"attributes": {"dims": [0], "eps": {"$float": "1"}}}`)
}

func TestATableAsSpreadsheetsSaveIt(t *testing.T) {
	want := onlyRow(t, "ttk_a.csv", header+plain).ID
	withSeparator := func(separator string) string {
		return strings.ReplaceAll(header, ",", separator) + strings.NewReplacer(`a,"`, `a`+separator+`"`, `","`, `"`+separator+`"`, `",True`, `"`+separator+`True`).Replace(plain)
	}
	for name, data := range map[string]string{
		"CRLF and a BOM":  "\uFEFF" + strings.ReplaceAll(header+plain, "\n", "\r\n"),
		"UTF-16":          "\xff\xfe" + strings.Join(strings.Split(header+plain, ""), "\x00") + "\x00",
		"GBK":             header + "\xd3\xc3\xc0\xfd" + plain,
		"semicolons":      withSeparator(";"),
		"tabs":            withSeparator("\t"),
		"a title":         "Cases of a,,,\n,,,\n" + header + plain,
		"empty rows":      header + "\n,,,,,,,\n" + plain + ",,,,,,,\n",
		"capitals":        strings.ToUpper(header) + strings.NewReplacer("True", "TRUE", "float16", "FP16").Replace(plain),
		"full-width":      header + strings.NewReplacer("(2, 3)", "（2，3）", "'eps':", "‘eps’：").Replace(plain),
		"brackets":        header + strings.NewReplacer("(", "[", ")", "]").Replace(plain),
		"a second header": header + plain + header,
		"a disabled row":  header + plain + strings.Replace(plain, "True", "0", 1),
	} {
		t.Run(name, func(t *testing.T) {
			if got := onlyRow(t, "TTK_a.CSV", data).ID; got != want {
				t.Errorf("it is %s, not %s", got, want)
			}
		})
	}
}

func TestACaseOfATKs(t *testing.T) {
	row := onlyRow(t, "atk_a.json", atk)
	expectCall(t, row, `{"form": "atk", "function": "aclnnAbs", "executor": "function", "api": "torch.abs", "arguments": [
		{"name": "x", "kind": "tensor", "items": [{"dtype": "float16", "shape": [8], "values": ["-inf", 1]}]},
		{"name": "absent", "kind": "tensor", "items": null},
		{"name": "dims", "kind": "attr", "list": true, "items": [{"dtype": "int32", "shape": null, "values": 1}]}]}`)
	if row.Tolerances["float16"] != 0x1p-8 {
		t.Errorf("its tolerances are %v", row.Tolerances)
	}
	saved := onlyRow(t, "atk_a.json", "\uFEFF\r\n"+strings.Replace(atk, `"-inf"`, "-Infinity", 1))
	if saved.ID != row.ID || saved.Line != 2 {
		t.Errorf("as Python writes it, it is %s on line %d", saved.ID, saved.Line)
	}
}

func TestWhatCannotBeReadNamesItsCause(t *testing.T) {
	edited := func(old, replacement string) string { return header + strings.Replace(plain, old, replacement, 1) }
	for _, c := range []struct{ name, data, want string }{
		{"ttk_a.csv", "PK\x03\x04", "ttk_a.csv: this is a workbook"},
		{"ttk_a.csv", edited("(2, 3)", "(2, -1)"), "ttk_a.csv:2: [2 -1] is not a fixed shape"},
		{"ttk_a.csv", edited("(2, 3)", "(4294967296, 4294967296)"), "is not a fixed shape"},
		{"ttk_a.csv", edited("1.0", "__import__('os')"), "attributes is not a Python value"},
		{"ttk_a.csv", edited("1.0", "[[0] * 100000] * 100000"), "attributes is not a Python value"},
		{"ttk_a.csv", edited("1.0", strings.Repeat("[", 100000)), "attributes is not a Python value"},
		{"ttk_a.csv", header + strings.Repeat(",", 2<<20), "a row is longer than the limit of 1 MiB"},
		{"ttk_a.csv", strings.Repeat("a,b\n", 1<<17) + header + plain, "no header has the column"},
		{"ttk_a.csv", edited("True", "maybe"), "write True or False"},
		{"ttk_a.csv", header + strings.ReplaceAll(plain, `"`, ""), "put quotes around"},
		{"ttk_a.csv", header + strings.Repeat(plain, MaxRows+1), "more than the limit of 10000 cases"},
		{"ttk_a.csv", "api_name,tensor_view_shapes,tensor_dtypes\ntorch.abs,\"((1,),)\",fp16\n", "only the cases of kernels and aclnn functions"},
		{"atk_a.json", "[\n{,}]", "line 2 is not JSON"},
		{"atk_a.json", "", "is not JSON"},
		{"atk_a.json", "{}", "not a list of cases"},
		{"atk_a.json", "[1]", "atk_a.json:1: the case has no list of inputs"},
	} {
		file := read(t, c.name, c.data)
		if len(file.Rows) > 0 || len(file.Problems) != 1 || !strings.Contains(file.Problems[0].Message().String(), c.want) {
			t.Errorf("want %q, got %d rows and %.300v", c.want, len(file.Rows), file.Problems)
		}
	}
}

func TestTheChipsThatARowNames(t *testing.T) {
	for names, want := range map[string][2]bool{
		"": {true, false}, "Ascend950 Ascend910B": {true, false}, "-Ascend310P": {true, false}, "Ascend950": {false, false}, "-ascend910b": {false, true},
	} {
		if isFor, excludes := (Row{Chips: strings.Fields(names)}).IsFor(chip.Default()); [2]bool{isFor, excludes} != want {
			t.Errorf("%q gives %v, %v", names, isFor, excludes)
		}
	}
}
