package result

// Precision is the outcome of an operator's precision cases.
type Precision struct {
	Stage
	// Total counts the cases that are not marked as Uncounted, and Passed those of them that passed.
	Total  int `json:"total"`
	Passed int `json:"passed"`
	// Left counts the rows of case data that could have run, and that the time budget left out.
	Left int `json:"left,omitempty"`
	// Mode is "default" or "strict".
	Mode string `json:"mode,omitempty"`
	// Partial marks a run of cases that the user chose. It says nothing of the others.
	Partial bool `json:"partial,omitempty"`
	// Cases has the outcome of each.
	Cases []Case `json:"cases,omitempty"`
	// Probes are what the CPU device has tried beside the cases. One that the operator refuses passes, and one that says
	// nothing about it is skipped. Both have a Reason.
	Probes []Case `json:"probes,omitempty"`
}

// Case is one entry of the test-case document in one dtype, or one row of case data.
type Case struct {
	// ID is what `run --case` takes.
	ID string `json:"id"`
	// Category, Description and Shape are the entry's.
	Category    string  `json:"category"`
	Description string  `json:"description"`
	Shape       []int64 `json:"shape"`
	// DType is PyTorch's name, such as "float16".
	DType string `json:"dtype"`
	// Boundary marks an entry of BOUNDARY_VALUES.
	Boundary bool `json:"boundary,omitempty"`
	// Derived marks a row of case data in other sizes, which opdev has chosen.
	Derived bool `json:"derived,omitempty"`
	// InputShapes and InputDTypes are those of the tensors that reached the operator, whatever the entry says.
	InputShapes [][]int64 `json:"input_shapes,omitempty"`
	InputDTypes []string  `json:"input_dtypes,omitempty"`
	// Kernels are those that the case was seen to launch. The CPU device sees every launch, and an NPU those that it profiles.
	Kernels []string `json:"kernels,omitempty"`
	// Uncounted says why a case whose result was right does not count. SameAs is the case that a Repeated one repeats.
	Uncounted Uncounted `json:"uncounted,omitempty"`
	SameAs    string    `json:"same_as,omitempty"`
	// Status is how the case ended.
	Status Status `json:"status"`
	// Reason says where a case that did not pass went wrong.
	Reason string `json:"reason,omitempty"`
	// Diagnosis explains a case that did not run to its end.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
	// AlreadyFailing marks a case that the base has too, and that fails no less there; it does not block.
	AlreadyFailing bool `json:"already_failing,omitempty"`
	// Weak names a wrong output that this case would let through, such as "zeros".
	Weak string `json:"weak,omitempty"`
	// Reproduce is the command that runs this case alone, with the same inputs.
	Reproduce string `json:"reproduce,omitempty"`
	// Outputs has a comparison for each result of the operator, and each argument that it writes.
	Outputs []Output `json:"outputs,omitempty"`
}

// Uncounted is why a case shows nothing new about the operator.
type Uncounted string

// The reasons for which a case does not count.
const (
	// NotCalled is a case whose NPU_CALL never entered the operator.
	NotCalled Uncounted = "not-called"
	// NoKernel is a case that launched none of the operator's kernels.
	NoKernel Uncounted = "no-kernel"
	// KernelUnused is a case whose result is the same when its launches do nothing.
	KernelUnused Uncounted = "kernel-unused"
	// Repeated is a case that gave the operator the same inputs as another.
	Repeated Uncounted = "repeated"
)

// Output is the comparison of one output with the reference.
// The metrics cover the elements that are finite on both sides.
type Output struct {
	// Name and DType are the output's.
	Name  string `json:"name"`
	DType string `json:"dtype"`
	// Passed reports whether it is within the limits.
	Passed bool `json:"passed"`
	// Elements counts its elements, and Wrong those outside the limits.
	Elements int64 `json:"elements"`
	Wrong    int64 `json:"wrong"`
	// MaxAbsErr and MeanAbsErr are absolute errors.
	MaxAbsErr  float64 `json:"max_abs_err"`
	MeanAbsErr float64 `json:"mean_abs_err"`
	// MaxRelErr is MARE and MeanRelErr is MERE; these two decide.
	MaxRelErr  float64 `json:"max_rel_err"`
	MeanRelErr float64 `json:"mean_rel_err"`
	// CosineSim is the cosine of the angle between the output and the reference.
	CosineSim float64 `json:"cosine_sim"`
	// MERELimit and MARELimit are what the two had to stay under; an integer output has neither.
	MERELimit float64 `json:"mere_limit,omitempty"`
	MARELimit float64 `json:"mare_limit,omitempty"`
	// AbsLimit is the absolute error that policy counts as none.
	AbsLimit float64 `json:"abs_limit,omitempty"`
	// Quantised marks an output that QUANTISED names, of which a few elements may be off by one.
	Quantised bool `json:"quantised,omitempty"`
	// Map shows where the wrong elements are. Only the first failing cases of an operator have one.
	Map *ErrorMap `json:"map,omitempty"`
}

// ErrorMap is a small picture of an output, taken as rows of its last dimension.
type ErrorMap struct {
	// Rows and Columns are the output's. One with a single row is folded.
	Rows    int64 `json:"rows"`
	Columns int64 `json:"columns"`
	// Cells has a string for each row of the picture, with a digit for each cell: 0 where no element is wrong, up to 9 where all are.
	Cells []string `json:"cells"`
}
