package casedata

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const withParameters = `
constexpr int64_t GATES = 3;
TEST_F(Tiling, plain) {
    int64_t rows = 4;
    ge::DataType dtype = ge::DT_FLOAT16;
    std::vector<int32_t> axes = {0, -1};
    Info info = {64, 1024, true};
    gert::TilingContextPara para("Op",
        {{{{rows, GATES * 8}, {rows, GATES * 8}}, dtype, ge::FORMAT_ND}, {{{2}, {2}}, ge::DT_INT32, ge::FORMAT_ND, true, axes.data()}},
        {{{{rows}, {rows}}, ge::DT_FLOAT, ge::FORMAT_ND}},
        {gert::TilingContextPara::OpAttr("eps", AnyValue::CreateFrom<float>(0.5f)), {"mode", AnyValue::CreateFrom(std::string("sum"))}}, &info);
    Execute(para, ge::GRAPH_SUCCESS);
}`

const withFaker = `
static void Run(gert::StorageShape &shape, ge::DataType dtype, bool keep = true) {
    auto holder = gert::TilingContextFaker().NodeIoNum(3, 1).IrInstanceNum({2, 0, 1}).InputShapes({&shape, &shape, &shape}).OutputShapes({&shape})
        .NodeInputTd(0, dtype, ge::FORMAT_ND, ge::FORMAT_ND).NodeInputTd(1, dtype, ge::FORMAT_ND, ge::FORMAT_ND)
        .NodeInputTd(2, ge::DT_BOOL, ge::FORMAT_ND, ge::FORMAT_ND).NodeOutputTd(0, dtype, ge::FORMAT_ND, ge::FORMAT_ND)
        .NodeAttrs({{"keep", AnyValue::CreateFrom<bool>(keep)}}).Build();
}
TEST_F(Tiling, helper) {
    gert::StorageShape shape = {{5}, {5}};
    Run(shape, ge::DT_BF16);
}`

const parameterised = `
struct Param { const char *name; std::vector<int64_t> sizes; };
const Param params[] = {{"small", {7}}, {"large", {9, 9}}};
gert::StorageShape ShapeOf(const std::vector<int64_t> &sizes) { gert::StorageShape s; for (auto n : sizes) s.Append(n); return s; }
TEST_P(Suite, each) {
    const Param &param = GetParam();
    std::vector<Desc> tensors;
    tensors.push_back({ShapeOf(param.sizes), ge::DT_FLOAT, ge::FORMAT_ND});
    Info info = {1, 2};
    Execute(gert::TilingContextPara("Op", tensors, tensors, &info));
}
INSTANTIATE_TEST_SUITE_P(All, Suite, testing::ValuesIn(params));`

func spelt(row Row) string {
	side := func(arguments []Argument) string {
		return strings.Join(xslices.Map(arguments, func(a Argument) string {
			return strings.Join(xslices.Map(a.Items, func(item Item) string {
				return strings.TrimSuffix(fmt.Sprint(item.DType, item.Shape, item.Values), " <nil>")
			}), "+")
		}), ", ")
	}
	attributes, _ := json.Marshal(row.Attributes)
	return fmt.Sprintf("%s: %s -> %s %s", row.Name, side(row.Arguments), side(row.Outputs), attributes)
}

func TestTheInputsOfATilingsUnitTests(t *testing.T) {
	edited := func(old, replacement string) string { return strings.Replace(withParameters, old, replacement, 1) }
	for name, test := range map[string]struct{ text, want string }{
		"parameters": {withParameters, `plain: float16[4 24], int32[2] map[stated:[0 -1]] -> float32[4] {"in_order":[{"$float":"0.5"},"sum"]}`},
		"a faker":    {withFaker, `helper: bfloat16[5]+bfloat16[5], , bool[5] -> bfloat16[5] {"in_order":[true]}`},
		"TEST_P":     {parameterised, `each: float32[7] -> float32[7] {"in_order":[]}; each: float32[9 9] -> float32[9 9] {"in_order":[]}`},

		"a refusal":           {edited("GRAPH_SUCCESS", "GRAPH_FAILED"), ""},
		"another chip":        {edited("Info info", `std::string soc = "Ascend950"; Info info`), ""},
		"an unknown size":     {edited("= 4;", "= Random();"), ""},
		"a size from a loop":  {edited("= 4;", "= 4; for (int i = 0; i < 3; i++) rows *= 2;"), ""},
		"an endless helper":   {"void f() { f(); f(); f(); f(); f(); f(); f(); f(); f(); f(); }\nTEST(A, b) { f(); }", ""},
		"an unknown constant": {edited("axes.data()", "Values()"), ""},
	} {
		file := Read("test_op_tiling.cpp", test.text)
		if got := strings.Join(xslices.Map(file.Rows, spelt), "; "); got != test.want || len(file.Problems) > 0 {
			t.Errorf("%s: got %s and %v, want %s", name, got, file.Problems, test.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		withParameters, withFaker, parameterised,
		"testcase_name,input_shapes,input_dtypes,output_shapes,attributes\na,\"((4, 8), None)\",\"('fp16',)\",\"((4,),)\",{'k': 1e3}\n",
		`[{"id": 1, "name": "torch.add", "api_type": "function", "inputs": [{"name": "x", "type": "tensor", "dtype": "fp16", "shape": [2], "range_values": [0, 1]}]}]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"ttk_op.csv", "atk_op.json", "test_op_tiling.cpp"} {
			for _, row := range Read(name, text).Rows {
				if _, err := json.Marshal(row); err != nil || row.ID == "" || row.Line < 1 {
					t.Errorf("the worker cannot be sent %+v: %v", row, err)
				}
			}
		}
	})
}
