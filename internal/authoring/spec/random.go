package spec

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
)

// VariesShapeOf reports whether a case may give an input a shape of its own, through its ShapeParam.
func (o *Operator) VariesShapeOf(v Value) bool {
	isFree := v.IsBroadcast() && (v.Shape() == nil || slices.Equal(v.Shape(), o.First().Shape()))
	return o.Axes() == nil && (isFree || v.Name == o.First().Name && o.BroadcastsBothWays())
}

// ShapeParam is described at VariesShapeOf.
func (v Value) ShapeParam() string { return v.Name + "_shape" }

// random returns the Python expression that makes an input. named means that a case is the sizes of the Axes.
func (o *Operator) random(v Value, named bool, gaps *authoring.Gaps) string {
	shape, remark := o.PythonShape(v, "shape"), ""
	switch {
	case named:
		sizes := v.Shape()
		if sizes == nil {
			sizes = o.First().Shape()
		}
		shape = "[" + strings.Join(sizes, ", ") + "]"
	case shape == "":
		shape, remark = "shape", "  # "+gaps.Add("make %s with the shape [%s]", v.Name, strings.Join(v.Shape(), ", "))
	case o.VariesShapeOf(v):
		shape = v.ShapeParam() + " or shape"
	}
	kind, dtypes := "dtype", o.Dtypes
	if v.Dtype != "" {
		kind, dtypes = "torch."+v.Dtype, []string{v.Dtype}
	}
	r := o.rangeOf(o.Doc.DomainOf(v.row))
	if !r.IsSet() && (v.Layout == Whole || v.IsBroadcast()) && v.Dtype == "" {
		r = o.Range()
	}
	values, flags := fmt.Sprintf("torch.randn(%s)", shape), fmt.Sprintf("torch.rand(%s) < 0.5", shape)
	switch product := o.Product(); {
	case product != nil && product.Groups != nil && product.Groups.Name == v.Name:
		values = product.randomGroups()
	case slices.Equal(dtypes, []string{"bool"}):
		values = "(" + flags + ")"
	case dtype.Of(v.Dtype).IsInteger() || v.isIndex() && !slices.ContainsFunc(dtypes, IsFloating):
		values = fmt.Sprintf("torch.randint(%s, %s)", o.integers(v, named), shape)
	case r.IsSet():
		values = fmt.Sprintf("(torch.rand(%s) * %s + %s)", shape, Float(r.High-r.Low), Float(r.Low))
	case slices.Contains(dtypes, "bool"):
		values = fmt.Sprintf("(%s if dtype == torch.bool else %s * 20)", flags, values)
	case o.HasIntegers() && v.Dtype == "":
		values = "(" + values + " * 20)"
	}
	return values + ".to(" + kind + ")" + remark
}

func (v Value) says(words ...string) bool {
	return markdown.Mentions(strings.ReplaceAll(v.Name, "_", " ")+" "+v.row.Description, words...)
}

func (v Value) isIndex() bool {
	return v.row.IndexedBy() != "" || v.says("index", "indices", "idx", "ids", "label", "target", "position", "索引", "下标", "标签")
}

// integers returns the two ends for torch.randint: by the design's range, else by what the tensor is said to be, else by its dtype.
func (o *Operator) integers(v Value, named bool) string {
	data := o.Lead()
	size := func(axis int) string {
		if items := data.Shape(); named && items != nil {
			return items[(axis+len(items))%len(items)]
		}
		return fmt.Sprintf("shape[%d]", axis)
	}
	domain, bound := o.Doc.DomainOf(v.row), v.row.IndexedBy()
	axis := slices.IndexFunc(o.Numbers(), func(number Value) bool { return number.Name == "dim" || number.Name == "axis" })
	at := slices.Index(o.First().Shape(), bound)
	switch {
	case bound != "" && (named && slices.Contains(o.Axes(), bound) || slices.Contains(Names(o.Numbers()), bound)):
		return "0, " + bound
	case at >= 0:
		return fmt.Sprintf("0, shape[%d]", axisOf(o.First().Shape(), at))
	case domain.High != nil:
		return wholeRange(domain)
	case v.isIndex() && axis >= 0 && !named:
		return "0, shape[" + o.Numbers()[axis].Name + "]"
	case v.isIndex() && (v.IsPerRow() || v.Layout == Whole || v.says("label", "target", "标签")) && v.Name != o.First().Name:
		return "0, " + size(-1)
	case v.isIndex():
		return "0, " + size(0)
	case v.says("len", "lens", "length", "长度"):
		return "1, " + size(-1) + " + 1"
	case domain.Low != nil:
		return wholeRange(domain)
	}
	return cmp.Or(map[string]string{"int8": "-128, 128", "uint8": "0, 256"}[v.Dtype], map[dtype.Kind]string{dtype.Unsigned: "0, 1000"}[dtype.Of(v.Dtype).Kind], "-1000, 1000")
}

// wholeRange returns the first integer of a domain, and the one after its last.
func wholeRange(domain design.Domain) string {
	const span = 100 // from the end that the design sets to one that it leaves open
	excludesLow, excludesHigh := excludedEnds(domain.Text)
	var low, high float64
	if domain.Low != nil {
		if low = math.Ceil(*domain.Low); excludesLow && low == *domain.Low {
			low++
		}
	}
	if high = low + span; domain.High != nil {
		if high = math.Floor(*domain.High) + 1; excludesHigh && high-1 == *domain.High {
			high--
		}
	}
	if domain.Low == nil {
		low = min(0, high-span)
	}
	return fmt.Sprintf("%.0f, %.0f", low, high)
}

// Quantised returns the outputs that the reference rounds from floats to 8 bits.
func (o *Operator) Quantised() (names []string) {
	for _, v := range o.Outputs {
		if (v.Dtype == "int8" || v.Dtype == "uint8") && !o.HasIntegers() && strings.Contains(o.Doc.Reference.Text, "round") {
			names = append(names, v.Name)
		}
	}
	return names
}
