package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/documents/design"
)

// Range is the values that the tests give to the first input. Both ends lie inside the design's domain.
type Range struct {
	Low, High float64
	// HasLow and HasHigh say which ends the design sets.
	HasLow, HasHigh bool
}

// Range returns the range of random inputs. Without either end they are standard normal.
func (o *Operator) Range() Range { return o.rangeOf(o.Doc.Constraints.Domain) }

func (o *Operator) rangeOf(domain design.Domain) Range {
	const span = 10 // from the end that the design sets to one that it leaves open
	r := Range{HasLow: domain.Low != nil, HasHigh: domain.High != nil}
	switch {
	case r.HasLow && r.HasHigh:
		r.Low, r.High = *domain.Low, *domain.High
	case r.HasLow:
		r.Low, r.High = *domain.Low, *domain.Low+span
	case r.HasHigh:
		r.Low, r.High = *domain.High-span, *domain.High
	}
	_, largest := o.magnitudes()
	r.Low, r.High = max(r.Low, -largest), min(r.High, largest)
	// The step from an excluded end is one that bfloat16 does not round away.
	step := func(end float64) float64 { return min(max(end, -end, 1)/64, (r.High-r.Low)/8) }
	excludesLow, excludesHigh := excludedEnds(domain.Text)
	if r.HasLow && excludesLow {
		r.Low += step(r.Low)
	}
	if r.HasHigh && excludesHigh {
		r.High -= step(r.High)
	}
	return r
}

// magnitudes returns about the least and the most that every floating dtype of the operator can hold.
func (o *Operator) magnitudes() (smallest, largest float64) {
	if slices.Contains(o.Dtypes, "float16") {
		return 1e-6, 60000
	}
	return 1e-37, 1e37
}

// CheckRange refuses a range without values. Its cases would hold only zeros or infinities, which a wrong kernel gets right too.
func (o *Operator) CheckRange() error {
	r, domain := o.Range(), o.Doc.Constraints.Domain
	if smallest, _ := o.magnitudes(); r.IsSet() && (r.Low > r.High || max(r.High, -r.Low) < smallest) {
		return o.RefuseAt(domain.Line, "the design does not give a range of values that each of its dtypes can hold; correct %s, or write the cases yourself", domain.Text)
	}
	return nil
}

// IsSet reports whether the design sets either end.
func (r Range) IsSet() bool { return r.HasLow || r.HasHigh }

// excludedEnds reads a domain such as "(0, 1]" or "x > 0".
func excludedEnds(text string) (low, high bool) {
	if strings.Contains(text, ",") && strings.ContainsAny(text, "[(") {
		return !strings.Contains(text, "["), !strings.Contains(text, "]")
	}
	strict := strings.NewReplacer(">=", "", "<=", "").Replace(text)
	return strings.Contains(strict, ">"), strings.Contains(strict, "<")
}

// Axes returns the names of the sizes that make up a case, for an operator whose inputs do not all follow from the first, such as
// M, K and N for a product of matrices. It is nil where a case is the shape of the first input.
func (o *Operator) Axes() []string {
	if !slices.ContainsFunc(o.Inputs(), func(v Value) bool { return v.Layout == Other }) {
		return nil
	}
	var axes []string
	for _, v := range o.Inputs() {
		if v.Shape() == nil && (v.Layout != Whole || o.First().Shape() == nil) {
			return nil
		}
		for _, size := range v.Shape() {
			switch _, fixed := whole(size); {
			case fixed || slices.Contains(axes, size):
			case !isName(size) || size == "dtype" || slices.Contains(Names(o.Arguments), size) || len(axes) == maxRank:
				return nil
			default:
				axes = append(axes, size)
			}
		}
	}
	return axes
}

// MakeInputs returns the Python function MAKE_INPUTS.
func (o *Operator) MakeInputs(gaps *authoring.Gaps) string {
	parameters := []string{"shape", "dtype"}
	var lines []string
	axes := o.Axes()
	if len(axes) == 1 {
		lines = append(lines, "("+axes[0]+",) = shape")
	} else if axes != nil {
		lines = append(lines, strings.Join(axes, ", ")+" = shape")
	}
	for _, v := range o.Arguments {
		switch {
		case v.IsTensor():
			if o.VariesShapeOf(v) {
				parameters = append(parameters, v.ShapeParam()+"=None")
			}
			lines = append(lines, variable(v)+" = "+o.random(v, axes != nil, gaps))
		case v.Example() == "":
			lines = append(lines, "# "+gaps.Add("give %s a value in MAKE_INPUTS", v.Name), variable(v)+" = None")
		default:
			parameters = append(parameters, variable(v)+"="+v.Example())
		}
	}
	results := passing(positional(o.Arguments), variable)
	if len(o.Arguments) == 1 {
		results = "(" + results + ",)"
	}
	return fmt.Sprintf("def MAKE_INPUTS(%s):\n%s\n    return %s", strings.Join(parameters, ", "), authoring.Indent("    ", strings.Join(lines, "\n")), results)
}

// variable returns an argument's name in MAKE_INPUTS, whose own first two parameters it must not hide.
func variable(v Value) string {
	if v.Name == "shape" || v.Name == "dtype" {
		return v.Name + "_"
	}
	return v.Name
}
