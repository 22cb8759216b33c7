package readme

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// randomInputs makes each tensor as a run does without MAKE_INPUTS. Where there is no case to run, it follows the design's shapes and dtypes.
func (w *writer) randomInputs(s *script, callee string, taken []schema.Argument, dtypes []string) (lines []string, reason error) {
	asInRun := w.op.HasRunnableCases() && s.entry.Line > 0
	if !asInRun {
		s.entry.Line = 0
	}
	var tensors, passed []string
	byName := false
	for _, a := range taken {
		row, value := w.row(a.Name), s.params[a.Name]
		switch {
		case value != "":
		case a.Default != "":
			byName = true
			continue
		case a.IsOptional() && !asInRun:
			value = "None"
		case a.IsTensor() || a.Type == "" && (row.Tensor || row.Line == 0):
			tensors, value = append(tensors, a.Name), variable(a.Name)
		default:
			return nil, message.Errorf("no test case gives a value for %q", a.Name)
		}
		passed = append(passed, pass(a, byName || a.KeywordOnly, value))
	}
	if len(tensors) > 0 {
		if lines, reason = w.randomTensors(s, tensors, dtypes, asInRun); reason != nil {
			return nil, reason
		}
	}
	return append(lines, w.callLine(callee, passed)), nil
}

func (w *writer) randomTensors(s *script, names, dtypes []string, asInRun bool) (lines []string, reason error) {
	designed, err := spec.Taking(w.op, names, dtypes)
	if err != nil {
		return nil, err
	}
	shapes := slices.Repeat([][]int64{s.entry.Shape}, len(names))
	if !asInRun {
		if shapes = designed.SampleShapes(); shapes == nil {
			return nil, message.Errorf("no shape was found that the design's limits allow")
		}
	}
	values := designed.Range()
	if cases := w.op.CaseDocument(); cases != nil && cases.InputLow != nil && cases.InputHigh != nil {
		values = spec.Range{Low: *cases.InputLow, High: *cases.InputHigh, HasLow: true, HasHigh: true}
	}
	for i, v := range designed.Inputs() {
		dtype := designed.Dtypes[0]
		if !asInRun && i > 0 { // the design's range is for the first input
			dtype, values = cmp.Or(v.Dtype, dtype), spec.Range{}
		}
		lines = append(lines, fmt.Sprintf("%s = %s.to(torch.%s).npu()", variable(v.Name), random(spec.Tuple(shapes[i]), dtype, values), dtype))
	}
	return lines, nil
}

// random returns the expression for a tensor on the CPU.
func random(shape, dtype string, values spec.Range) string {
	switch low := math.Ceil(values.Low); {
	case !spec.IsFloating(dtype) && values.IsSet():
		return fmt.Sprintf("torch.randint(%.0f, %.0f, %s)", low, max(low+1, math.Floor(values.High)), shape)
	case !spec.IsFloating(dtype):
		return fmt.Sprintf("torch.randint(0, 2, %s)", shape)
	case values.IsSet():
		return fmt.Sprintf("torch.empty(%s).uniform_(%g, %g)", shape, values.Low, values.High)
	}
	return fmt.Sprintf("torch.randn(%s)", shape)
}
