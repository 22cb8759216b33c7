package precision

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// modelsAmong returns the cases that can be varied: they pass, and have sizes. Rows with special values serve only where the others show little.
func modelsAmong(outcomes []graded) []graded {
	models := xslices.Filter(outcomes, func(out graded) bool {
		return out.counts() && len(out.Shape) > 0 && design.Count(out.Shape) > 0 && !out.ran.empty
	})
	ordinary := xslices.Filter(models, func(out graded) bool { return !out.Boundary })
	if slices.ContainsFunc(ordinary, func(out graded) bool { return out.Weak.IsZero() && design.Count(out.Shape) >= tellingSize }) {
		return ordinary
	}
	return xslices.Filter(models, func(out graded) bool { return !out.Boundary || out.file != "" })
}

// hasFixedIndices reports whether a row has integers beside its first tensor. They may be indices or lengths, which do not follow its sizes.
func hasFixedIndices(out graded) bool {
	return out.file != "" && len(out.InputDTypes) > 1 && slices.ContainsFunc(out.InputDTypes[1:], func(name string) bool { return name == "int32" || name == "int64" })
}

// takesViews reports whether inputs that are not contiguous reach the operator, and may. CANN copies those of an OpDef.
func (c *crew) takesViews() bool {
	doc := c.operator.Design()
	return !c.Direct && (doc == nil || !doc.Constraints.Contiguous)
}

func variantOf(model graded, shape []int64, description string, settings ...string) worker.Case {
	row, _ := worker.RowOf(model.ID)
	settings = append(worker.SettingsIn(model.ID), settings...)
	variant := worker.Case{
		ID: worker.DerivedID(row, shape, settings...), Category: "Probe", Description: description, Shape: shape, DType: model.DType, File: model.file, Boundary: model.Boundary,
	}
	for _, setting := range settings {
		switch name, value, _ := strings.Cut(setting, "="); name {
		case "DTYPE":
			variant.DType = value
		case testcases.LayoutParam:
		default: // it may make the outputs unlike their usual size
			variant.Boundary = true
		}
	}
	return variant
}

// placesOf names the pieces of code that a case has run.
func placesOf(out graded) (places []string) {
	for library, blocks := range out.ran.Blocks {
		places = append(places, xslices.Map(blocks, func(block uint64) string { return fmt.Sprint(library, " ", block) })...)
	}
	for path, lines := range out.ran.Lines {
		places = append(places, xslices.Map(lines, func(line int) string { return fmt.Sprint(path, " ", line) })...)
	}
	return places
}

// variation runs a variant of a case. Case data states no limits, so a variant of a row may be an input that the operator was never meant for.
func (r *runner) variation(ctx context.Context, model graded, variant worker.Case) graded {
	out := r.one(ctx, variant, false)
	if model.file == "" || !isFailure(out) {
		return out
	}
	isNear := func(o result.Output) bool { return o.Passed || o.DType == "float32" && o.MaxAbsErr < cancellation }
	switch {
	case hasFixedIndices(model) && !slices.Equal(variant.Shape, model.Shape):
		out.doubt = message.New("its integer inputs may be indices that fit only the row's own sizes")
	case out.kind == wrongValues && out.isInexact && slices.Max(out.stray) == 0 && len(xslices.Filter(out.Outputs, isNear)) == len(out.Outputs):
		out.doubt = message.New("the reference works in float32 whatever it is given, and may itself be wrong by as much")
	case !hasFault(model.ran.Record, wrongInference):
		if _, seen := r.idle(ctx, out); hasFault(seen, wrongInference) {
			out.doubt = message.New("the operator infers other outputs for these inputs than the reference gives")
		}
	}
	return out
}

// cancellation is what float32 may lose where numbers of ordinary size nearly cancel, as in 1 + erf(x).
const cancellation = 1e-5

// What a probe tries.
const (
	slicedInputs  = "inputs that are slices of wider tensors"
	specialValues = "infinities and NaN among ordinary values"
	anotherDtype  = "a dtype that no row has"
	emptyInputs   = "an empty first dimension"
	severalTiles  = "several tiles on every core"
)

// descriptionOf tells a probe's description, which is opdev's, from the user's own.
func descriptionOf(c worker.Case) message.Message {
	for _, own := range []string{slicedInputs, specialValues, anotherDtype, emptyInputs, severalTiles} {
		if c.Description == own {
			return message.Fixed(own)
		}
	}
	return message.Verbatim(c.Description)
}
