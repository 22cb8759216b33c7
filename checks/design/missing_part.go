package design

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingPart = &checks.Rule{
	ID:       "design/missing-part",
	Severity: checks.Error,
	Phase:    "design",
	Summary:  "The design lacks a part that its workflow asks for",
	Why: "An AscendC design gives the signature, the dtypes, the pseudocode, and the tiling across cores and within UB. A Catlass design gives " +
		"the interface, the dtypes, the shape limits, the reference example, and what the kernel and the host do. A Triton design gives the " +
		"requirements, the prototype, the constraints and the tiling. Headings may be in Chinese or English, and need not be the template's.",
	Bad: `-- csrc/ops/scale/design.md --
# scale

Multiplies a tensor by a number.
`,
	Good: `-- csrc/ops/scale/design.md --
# scale

## Interface

    at::Tensor scale(const at::Tensor &x, double by);

dtypes: float32

## Pseudocode

    Muls(y, x, by, count);

## Tiling

Each core takes an equal block, and walks it in tiles that fill UB.
`,
	Check: inspect.ForDesigns(checkParts),
}

func checkParts(pass *inspect.Pass) {
	doc := pass.Operator.Design()
	for _, part := range owedParts(pass) {
		if !doc.Has(part) {
			reportMissing(pass, inspect.Issue{Key: string(part), Message: message.New("the design does not give the %s", message.Fixed(string(part))), Help: howToAdd(part)})
		}
	}
}

func owedParts(pass *inspect.Pass) []design.Part {
	switch pass.Operator.Workflow() {
	case project.Triton:
		return []design.Part{design.PartRequirements, design.PartSignature, design.PartConstraints, design.PartTiling}
	case project.Catlass:
		return []design.Part{design.PartInterface, design.PartDtypes, design.PartConstraints, design.PartExample, design.PartKernel, design.PartHost}
	}
	parts := []design.Part{design.PartSignature, design.PartDtypes, design.PartPseudocode}
	switch doc := pass.Operator.Design(); {
	case !doc.HasOwnKernel():
		notApplicable(pass, message.New("tiling"), doc.WithoutUB())
		return parts
	case !doc.WithoutUB().IsZero():
		return append(parts, design.PartBlockTiling)
	}
	return append(parts, design.PartBlockTiling, design.PartUBTiling)
}

func howToAdd(part design.Part) message.Message {
	switch part {
	case design.PartSignature, design.PartInterface:
		return message.New(`add a section "函数签名" or "Signature" with the declaration in a fence`)
	case design.PartDtypes:
		return message.New(`add a section "支持的数据类型" or "Supported dtypes" that lists them, as "- [x] float16" for example`)
	case design.PartPseudocode:
		return message.New(`add a section "计算逻辑" or "Pseudocode" with the steps in a fence`)
	case design.PartBlockTiling:
		return message.New(`add a section "Block 级 Tiling" or "Block tiling" on how the work is split across cores`)
	case design.PartUBTiling:
		return message.New(`add a section "UB 级 Tiling" or "UB tiling" on how a core splits its share into tiles`)
	case design.PartTiling:
		return message.New(`add a section "Tiling" on how the grid and the block sizes are computed`)
	case design.PartRequirements:
		return message.New(`add a section "需求分析" or "Requirements" on what the operator computes`)
	case design.PartConstraints:
		return message.New(`add a section "约束" or "Constraints" with the shapes that the operator accepts`)
	case design.PartExample:
		return message.New("name the Catlass example that it starts from, such as catlass/examples/00_basic_matmul")
	case design.PartKernel:
		return message.New(`add a section "Kernel" with the components that the kernel assembles`)
	}
	return message.New(`add a section "Host" with what the host checks, computes and passes to the kernel`)
}
