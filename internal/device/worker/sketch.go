package worker

import (
	"context"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Sketch is a row of case data without the elements of its large tensors, which is enough for a host to tile it.
type Sketch struct {
	Case
	Inputs
	// Complete is false where the shapes of the results cannot be told without running the reference.
	Complete bool
}

// Tiling is what the host of an OpDef operator decides for a call. It is zero for one that launches nothing.
type Tiling struct {
	Key    string   `json:"key"`
	DTypes []string `json:"dtypes"`
	Cores  int      `json:"cores"`
}

// DerivedID names what a row or a case gives in another shape, and with further params such as "beta=0.5".
func DerivedID(row string, shape []int64, settings ...string) string {
	sizes := strings.Join(xslices.Map(shape, func(size int64) string { return strconv.FormatInt(size, 10) }), "x")
	return strings.Join(append([]string{row + "@" + sizes}, settings...), ",")
}

// ShapeIn returns the shape that a DerivedID names.
func ShapeIn(id string) (shape []int64) {
	_, rest, _ := strings.Cut(id, "@")
	sizes, _, _ := strings.Cut(rest, ",")
	for text := range strings.SplitSeq(sizes, "x") {
		size, _ := strconv.ParseInt(text, 10, 64) // Python refuses what is no number
		shape = append(shape, size)
	}
	return shape
}

// SettingsIn returns the params that a DerivedID names.
func SettingsIn(id string) []string {
	_, rest, _ := strings.Cut(id, "@")
	return strings.Split(rest, ",")[1:]
}

// RowOf returns the ID of the row that a case is, or is derived from.
func RowOf(id string) (row string, isDerived bool) {
	row, _, isDerived = strings.Cut(id, "@")
	return row, isDerived
}

// Sketch returns that of a row, or of a derived case.
func (r *Reference) Sketch(ctx context.Context, id string) (Sketch, error) {
	reply, err := r.ask(ctx, packet{Do: "sketch", ID: id})
	if err != nil {
		return Sketch{}, err
	}
	if reply.Case == nil {
		return Sketch{}, errUnreadable
	}
	return Sketch{*reply.Case, Inputs{Tensors: reply.Tensors, Doubt: reply.Doubt, Results: reply.Results, args: reply.Args}, reply.Complete}, nil
}

// Variant returns the row that a DerivedID names.
func (r *Reference) Variant(ctx context.Context, id string) (*casedata.Variant, error) {
	reply, err := r.ask(ctx, packet{Do: "variant", ID: id})
	return reply.Variant, err
}

// Tile runs only the operator's host on a complete sketch. Only the CPU device can.
func (t *Tested) Tile(ctx context.Context, sketch Sketch) (Tiling, error) {
	reply, err := t.ask(ctx, sketch.packet("tile"))
	return reply.Tiling, err
}
