package design_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

func parse(t *testing.T, text string) *design.Document {
	t.Helper()
	doc, err := design.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestApproach(t *testing.T) {
	for text, want := range map[string]design.Approach{
		"## 实现路径选择\n\n- [ ] AscendC Kernel\n- [x] CATLASS模板库\n- [ ] ACLNN封装\n":     {Path: design.Catlass, PathLine: 4},
		"## Implementation path\n\n- [x] aclnn wrap\n":                             {Path: design.ACLNN, PathLine: 3},
		"## 实现路径\n\n- 不使用 CATLASS：没有矩阵乘法。\n- 正式实现：AscendC Vector。\n- 不使用 ACLNN。\n": {Path: design.AscendC, PathLine: 4},
		"## 实现路径\n\n- [x] AscendC Kernel\n\n**选择理由**：aclnn 太慢，Cube 用不上。\n":         {Path: design.AscendC, PathLine: 3},
		"实现路径选择：**AscendC Vector kernel**。相邻算子用 Cube。\n":                           {Path: design.AscendC, PathLine: 1},
		"Implementation path: ACLNN, not an AscendC kernel\n":                      {Path: design.ACLNN, PathLine: 1},
		"# Swap Triton 算子设计\n":                                                          {Path: design.Triton, PathLine: 1},
		"| 项 | 内容 |\n|---|---|\n| 算子类型 | Cube + Vector |\n":                             {Path: design.AscendC, Cube: true},
		"**算子类型**：host-only\n":                                                          {Path: design.AscendC, HostOnly: true},
		"实现路径：参考 Catlass 的流水，手写 AscendC\n":                                              {Path: design.AscendC, PathLine: 1},
		"Operator type: multi-device\n":                                                 {Path: design.AscendC, MultiDevice: true},
		"本算子不使用 Cube。It replaces a Catlass kernel and a host-only loop.\n":              {Path: design.AscendC},
		"This operator finalizes the results of the Cube kernel on the vector cores.\n": {Path: design.AscendC},
		"该算子消费上游 Cube 的输出。\n":                                                           {Path: design.AscendC},
		"本算子是 Cube 算子。\n":                                                               {Path: design.AscendC, Cube: true},
	} {
		if got := parse(t, text).Approach; got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAnAsideChoosesNoPath(t *testing.T) {
	const section, options = "## 实现路径选择\n\n", "| 方案 | 是否采用 |\n|---|---|\n"
	for text, want := range map[string]design.Path{
		section + options + "| 手写 AscendC | 采用 |\n| CATLASS | 不采用 |\n\n- CATLASS 的模板更适合大矩阵。\n": design.AscendC,
		section + "- 如果 CATLASS 以后支持，再迁移。\n":                                                   design.AscendC,
		section + "若形状变大，改用 CATLASS 和 Cube。\n":                                                 design.AscendC,
		section + "CATLASS 提供了矩阵模板。\n\n实现路径：AscendC\n":                                         design.AscendC,
		"## Implementation path\n\nWe may move to Catlass.\n":                                  design.AscendC,
		"Implementation path: AscendC, with Catlass as an alternative":                         design.AscendC,
		"实现路径：AscendC（以后再换 CATLASS）":                                                           design.AscendC,
		"后续实现路径：CATLASS":                                                                       design.AscendC,
		"> 如果实现路径 = CATLASS，则无需 UB 表。":                                                         design.AscendC,
		"> 当实现路径为 CATLASS 时，无需 UB 表。":                                                          design.AscendC,

		"> 实现路径 = CATLASS": design.Catlass,
		"> 算子：融合矩阵乘；**实现路径 ＝ CATLASS**（模板库）；芯片：A2":               design.Catlass,
		"> 本文档的前提是 `实现路径 = CATLASS`。":                            design.Catlass,
		"The implementation path is Catlass, but may change.":    design.Catlass,
		section + options + "| AscendC | 否 |\n| CATLASS | 是 |\n": design.Catlass,
		section + "使用 CATLASS，以后可能手写 AscendC。\n":                 design.Catlass,
	} {
		if got := parse(t, text).Approach; got.Path != want || got.Cube {
			t.Errorf("%q: got %+v, want %s", text, got, want)
		}
	}
}

func TestLimitsAreTakenOnlyWhereTheyAreUnconditional(t *testing.T) {
	for text, want := range map[string][]string{
		"`N <= 8192`，`K >= 1`。":                        {"N is at most 8192", "K is at least 1"},
		"N,T in {64,128}":                              {"N is 64 or 128", "T is 64 or 128"},
		"hidden 不能超过 4096。":                            {"hidden is at most 4096"},
		"N 必须 ≤ 64":                                    {"N is at most 64"},
		"1 <= K < 9":                                   {"K is at most 8", "K is at least 1"},
		"The last dimension must be a multiple of 16.": {"the last dimension is a multiple of 16"},
		"H 能被 G 整除":                                    {"H is a multiple of G"},
		"N <= 8 * K":                                   nil,
		"N <= 200K":                                    nil,
		"B * N <= 64":                                  nil,
		"eps > 0.5":                                    nil,
		"N < 512 时使用单核。":                               nil,
		"If N > 512, the rows are split.":              nil,
		"不支持 N > 64。":                                  nil,
		"N == 64 或 N == 128":                           nil,
		"N > 512 uses a second kernel.":                nil,
		"N > 512 走分块实现。":                               nil,

		"N 不超过 8192，且为 32 的倍数":                  {"N is at most 8192", "N is a multiple of 32"},
		"N ≤ 4096；须 32 对齐":                      {"N is at most 4096", "N is a multiple of 32"},
		"D 必须为偶数":                               {"D is a multiple of 2"},
		"D 须是 2 的幂，并且小于 256":                    {"D is at most 255", "D is a power of two"},
		"N 在 16 到 4096 之间":                      {"N is at least 16", "N is at most 4096"},
		"M、N 均为 16 的整数倍":                        {"M is a multiple of 16", "N is a multiple of 16"},
		"N does not exceed 512 and is even.":    {"N is at most 512", "N is a multiple of 2"},
		"N must be aligned to 16.":              {"N is a multiple of 16"},
		"N should be between 2 and 9":           {"N is at least 2", "N is at most 9"},
		"N is a power of two, no more than 64.": {"N is at most 64", "N is a power of two"},
		"N must be a multiple of 32 bytes":      nil,
		"N 须 32 字节对齐":                           nil,
		"N 无需 32 对齐":                            nil,
	} {
		var got []string
		for _, size := range parse(t, "| Name | Type |\n|---|---|\n| x | Tensor |\n\n## Constraints\n\n"+text+"\n").Constraints.Sizes {
			got = append(got, size.Text)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestRank(t *testing.T) {
	for cell, want := range map[string][2]int{
		"仅支持 2D": {2, 2}, "二维或三维": {2, 3}, "维度 ≥ 1": {1, 0}, "1-8 维": {1, 8}, "at most 4 dimensions": {0, 4}, "`[B, S, H]`，连续": {3, 3},
		"shape (…, D)": {1, 0}, "支持ND": {}, "沿第 2 维归约": {}, "2维及以上": {}, "最后一维为归一化维度": {}, "`[B, H]` 或 `[B, S, H]`": {},
		"值域 [0, 1]": {}, "每一维都大于零": {}, "按一维展开": {}, "[0, 1] 之间": {}, "与 y 的 1 维长度相同": {},
	} {
		c := parse(t, "| 参数 | 类型 | 约束 |\n|---|---|---|\n| x | Tensor | "+cell+" |\n").Constraints
		if got := [2]int{c.MinRank, c.MaxRank}; got != want {
			t.Errorf("%q: the rank is %v, want %v", cell, got, want)
		}
	}
}

func TestDataForGenerators(t *testing.T) {
	doc := parse(t, `# Clip

## Signature

    at::Tensor clip(const at::Tensor &x, double limit = 1.0);

## Parameters

| Name | Type | In/Out | dtype | Description |
|---|---|---|---|---|
| x | Tensor | input | FP16/FP32 | shape [M, N] |
| limit | double | input | - | |
| y | Tensor | output | FP16/FP32 | |

## Pseudocode

**float16:**

    Mins(y, x, limit, n);

## UB allocation

| Buffer | Size | Count | Purpose |
|---|---|---|---|
| inQueue | tileLength * dtypeSize | 2 | input |

## References

- PyTorch: `+"`torch.clamp(x, max=limit)`"+`
- Input range: [-4, inf)
- Example: catlass/examples/00_basic_matmul
`)
	low, row := -4.0, doc.UB[0].Rows[0]
	got := []any{
		doc.Signature("clip").Names(), doc.Signature("clip").Returns, doc.Dtypes.Names(), len(doc.Inputs()), doc.Inputs()[0].Shape, doc.Pseudocode,
		[]string{row.Name, row.Size.Value.String(), row.Count.Value.String(), row.Purpose}, doc.Reference, doc.Constraints.Domain, doc.CatlassExample,
	}
	want := []any{
		[]string{"x", "limit"}, "at::Tensor", []string{"float16", "float32"}, 1, []string{"M", "N"},
		[]design.Pseudocode{{Snippet: markdown.Snippet{Text: "Mins(y, x, limit, n);\n", Line: 19}, AscendC: true, Dtypes: []string{"float16"}}},
		[]string{"inQueue", "dtypeSize * tileLength", "2", "input"}, markdown.Snippet{Text: "torch.clamp(x, max=limit)", Line: 29},
		design.Domain{Low: &low, Text: "[-4, inf)", Line: 30}, markdown.Snippet{Text: "00_basic_matmul", Line: 31},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestThousandsSeparators(t *testing.T) {
	for text, want := range map[string]string{
		"N <= 8,192":                        "N is at most 8192",
		"N ≤ 65\u00a0536":                   "N is at most 65536",
		"N in {512, 1,024}":                 "N is 512 or 1024",
		"N in {64,128}":                     "N is 64 or 128",
		"N must be a multiple of 1,024 too": "N is a multiple of 1024",
	} {
		if sizes := parse(t, "## Constraints\n\n"+text+"\n").Constraints.Sizes; len(sizes) != 1 || sizes[0].Text != want {
			t.Errorf("%q: got %+v, want %q", text, sizes, want)
		}
	}
}

func TestUBTablesFromSpreadsheets(t *testing.T) {
	for table, want := range map[string]string{
		"Buffer\tSize (KB)\na\t128\nb\t0.5\nTotal\t128.5":                         "131584 of 131584",
		"Buffer\tSize, of 192 KB\na\t128\nTotal\t128":                             "128 of 128",
		"Buffer\tBytes\nTotal\t40 000\na\t32'768\nb\t1_024":                       "33792 of 40000",
		"#\tBuffer\tBytes\n1\ta\tn _ 4 _ 2\n\t\t\n2\tb\t32\n\tTotal\tn \\* 8":     "n * 8 + 32 of n * 8",
		"UB, float16\t\t\nBuffer\tCount\tBytes\na\t2\t64\nb\t1\t32\nTotal\t\t160": "160 of 160",
	} {
		tables := parse(t, "## UB\n\n"+table+"\n").UB
		if len(tables) != 1 || fmt.Sprint(tables[0].Sum(), " of ", tables[0].Total.Value) != want {
			t.Errorf("%q: got %+v, want %s", table, tables, want)
		}
	}
}

func TestADesignPastALimitIsRefusedAndNotCut(t *testing.T) {
	for what, c := range map[string]struct{ head, item string }{
		"parameters":                  {"## Parameters\n\n| Name | Type |\n|---|---|\n", "| x%d | Tensor |\n"},
		"conditions on sizes":         {"## Constraints\n\n", "- N%d <= 8\n"},
		"UB tables":                   {"## UB\n\n| Buffer | Bytes |\n|---|---|\n", "| a | %d |\n| Total | 1 |\n"},
		"values of bufferCoefficient": {"", "- bufferCoefficient = %d\n"},
	} {
		text := c.head
		for i := range 128 {
			text += fmt.Sprintf(c.item, i)
		}
		parse(t, text)
		if _, err := design.Parse(text + fmt.Sprintf(c.item, 128)); err == nil || !strings.Contains(err.Error(), "limit of 128 "+what) {
			t.Errorf("129 %s: got %v", what, err)
		}
	}
}

// FuzzHostCoefficients wants the values of a host to stay the same beside a function that does not concern them.
func FuzzHostCoefficients(f *testing.F) {
	f.Add("#define N 2\nint size() { return 4; }\nvoid f() { int bufferCoefficient = dtypeSize == 2 ? N * size() : 20; if (dtype == at::kHalf) bufferCoefficient += 1; }")
	f.Add("void f() { int bufferCoeff; switch (x.element_size()) { case 1: case 2: bufferCoeff = sizeof(half); break; default: bufferCoeff = (int)8; } }")
	f.Fuzz(func(t *testing.T, code string) {
		host, err := syntax.ParseCpp(code)
		other, _ := syntax.ParseCpp("void unrelated0() { int unrelated1 = 3; }")
		if err != nil || strings.Contains(code, "unrelated") {
			return
		}
		alone := design.HostCoefficients([]*syntax.File{host}, "float16")
		if diff := cmp.Diff(alone, design.HostCoefficients([]*syntax.File{host, other}, "float16")); diff != "" {
			t.Error(diff)
		}
	})
}

func TestALimitThatIsNotUnderstoodIsKept(t *testing.T) {
	for cell, want := range map[string]string{
		"shape [*, hidden]，hidden 不超过 8192，且为 32 的倍数": "[* hidden] 2 0",
		"shape [*, hidden]；须 32 对齐":                   "[* hidden] 1 0",
		"shape [*, hidden]；hidden 须 32B 对齐":           "[* hidden] 0 1",
		"shape [M, N]; M * N <= 65536":                "[M N] 0 1",
		"shape [M, N]; N <= 64 and odd":               "[M N] 1 1",
		"shape [M, N]; 当 M > 1 时 N <= 64":             "[M N] 0 1",
		"shape [M, N]; N need not be aligned":         "[M N] 0 0",
		"shape [M, N]; values in (0, 1]":              "[M N] 0 0",
		"shape [M, N]，不支持 shape [N]":                  "[] 0 0",
	} {
		doc := parse(t, "| 参数 | 类型 | 约束 |\n|---|---|---|\n| x | Tensor | "+cell+" |\n")
		if got := fmt.Sprint(doc.Inputs()[0].Shape, len(doc.Constraints.Sizes), len(doc.Constraints.Unread)); got != want {
			t.Errorf("%q: the shape and the limits that are read and unread are %s, want %s: %+v", cell, got, want, doc.Constraints)
		}
	}
}

func TestDimensions(t *testing.T) {
	for item, want := range map[string]design.Dimension{
		"d": {"d", 1, 1}, "2*d": {"d", 2, 1}, "2d": {"d", 2, 1}, "d × 3": {"d", 3, 1}, "D/2": {"D", 1, 2}, "D // 2": {"D", 1, 2}, "128": {"", 128, 1}, "H*D": {}, "*": {},
	} {
		if got := design.DimensionOf(item); got != want {
			t.Errorf("%q: got %+v, want %+v", item, got, want)
		}
	}
}
