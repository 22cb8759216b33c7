package readme

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/schema"
)

// randomInputs makes each tensor as a run does without MAKE_INPUTS. Where that cannot serve, it follows the design's shapes and dtypes.
func (w *writer) randomInputs(s *script, callee string, taken []schema.Argument, dtype string) (lines []string, reason string) {
	doc := cmp.Or(w.op.Design(), &design.Document{})
	asInRun := w.op.HasRunnableCases() && s.entry.Line > 0
	first := s.entry.Shape
	if !asInRun && (first == nil || !w.fitsFirstInput(first)) {
		first, s.entry.Line = chooseShape(doc), 0
	}
	low, high := doc.Constraints.Domain.Low, doc.Constraints.Domain.High
	if cases := w.op.Cases(); cases != nil && cases.InputLow != nil && cases.InputHigh != nil {
		low, high = cases.InputLow, cases.InputHigh
	}
	var passed []string
	byName := false
	for _, a := range taken {
		row, value := w.row(a.Name), s.params[a.Name]
		isTensor := a.IsTensor() || a.Type == "" && a.Default == "" && (row.Tensor || row.Line == 0)
		switch {
		case value != "":
		case a.Default != "":
			byName = true
			continue
		case a.IsOptional() && !asInRun:
			value = "None"
		case !isTensor:
			return nil, fmt.Sprintf("no test case gives a value for %q", a.Name)
		default:
			shape, kind := first, dtype
			if !asInRun && lines != nil {
				shape, low, high = shapeOf(doc, row, first), nil, nil
				if row.Dtypes != nil && !slices.Contains(row.Dtypes, dtype) {
					kind = row.Dtypes[0]
				}
			}
			value = variable(a.Name)
			lines = append(lines, value+" = "+random(shape, kind, low, high)+".npu()")
		}
		passed = append(passed, pass(a, byName || a.KeywordOnly, value))
	}
	return append(lines, w.callLine(callee, passed)), ""
}

// fitsFirstInput tells a case's shape that is a tensor's from a vector of sizes.
func (w *writer) fitsFirstInput(shape []int64) bool {
	if w.op.Design() == nil || len(w.op.Design().Inputs()) == 0 {
		return false
	}
	dimensions := w.op.Design().Inputs()[0].Shape
	return w.op.ShapesAreTensors() || slices.ContainsFunc(dimensions, design.IsAnyDimensions) || len(dimensions) == len(shape)
}

// chooseShape returns a small shape of the first input that meets the design's constraints.
func chooseShape(doc *design.Document) []int64 {
	var dimensions []string
	if inputs := doc.Inputs(); len(inputs) > 0 {
		dimensions = inputs[0].Shape
	}
	if dimensions == nil {
		rank := max(min(2, cmp.Or(doc.Constraints.MaxRank, 2)), doc.Constraints.MinRank)
		dimensions = append(slices.Repeat([]string{"*"}, rank-1), design.LastDimension)
	}
	var shape []int64
	for _, name := range dimensions {
		shape = append(shape, chooseSize(doc, name, nil))
	}
	return shape
}

func chooseSize(doc *design.Document, name string, known map[string]int64) int64 {
	if size, err := strconv.ParseInt(name, 10, 64); err == nil {
		return size
	}
	if size, ok := known[name]; ok {
		return size
	}
	if design.IsAnyDimensions(name) {
		return 4
	}
	candidates := []int64{64, 128, 256, 32, 16}
	for _, limit := range doc.Constraints.Sizes {
		candidates = append(candidates, limit.Values...)
	}
	sizes := map[string]int64{}
	maps.Copy(sizes, known)
	for _, size := range candidates {
		sizes[name] = size
		if !slices.ContainsFunc(doc.Constraints.Sizes, func(limit design.Size) bool { return !limit.Holds(sizes) }) {
			return size
		}
	}
	return candidates[0]
}

// shapeOf returns the shape of a further input, given that of the first.
func shapeOf(doc *design.Document, row design.Parameter, first []int64) []int64 {
	if row.Shape == nil || strings.Join(row.Shape, ",") == strings.Join(doc.Inputs()[0].Shape, ",") {
		return first
	}
	var shape []int64
	for _, name := range row.Shape {
		if design.IsAnyDimensions(name) {
			shape = append(shape, first[:max(0, len(first)-len(doc.Inputs()[0].Shape)+1)]...)
		} else {
			shape = append(shape, chooseSize(doc, name, doc.Sizes(first)))
		}
	}
	return shape
}

// random returns the expression for a tensor on the CPU. Either end of its range may be nil.
func random(shape []int64, dtype string, low, high *float64) string {
	from, to := 0.0, 2.0
	switch {
	case low != nil && high != nil:
		from, to = *low, *high
	case low != nil:
		from, to = *low+1, *low+2
	case high != nil:
		from, to = *high-2, *high-1
	}
	switch {
	case dtype == "bool" || strings.Contains(dtype, "int"):
		return fmt.Sprintf("torch.randint(%.0f, %.0f, %s).to(torch.%s)", math.Ceil(from), max(math.Ceil(from)+1, math.Floor(to)), tuple(shape), dtype)
	case low == nil && high == nil:
		return fmt.Sprintf("torch.randn(%s).to(torch.%s)", tuple(shape), dtype)
	}
	return fmt.Sprintf("torch.empty(%s).uniform_(%g, %g).to(torch.%s)", tuple(shape), from, to, dtype)
}
