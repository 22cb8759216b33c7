package design

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// IsAnyDimensions reports whether an item of a shape stands for any number of dimensions, as "*" and "..." do.
func IsAnyDimensions(item string) bool {
	return strings.HasPrefix(item, "*") || strings.Contains(item, "..") || strings.Contains(item, "…")
}

// Dimension is an item of a shape: Name * Times / Over, or without a name the number Times. It is zero for any other item.
type Dimension struct {
	Name        string
	Times, Over int64
}

var dimensionForm = pattern.Lazy(`^(?:(\d{1,9})\s*[*×]?\s*)?([A-Za-z_]\w*)(?:\s*[*×]\s*(\d{1,9}))?(?:\s*//?\s*(\d{1,9}))?$`)

// DimensionOf reads an item such as "128", "hidden", "2*d" or "D/2".
func DimensionOf(item string) Dimension {
	if markdown.IsIdentifier(item) {
		return Dimension{item, 1, 1}
	}
	if fixed, err := strconv.ParseInt(item, 10, 64); err == nil {
		return Dimension{"", fixed, 1}
	}
	m := dimensionForm().FindStringSubmatch(item)
	if m == nil {
		return Dimension{}
	}
	return Dimension{m[2], max(1, whole(m[1])) * max(1, whole(m[3])), max(1, whole(m[4]))}
}

// DimensionNames returns the names in a shape.
func DimensionNames(shape []string) []string {
	names := xslices.Map(shape, func(item string) string { return DimensionOf(item).Name })
	return xslices.Distinct(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
}

// dimensionsIn returns the dimensions of a text that is one list in brackets, and nil for a choice of several.
func dimensionsIn(text string) []string {
	if text == "" || text[0] != '[' && text[0] != '(' {
		return nil
	}
	end := strings.IndexAny(text[1:], "[]()") + 1
	if end == 0 || text[end] == '[' || text[end] == '(' || strings.ContainsAny(text[end+1:], "[(") || markdown.Mentions(text[end+1:], "或", "or") {
		return nil
	}
	var dimensions []string
	for item := range strings.SplitSeq(text[1:end], ",") {
		if item = strings.TrimSpace(item); item != "" {
			dimensions = append(dimensions, item)
		}
	}
	return dimensions
}

// shapeInProse returns the dimensions that follow the word "shape", or that open the text.
func shapeInProse(text string) []string {
	// What follows the shape, such as a limit, says nothing against it, unless that is another shape.
	text = strings.TrimLeft(text, ";")
	end := strings.IndexAny(text, "])") + 1
	if rest := strings.TrimSpace(text[end:]); naming.HasPrefix(rest, ",", ";") && !markdown.Mentions(rest, "shape", "形状") && !naming.Contains(markdown.Squeeze(rest), "或[", "或(", "or[", "or(", ",[", ",(") && markdown.Mentions(text[:end], "shape", "形状") {
		text = text[:end]
	}
	if isConditional(text) {
		return nil
	}
	for _, word := range []string{"shape", "Shape", "形状"} {
		if _, rest, ok := strings.Cut(text, word); ok {
			return dimensionsIn(strings.TrimPrefix(strings.TrimLeft(rest, " :=为是"), "is "))
		}
	}
	// Without the word, numbers in brackets are more likely a range of values.
	if dimensions := dimensionsIn(text); slices.ContainsFunc(dimensions, markdown.IsIdentifier) && !slices.Contains(dimensions, "0") {
		return dimensions
	}
	return nil
}

// Sizes names the sizes of a tensor that is the first input: by the design's dimensions, and by their places.
func (d *Document) Sizes(shape []int64) map[string]int64 {
	sizes := map[string]int64{Elements: Count(shape)}
	if len(shape) > 0 {
		sizes[LastDimension] = shape[len(shape)-1]
	}
	if len(d.inputs) == 0 {
		return sizes
	}
	names := d.inputs[0].Shape
	for i := 0; i < min(len(names), len(shape)) && !IsAnyDimensions(names[len(names)-1-i]); i++ {
		sizes[names[len(names)-1-i]] = shape[len(shape)-1-i]
	}
	for i := 0; i < min(len(names), len(shape)) && !IsAnyDimensions(names[i]); i++ {
		sizes[names[i]] = shape[i]
	}
	for _, item := range names {
		if size, known := sizes[item]; known && DimensionOf(item).Times > 1 && size%DimensionOf(item).Times == 0 {
			sizes[DimensionOf(item).Name] = size / DimensionOf(item).Times
		}
	}
	return sizes
}

// Count returns the number of elements of a shape. It stops growing far above any real tensor.
func Count(shape []int64) int64 {
	count := 1.0
	for _, size := range shape {
		count = min(count*float64(max(size, 0)), 1e18)
	}
	return int64(count)
}
