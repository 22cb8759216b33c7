package docs

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/readme"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingSection = &checks.Rule{
	ID:       "docs/missing-section",
	Severity: checks.Error,
	Phase:    "readme",
	Summary:  "The README lacks a part that its workflow asks for",
	Why: "An AscendC or Catlass README gives the signature, a description, the parameters, the dtypes, the shapes, the constraints, an example and the " +
		"return value. A Triton README gives the supported products, the parameters and an example. A column of the parameter table serves as well as a section. " +
		"An OpDef operator's may be in CANN's form instead: a table of products, a description, the parameters with their dtypes, the constraints and how to call it.",
	Bad: exampleFolder + "# scale\n\n把张量的每个元素乘以一个数。\n",
	Good: exampleFolder + `# torch.ops.npu.scale(x, by=1.0) -> Tensor

把张量的每个元素乘以一个数。

## 参数说明

| 参数 | 输入/输出 | 数据类型 | Shape | 约束 |
|---|---|---|---|---|
| x | 输入 | float16 | 任意 | 连续 |
| by | 输入 | float | 标量 | 有限值 |
| y | 输出 | float16 | 同 x | |

## 使用示例

    y = torch.ops.npu.scale(x, 2.0)
`,
	Check: inspect.ForOperators(checkSections),
}

type owedPart struct {
	part readme.Part
	help message.Message
}

func checkSections(pass *inspect.Pass) {
	op := pass.Operator
	doc := op.Readme()
	if doc == nil {
		return
	}
	owed := []owedPart{
		{readme.PartParameters, message.New(`add a section "参数说明" or "Parameters"`)},
		{readme.PartExample, message.New(`add a section "使用示例" or "Example" with a python fence that runs`)},
	}
	switch {
	case doc.IsInCANNForm() && (op.Kind() == project.KindOpDef || op.IsSingleSource()):
		owed = []owedPart{
			{readme.PartDescription, message.New(`add a section "功能说明" or "Description"`)},
			owed[0],
			{readme.PartDtypes, message.New(`add a column "数据类型" or "Dtype" to the table of parameters`)},
			{readme.PartConstraints, message.New(`add a section "约束说明" or "Constraints"`)},
			{readme.PartExample, message.New(`add a section "调用说明" or "Usage" with code, or with a link to it`)},
		}
	case op.IsTriton():
		owed = append(owed, owedPart{readme.PartProducts, message.New(`add a section "支持的产品型号" or "Supported products"`)})
	default:
		owed = append(owed,
			owedPart{readme.PartSignature, message.New("put the call, with its arguments and defaults, in a fence under the title")},
			owedPart{readme.PartDescription, message.New("say under the signature what the operator computes")},
			owedPart{readme.PartDtypes, message.New(`add a section "支持的数据类型" or "Supported dtypes"`)},
			owedPart{readme.PartShape, message.New(`add a section "Shape"`)},
			owedPart{readme.PartConstraints, message.New(`add a section "约束条件" or "Constraints"`)},
			owedPart{readme.PartReturns, message.New(`add a section "返回值" or "Returns"`)})
	}
	for _, o := range owed {
		if doc.Has(o.part) {
			continue
		}
		issue := inspect.Issue{Path: op.ReadmePath(), Key: string(o.part), Message: message.New("the README does not give the %s", message.Fixed(string(o.part))), Help: o.help}
		if predatesWorkflow(op) {
			issue.Doubt = inspect.AtMostNote
		}
		pass.Report(issue)
	}
}
