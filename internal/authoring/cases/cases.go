// Package cases writes an operator's test-case document from its design.
package cases

import (
	"embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

//go:embed templates
var templates embed.FS

// Draft returns the test-case document.
func Draft(operator *project.Operator) (*authoring.Draft, error) {
	op, err := spec.Of(operator)
	if err == nil {
		err = op.CheckRange()
	}
	if err != nil {
		return nil, err
	}
	var gaps authoring.Gaps
	reference, lack := op.Reference()
	if lack != nil {
		reference.Code = "# " + gaps.Add("%s; add one there and run gen cases again, or define CPU_REF(%s) here", lack, spec.List(op.Arguments))
	}
	shapes := chooseShapes(op)
	if len(shapes.regular) == 0 || len(shapes.general) == 0 {
		return nil, op.RefuseAt(0, "the design does not give limits that leave two shapes to test, one of them of at most 200K elements; correct them, or write the cases yourself")
	}
	var inputs string
	if r := op.Range(); len(op.Arguments) > 1 {
		inputs = op.MakeInputs(&gaps)
	} else if r.IsSet() {
		inputs = fmt.Sprintf("INPUT_LOW = %s\nINPUT_HIGH = %s", spec.Float(r.Low), spec.Float(r.High))
	}
	boundary := boundaries(op, shapes.regular[0].shape)
	text := authoring.Render(templates, "cases.md.tmpl", struct {
		*spec.Operator
		Golden                     spec.Reference
		Language                   message.Language
		Signature, Values          string
		Regular, General, Boundary []string
	}{
		op, reference, message.Language(op.Project.Config.Language), spec.List(op.Arguments), inputs,
		lines(shapes.regular), lines(shapes.general), boundary,
	})
	notes := slices.Concat(shapes.notes, gaps)
	for _, clause := range op.Doc.Constraints.Unread {
		notes = append(notes, message.New("%s:%d: the limit %q is not understood, or only in part, so neither the cases nor the host will keep to it; write it as N <= 8192 or N %% 32 == 0, or see to it yourself",
			op.DesignPath(), clause.Line, clause.Text))
	}
	for _, limit := range op.UnplacedLimits() {
		notes = append(notes, message.New("%s:%d: neither the cases nor the host will keep to %s, since no input has a dimension %s; give the input a shape such as \"shape [*, %[4]s]\"",
			op.DesignPath(), limit.Line, limit.Text, limit.Dimension))
	}
	if count := shapes.count(); count < casesource.MinCases {
		notes = append(notes, message.New("the design's limits leave only %d cases of the %d that are owed; add boundary values", count, casesource.MinCases))
	}
	return &authoring.Draft{Files: []authoring.File{authoring.Stamped(op.CaseDocumentPath(), text)}, Notes: notes}, nil
}

func lines(entries []entry) []string {
	texts := make([]string, len(entries))
	for i, e := range entries {
		texts[i] = fmt.Sprintf("(%q, %q, %s)", e.category, e.description, spec.Tuple(e.shape))
		if e.params != "" {
			texts[i] = strings.TrimSuffix(texts[i], ")") + ", {" + e.params + "})"
		}
	}
	return texts
}

// boundaries returns values inside the design's domain, and cases that set a flag against its default.
func boundaries(op *spec.Operator, shape []int64) []string {
	r := op.Range()
	var texts []string
	var seen []float64
	add := func(description string, value float64) {
		isOutside := r.HasLow && value < r.Low || r.HasHigh && value > r.High
		// A mask or an index is only sure to hold zero.
		isOutside = isOutside || op.First().Dtype != "" && value != 0 || slices.Equal(op.Dtypes, []string{"bool"}) && value != 0 && value != 1
		if isOutside || slices.Contains(seen, value) || op.HasIntegers() && value != math.Trunc(value) {
			return
		}
		texts, seen = append(texts, fmt.Sprintf("(%q, %s)", description, spec.Float(value))), append(seen, value)
	}
	if r.HasLow {
		add("the low end of the domain", r.Low)
		add("just above the low end", r.Low+min(max(r.Low, -r.Low, 1)/64, (r.High-r.Low)/4))
	}
	if r.HasHigh {
		add("the high end of the domain", r.High)
	}
	add("zero", 0)
	add("one", 1)
	add("minus one", -1)
	add("close to zero", 1.0/1024)
	add("large", 10)
	add("large and negative", -10)
	if len(texts) == 0 {
		add("the middle of the domain", math.Round((r.Low+r.High)/2))
	}
	if op.Doc.Constraints.NotFinite && op.First().Dtype == "" {
		texts = append(texts, `("not a number", float("nan"))`, `("infinite", float("inf"))`, `("infinite and negative", float("-inf"))`)
	}
	for _, v := range op.Numbers() {
		if v.Type == "bool" {
			other := "True"
			if v.Example() == "True" {
				other = "False"
			}
			texts = append(texts, fmt.Sprintf("(%q, %q, %s, {%[1]q: %[4]s})", v.Name, v.Name+" is "+other, spec.Tuple(shape), other))
		}
	}
	return texts
}
