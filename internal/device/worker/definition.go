package worker

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/aclnn"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
)

// Definition is an OpDef as its build has it for one chip. As JSON, it is what opdev_worker.definition reads.
type Definition struct {
	Type string `json:"type"`
	// Path and Line are where it is registered.
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Inputs  []Port `json:"inputs"`
	Outputs []Port `json:"outputs"`
	Attrs   []Attr `json:"attrs"`
	// LaunchesEmpty means that the kernel runs even where no output has an element.
	LaunchesEmpty bool `json:"launches_empty"`
}

func (d *Definition) writesInPlace(name string) bool {
	isNamed := func(port Port) bool { return port.Name == name }
	return slices.ContainsFunc(d.Inputs, isNamed) && slices.ContainsFunc(d.Outputs, isNamed)
}

// Port is an input or an output.
type Port struct {
	Name     string         `json:"name"`
	Presence opdef.Presence `json:"presence"`
	// DTypes, such as DT_FLOAT, and Formats, such as ND, have one item for each combination,
	// unless AnyDType or AnyFormat lets each item go with every combination.
	DTypes    []string `json:"dtypes"`
	Formats   []string `json:"formats"`
	AnyDType  bool     `json:"any_dtype"`
	AnyFormat bool     `json:"any_format"`
	// Follows names the input whose dtype it takes.
	Follows string `json:"follows"`
	// OnHost marks an input whose values the host may read, and Contiguous one that CANN makes contiguous.
	OnHost     bool `json:"on_host"`
	Contiguous bool `json:"contiguous"`
	TakesViews bool `json:"takes_views"`
	// Initial is what an output is filled with: nothing, one number, or one for each combination.
	Initial         []string `json:"initial"`
	ShapeFromKernel bool     `json:"shape_from_kernel"`
	// Version is the first aclnn function that has it: 0 for aclnnType, 2 for aclnnTypeV2.
	Version int `json:"version"`
}

// Attr is an attribute.
type Attr struct {
	Name string `json:"name"`
	// Type is such as Int or ListFloat.
	Type string `json:"type"`
	// Default is nil where there is none. A floating-point number in it may be text.
	Default  any  `json:"default"`
	Required bool `json:"required"`
	Version  int  `json:"version"`
}

// Aclnn is how an operator is called in a custom package.
type Aclnn struct {
	// Library is the package's own, and Functions are those of its headers that may be the operator's, the likeliest first.
	Library   string           `json:"library"`
	Functions []aclnn.Function `json:"functions"`
}

// CANNType tells Python what CANN calls one of PyTorch's dtypes.
type CANNType struct {
	Name string `json:"name"`
	Code int    `json:"code"`
}

// CANNTypes returns one for each of PyTorch's names.
func CANNTypes() map[string]CANNType {
	types := map[string]CANNType{}
	for _, t := range dtype.All() {
		if t.Name != "" {
			types[t.Name] = CANNType{t.GE, t.Code}
		}
	}
	return types
}
