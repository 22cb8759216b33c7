package cases

import (
	"fmt"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var outsideConstraints = &checks.Rule{
	ID:       "cases/outside-constraints",
	Severity: checks.Error,
	Summary:  "A case has a shape, a dtype or a value that the design rules out",
	Why: "Either the host rejects the case and the run fails, or the design understates what the operator takes. Only limits that the design states " +
		"without a condition count: the rank of the first input, sizes such as `N <= 8192`, `L % 64 == 0` or `T in {64, 128}`, and the input range.",
	Bad:   exampleLimits + "```python\nTEST_SHAPES = [(\"2D\", \"wide\", (8, 16384))]\n```\n",
	Good:  exampleLimits + "```python\nTEST_SHAPES = [(\"2D\", \"wide\", (8, 8192))]\n```\n",
	Check: inspect.ForCaseDocuments(checkConstraints),
}

const exampleLimits = `-- csrc/ops/scale/design.md --
## Parameters

| Name | dtype | Shape | Constraints |
|---|---|---|---|
| x | float16 | [M, N] | N <= 8192 |
` + exampleFile

func checkConstraints(pass *inspect.Pass) {
	op := pass.Operator
	cases, doc := op.CaseDocument(), op.Design()
	if doc == nil {
		return
	}
	report := func(line int, key string, what, limit message.Message, limitLine int) {
		pass.Report(inspect.Issue{
			Path: op.CaseDocumentPath(), Line: line, Key: key,
			Message: message.New("%s is outside the design, where %s (%s:%d)", what, limit, op.DesignPath(), limitLine),
			Help:    message.New("change the case, or widen the design if the operator takes it"),
		})
	}
	var tested dtypetext.List
	for _, entry := range cases.Dtypes.Entries {
		tested.Add(entry.Line, entry.Dtype)
	}
	for _, entry := range tested {
		if entry.Name != "" && doc.Excludes(entry.Name) {
			report(entry.Line, entry.Name, message.Verbatim(entry.Name), message.New("the dtypes are %s", strings.Join(doc.Dtypes.Names(), ", ")), doc.Dtypes[0].Line)
		}
	}
	tensors, domain := op.Cases().ShapesAreTensors(), doc.Constraints.Domain
	outside := func(value *float64) bool {
		return value != nil && (domain.Low != nil && *value < *domain.Low || domain.High != nil && *value > *domain.High)
	}
	for _, entry := range cases.Entries() {
		if limit, line := brokenLimit(doc, cases.Axes, entry.Shape, tensors); !limit.IsZero() {
			report(entry.Line, message.Shape(entry.Shape), message.New("the shape %s", message.Shape(entry.Shape)), limit, line)
		}
		// What an operator returns outside its domain, such as NaN, is worth a test.
		if outside(entry.Fill) {
			pass.Report(inspect.Issue{
				Path: op.CaseDocumentPath(), Line: entry.Line, Key: fmt.Sprint(*entry.Fill), Doubt: inspect.AtMostWarning,
				Message: message.New("the value %v is outside the design's input range %s (%s:%d)", *entry.Fill, domain.Text, op.DesignPath(), domain.Line),
				Help:    message.New("change the value, or say in the design what the operator returns there"),
			})
		}
	}
	for name, value := range map[string]*float64{"INPUT_LOW": cases.InputLow, "INPUT_HIGH": cases.InputHigh} {
		if outside(value) {
			report(cases.Defined[name], name, message.New("%s = %v", name, *value), message.New("the input range is %s", domain.Text), domain.Line)
		}
	}
}

func brokenLimit(doc *design.Document, axes []string, shape []int64, isTensor bool) (limit message.Message, line int) {
	if shape == nil {
		return message.None, 0
	}
	c, sizes := doc.Constraints, map[string]int64{}
	if isTensor {
		switch rank := len(shape); {
		case (rank < c.MinRank || c.MaxRank > 0 && rank > c.MaxRank) && c.MinRank == c.MaxRank:
			return message.New("the rank is %d", c.MinRank), c.RankLine
		case rank < c.MinRank:
			return message.New("the rank is at least %d", c.MinRank), c.RankLine
		case c.MaxRank > 0 && rank > c.MaxRank:
			return message.New("the rank is at most %d", c.MaxRank), c.RankLine
		}
		sizes = doc.Sizes(shape)
	}
	for i := range min(len(axes), len(shape)) {
		sizes[axes[i]] = shape[i]
	}
	for _, size := range c.Sizes {
		if !size.Holds(sizes) {
			return size.Said(), size.Line
		}
	}
	return message.None, 0
}
