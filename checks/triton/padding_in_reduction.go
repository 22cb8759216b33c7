package triton

import (
	"strconv"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var paddingInReduction = &checks.Rule{
	ID:       "triton/padding-in-reduction",
	Severity: checks.Warning,
	Summary:  "The lanes that a mask leaves out take part in a reduction",
	Why: "Masked lanes are zero unless `other` says otherwise, so the maximum of negative values, or the minimum of positive ones, comes out as zero. " +
		"With `care_padding=False` and no `other` they hold whatever the buffer held, which spoils any reduction or `tl.dot`. " +
		"Zeros are reported only for floating-point data, since integers are mostly counts and indices.",
	Bad:   maxKernel + "    tl.store(out, tl.max(tl.load(x + i, mask=i < n, other=0.0)))\n",
	Good:  maxKernel + "    tl.store(out, tl.max(tl.load(x + i, mask=i < n, other=-float(\"inf\"))))\n",
	Check: eachModule(checkPadding),
}

func checkPadding(s subject) {
	magnitudes := magnitudeTensors(s.Kernels)
	for _, kernel := range s.Kernels {
		checkReductions(s, kernel, magnitudes)
	}
}

func checkReductions(s subject, kernel *front.Kernel, magnitudes map[string]bool) {
	for site := range kernel.Calls(append([]string{"dot"}, front.Reductions...)...) {
		operands := []*front.Value{site.Value.Arg(0, "input")}
		if site.Value.Calls("dot") {
			operands = append(operands, site.Value.Arg(1, "other"))
		}
		for i, operand := range operands {
			load, isFloat := loadBehind(operand)
			if load == nil || load.Arg(1, "mask") == nil || !padsReducedAxis(site.Value, i, load) {
				continue
			}
			issue := inspect.Issue{Key: sourceKey(kernel, operand)}
			switch other := load.Arg(2, "other"); {
			case other == nil && load.Arg(-1, "care_padding").Is(front.Literal, "False"):
				issue.Message = message.New("%q takes in lanes that care_padding=False leaves undefined", site.Node.Excerpt())
				issue.Help = message.New("give the load other=, or drop care_padding=False")
			case isZero(other) && zeroCanWin(site.Value, load, magnitudes) && (isFloat || other.Is(front.Literal) || shiftsExp(kernel, site.Value)):
				issue.Message = message.New("%q takes in the zeros that fill the masked lanes, and they can win", site.Node.Excerpt())
				issue.Help = message.New(`load with other=-float("inf") for a maximum, or float("inf") for a minimum`)
			default:
				continue
			}
			s.report(site.Node, issue)
			break
		}
	}
}

// loadBehind looks through casts for the load that a value is, and says whether one of them was to floating point.
func loadBehind(v *front.Value) (load *front.Value, isFloat bool) {
	for v.IsCast() {
		v, isFloat = v.Args[0], isFloat || v.Type.IsFloat()
	}
	if !v.Is(front.Call, "tl.load") {
		return nil, false
	}
	return v, isFloat
}

// padsReducedAxis reports whether the load's mask varies along the axis that is reduced. Whole rows of padding spoil only their own results.
func padsReducedAxis(reduction *front.Value, operand int, load *front.Value) bool {
	mask, axis := load.Arg(1, "mask"), reduction.Arg(1, "axis")
	switch rank := int64(len(load.Shape)); {
	case mask.Shape == nil:
		return false
	case reduction.Calls("dot"):
		return mask.Varies(operand)
	case axis == nil:
		return true
	case axis.Is(front.Integer) && axis.Int >= -rank && axis.Int < rank:
		return mask.Varies(int(rank - 1 - (axis.Int+rank)%rank))
	}
	return false
}

func isZero(fill *front.Value) bool {
	if fill.Is(front.Literal) {
		number, err := strconv.ParseFloat(fill.Name, 64)
		return err == nil && number == 0
	}
	return fill == nil || fill.Is(front.Integer) && fill.Int == 0
}

func zeroCanWin(reduction, load *front.Value, magnitudes map[string]bool) bool {
	return reduction.Calls("min", "argmin") || reduction.Calls("max", "argmax") && !magnitudes[nameOf(front.TensorOf(load.Arg(0, "pointer")), "")]
}

// shiftsExp recognises the exp(x - maximum) of a softmax, which shows that x is floating point.
func shiftsExp(kernel *front.Kernel, maximum *front.Value) bool {
	for site := range kernel.Calls("exp", "exp2") {
		if shifted := site.Value.Arg(0, "x"); shifted.Is(front.Operation, "-") && len(shifted.Args) == 2 &&
			(shifted.Args[1] == maximum || shifted.Args[1].Rearranged() == maximum) {
			return true
		}
	}
	return false
}

// magnitudeTensors names the tensors in which a kernel stores absolute values. The second stage of a reduction reads them under the same name.
func magnitudeTensors(kernels []*front.Kernel) map[string]bool {
	names := map[string]bool{}
	for _, kernel := range kernels {
		for _, access := range kernel.Accesses {
			stored := access.Value.Arg(1, "value")
			for stored.IsCast() || stored.Builtin("max") {
				stored = stored.Arg(0, "input")
			}
			if stored.Builtin("abs") && access.Tensor() != nil {
				names[access.Tensor().Name] = true
			}
		}
	}
	return names
}
