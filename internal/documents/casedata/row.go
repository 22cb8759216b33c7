// Package casedata reads the cases that a library keeps for other test tools: TTK's CSV, ATK's JSON and the unit tests of tilings. It runs nothing.
package casedata

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// The limits of one file. The largest public ones have a quarter of so many rows.
const (
	MaxRows = 10_000
	maxRank = 64
	maxSize = 1 << 48
)

// Form says whose arguments a row gives, and so how it is run.
type Form string

// The forms. Each has a module in the worker's package casedata.
const (
	// TTKKernel gives the OpDef's inputs, outputs and attributes.
	TTKKernel Form = "ttk_kernel"
	// TTKAclnn gives the tensors of an aclnn function in its order, and the other arguments by name.
	TTKAclnn Form = "ttk_aclnn"
	// ATK gives the arguments of an aclnn function, without its outputs.
	ATK Form = "atk"
	// TilingTest gives the OpDef's inputs, outputs and attributes, and has no reference.
	TilingTest Form = "tiling_test"
)

// Row is one case. As JSON, it is what opdev_worker.casedata.rows reads.
type Row struct {
	// ID is equal for equal cases, wherever they stand and whatever they are called.
	ID   string `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
	Line int    `json:"line"`
	// Modules are the Python files that may define its reference.
	Modules []string `json:"modules"`
	// Chips are the SoCs that it is for, or, after a minus sign, not for. Without any it is for all.
	Chips []string `json:"-"`
	// Tolerances has, by dtype, the relative error that its own tool lets through.
	Tolerances map[string]float64 `json:"-"`
	Call
}

// Call is all that decides what a case does.
type Call struct {
	Form Form `json:"form"`
	// Function is the operator or the aclnn function.
	Function string `json:"function"`
	// Executor is the name under which ATK's reference is registered, and API the PyTorch function that the case names.
	Executor  string     `json:"executor,omitempty"`
	API       string     `json:"api,omitempty"`
	Arguments []Argument `json:"arguments"`
	// Outputs are given only by TTKKernel and TilingTest.
	Outputs    []Argument `json:"outputs,omitempty"`
	Attributes any        `json:"attributes,omitempty"`
	// InPlace has, for each output tensor, the position of the input tensor that it overwrites, or nil.
	// Written has the positions of the arguments of TTKAclnn that are outputs.
	InPlace []any   `json:"in_place,omitempty"`
	Written []int64 `json:"written,omitempty"`
}

// Kind is what an argument holds.
type Kind string

// The kinds. A Scalar is an aclScalar, and an Attr a value of a plain C type.
const (
	Tensor Kind = "tensor"
	Scalar Kind = "scalar"
	Attr   Kind = "attr"
)

// Argument is one value, or a list of them. One that is no list and has no item is absent.
type Argument struct {
	Name  string `json:"name,omitempty"`
	Kind  Kind   `json:"kind"`
	List  bool   `json:"list,omitempty"`
	Items []Item `json:"items"`
	// ForReference marks one that only the reference takes.
	ForReference bool `json:"for_reference,omitempty"`
}

// Item is a tensor or a number.
type Item struct {
	// DType is PyTorch's name where there is one.
	DType  string  `json:"dtype"`
	Shape  []int64 `json:"shape"`
	Format string  `json:"format,omitempty"`
	// Values is a value, a list that starts with the ends of a range, or a normal distribution.
	Values any `json:"values,omitempty"`
}

// Problem is a row that cannot be run, or with a Line of 0 a whole file.
type Problem struct {
	Path  string
	Line  int
	Cause message.Message
}

// Message says where it is, and why.
func (p Problem) Message() message.Message {
	if p.Line == 0 {
		return message.New("%s: %s", p.Path, p.Cause)
	}
	return message.New("%s:%d: %s", p.Path, p.Line, p.Cause)
}

// File is what one file holds.
type File struct {
	// Rows leaves out those that are Disabled.
	Rows     []Row
	Disabled int
	Problems []Problem
}

// IsTTK reports whether a path is named like a file of TTK's.
func IsTTK(name string) bool { return isNamed(name, "ttk_", ".csv") }

// IsATK reports whether a path is named like a file of ATK's.
func IsATK(name string) bool { return isNamed(name, "atk_", ".json") }

func isNamed(name, prefix, suffix string) bool {
	base := path.Base(name)
	return len(base) >= len(prefix)+len(suffix) && strings.EqualFold(base[:len(prefix)], prefix) && strings.EqualFold(path.Ext(base), suffix)
}

// Read reads a file of TTK's, of ATK's or with the tests of a tiling, as its name says.
func Read(name, text string) File {
	read := readTilingTest
	if IsTTK(name) {
		read = readTTK
	} else if IsATK(name) {
		read = readATK
	}
	f := &reading{path: name}
	if err := read(f, text); err != nil {
		return File{Problems: []Problem{{Path: name, Cause: message.Of(err)}}}
	}
	return f.File
}

type reading struct {
	File
	path string
}

// add takes a row, or notes why it cannot be run. It fails for one row too many.
func (f *reading) add(row Row, line int, problem error) error {
	if len(f.Rows)+len(f.Problems) >= MaxRows {
		return message.Errorf("more than the limit of %d cases; split the file", MaxRows)
	}
	if problem != nil {
		f.Problems = append(f.Problems, Problem{f.path, line, message.Of(problem)})
		return nil
	}
	row.Path, row.Line, row.ID = f.path, line, row.identity()
	f.Rows = append(f.Rows, row)
	return nil
}

// identity starts as the ID of a document's case does, with the shape and the dtype of the first tensor.
func (c Call) identity() string {
	content, _ := json.Marshal(c) // exact has made every number safe for JSON
	digest := sha256.Sum256(content)
	first := xslices.At(xslices.Find(c.Arguments, func(a Argument) bool { return a.Kind == Tensor && len(a.Items) > 0 }).Items, 0)
	sizes := strings.Join(xslices.Map(first.Shape, func(size int64) string { return strconv.FormatInt(size, 10) }), "x")
	return fmt.Sprintf("%s-%s-%x", cmp.Or(sizes, "scalar"), cmp.Or(dtype.Name(first.DType), "other"), digest[:5])
}

// exact wraps each floating-point number, which JSON would turn into an integer, or refuse for being infinite.
func exact(value any) any {
	switch v := value.(type) {
	case float64:
		return map[string]string{"$float": strconv.FormatFloat(v, 'g', -1, 64)}
	case []any:
		return append([]any{}, xslices.Map(v, exact)...)
	case map[string]any:
		wrapped := make(map[string]any, len(v))
		for key, item := range v {
			wrapped[key] = exact(item)
		}
		return wrapped
	}
	return value
}

func dtypeName(word string) string {
	return cmp.Or(dtype.Name(word), strings.ToLower(strings.TrimSpace(word)))
}

func number(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	fraction, ok := value.(float64)
	return fraction, ok
}

func shapeOf(value any) ([]int64, error) {
	sizes, ok := value.([]any)
	if _, isSize := value.(int64); isSize { // (8) is written for (8,)
		sizes, ok = []any{value}, true
	}
	shape, elements := []int64{}, int64(1)
	for _, item := range sizes {
		size, whole := item.(int64)
		ok = ok && whole && size >= 0 && size <= maxSize/elements
		if !ok {
			break
		}
		shape, elements = append(shape, size), elements*max(size, 1)
	}
	if !ok || len(shape) > maxRank {
		return nil, message.Errorf("%.60s is not a fixed shape that a tensor can have", fmt.Sprint(value))
	}
	return shape, nil
}
