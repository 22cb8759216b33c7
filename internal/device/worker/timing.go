package worker

import "github.com/ascend-opdev/opdev/internal/text/message"

// TimingPlan is what one profiled process does. As JSON, it is what opdev_worker.timing reads.
type TimingPlan struct {
	Spec Spec `json:"spec"`
	// Banner is the line that the process prints between loading the operator and its first call.
	Banner string `json:"banner"`
	// TraceDir is set where the process runs torch_npu.profiler itself.
	TraceDir string `json:"trace_dir"`
	// MarkerSize is the length of the tensor of the atan that is launched before and after each call; 0 launches none.
	MarkerSize int `json:"marker_size"`
	// Calls is how often each block calls.
	Calls int `json:"calls"`
	// CallSeconds is the time limit of a call.
	CallSeconds float64       `json:"call_seconds"`
	Blocks      []TimingBlock `json:"blocks"`
	// Record is the file for the TimingRecord.
	Record string `json:"record"`
}

// TimingBlock is the calls of one function on one case.
type TimingBlock struct {
	Baseline bool `json:"baseline"`
	// Optional marks a block whose exception does not end the process.
	Optional bool `json:"optional"`
	// Inputs are files that Inputs.Save wrote. The calls take them in turn.
	Inputs []string `json:"inputs"`
	// DType is the case's dtype.
	DType string `json:"dtype"`
	// Keep asks for the outputs of each call, which are written beside its inputs.
	Keep bool `json:"keep"`
}

// TimingRecord is the process's own account of how far it came, since msprof exits with 0 whatever happens to it.
type TimingRecord struct {
	// Blocks has an entry for each block that was begun.
	Blocks   []BlockRecord `json:"blocks"`
	Complete bool          `json:"complete"`
	Problem  *Problem      `json:"problem"`
}

// BlockRecord is what became of one block.
type BlockRecord struct {
	// Markers counts the markers that were launched.
	Markers int `json:"markers"`
	// Absent marks a baseline that the document says does not exist.
	Absent bool `json:"absent"`
	// Skipped says why an optional block has no time.
	Skipped message.Message `json:"skipped"`
	// Outputs has a file for each call. Calls with equal inputs and outputs share one.
	Outputs []string `json:"outputs"`
}
