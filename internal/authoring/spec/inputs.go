package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// Range is the values that the tests give to the first input. Both ends lie inside the design's domain.
type Range struct {
	Low, High float64
	// HasLow and HasHigh say which ends the design sets.
	HasLow, HasHigh bool
}

// Range returns the range of random inputs. Without either end they are standard normal.
func (o *Operator) Range() Range {
	// An end that the design leaves open is this far from the other. Beyond the largest, float16 overflows.
	const span, largest = 10, 60000
	domain := o.Doc.Constraints.Domain
	r := Range{HasLow: domain.Low != nil, HasHigh: domain.High != nil}
	switch {
	case r.HasLow && r.HasHigh:
		r.Low, r.High = *domain.Low, *domain.High
	case r.HasLow:
		r.Low, r.High = *domain.Low, *domain.Low+span
	case r.HasHigh:
		r.Low, r.High = *domain.High-span, *domain.High
	}
	if slices.Contains(o.Dtypes, "float16") && r.Low < largest && r.High > -largest {
		r.Low, r.High = max(r.Low, -largest), min(r.High, largest)
	}
	// The step from an excluded end is one that bfloat16 does not round away.
	step := func(end float64) float64 { return min(max(end, -end, 1)/64, (r.High-r.Low)/8) }
	text := strings.NewReplacer(">=", "", "<=", "").Replace(domain.Text)
	isInterval := strings.Contains(text, ",") && strings.ContainsAny(text, "[(")
	if r.HasLow && (isInterval && !strings.Contains(text, "[") || !isInterval && strings.Contains(text, ">")) {
		r.Low += step(r.Low)
	}
	if r.HasHigh && (isInterval && !strings.Contains(text, "]") || !isInterval && strings.Contains(text, "<")) {
		r.High -= step(r.High)
	}
	return r
}

// Float writes a number as a Python float.
func Float(value float64) string {
	text := strconv.FormatFloat(value, 'g', 10, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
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
			if _, fixed := whole(size); !fixed && (!markdown.IsIdentifier(size) || IsKeyword(size) || slices.Contains(Names(o.Arguments), size)) {
				return nil
			} else if !fixed && !slices.Contains(axes, size) {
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
			lines = append(lines, v.Name+" = "+o.random(v, axes != nil, gaps))
		case v.Example() == "" || v.Name == "shape" || v.Name == "dtype":
			lines = append(lines, "# "+gaps.Add("give %s a value in MAKE_INPUTS", v.Name), v.Name+" = None")
		default:
			parameters = append(parameters, v.Name+"="+v.Example())
		}
	}
	results := strings.Join(Names(o.Arguments), ", ")
	if len(o.Arguments) == 1 {
		results = "(" + results + ",)"
	}
	return fmt.Sprintf("def MAKE_INPUTS(%s):\n%s\n    return %s", strings.Join(parameters, ", "), authoring.Indent("    ", strings.Join(lines, "\n")), results)
}

func (o *Operator) random(v Value, named bool, gaps *authoring.Gaps) string {
	shape, remark := map[Layout]string{Whole: "shape", PerColumn: "shape[-1:]", PerRow: "shape[:-1]", PerRowKept: "(*shape[:-1], 1)"}[v.Layout], ""
	switch {
	case named:
		sizes := v.Shape()
		if sizes == nil {
			sizes = o.First().Shape()
		}
		shape = "[" + strings.Join(sizes, ", ") + "]"
	case shape == "":
		shape, remark = "shape", "  # "+gaps.Add("make %s with the shape [%s]", v.Name, strings.Join(v.Shape(), ", "))
	}
	dtype, dtypes := "dtype", o.Dtypes
	if v.Dtype != "" {
		dtype, dtypes = "torch."+v.Dtype, []string{v.Dtype}
	}
	values := fmt.Sprintf("torch.randn(%s)", shape)
	switch r := o.Range(); {
	case v.Dtype == "bool":
		values = "(" + values + " > 0)"
	case strings.Contains(v.Dtype, "int") && remark == "":
		values, remark = fmt.Sprintf("torch.zeros(%s)", shape), "  # "+gaps.Add("give %s the integers that the operator expects", v.Name)
	case (r.HasLow || r.HasHigh) && v.Layout == Whole:
		values = fmt.Sprintf("(torch.rand(%s) * %s + %s)", shape, Float(r.High-r.Low), Float(r.Low))
	case slices.ContainsFunc(dtypes, func(name string) bool { return strings.Contains(name, "int") }):
		values = "(" + values + " * 20)"
	}
	return values + ".to(" + dtype + ")" + remark
}
