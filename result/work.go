package result

import "github.com/ascend-opdev/opdev/checks"

// Work is what the CPU device has counted in an operator's largest cases. None of it is a time.
type Work struct {
	// Cases has the largest of each dtype.
	Cases []CaseWork `json:"cases"`
	// Advice says what to change, what promises most first. Its rules are of the family tuning.
	Advice []checks.Finding `json:"advice,omitempty"`
}

// CaseWork is the work of one call.
type CaseWork struct {
	// ID, Shape and DType identify the case.
	ID    string  `json:"id"`
	Shape []int64 `json:"shape"`
	DType string  `json:"dtype"`
	// Counts are the change's, and Base those of the base revision on the same inputs.
	Counts Counts  `json:"counts"`
	Base   *Counts `json:"base,omitempty"`
	// Change says how the two differ, and MoreWork marks a difference that is for the worse.
	Change   string `json:"change,omitempty"`
	MoreWork bool   `json:"more_work,omitempty"`
	// Cores and Buffers are those of the launch with the most work.
	Cores   []PipeWork `json:"cores,omitempty"`
	Buffers []Buffer   `json:"buffers,omitempty"`
}

// Counts add up the launches of a call. Those that are about cores and UB are of the launch with the most work.
type Counts struct {
	// Launches counts them.
	Launches int `json:"launches"`
	// BytesMoved went to or from global memory. LeastBytes is what the inputs and outputs need.
	BytesMoved int64 `json:"bytes_moved"`
	LeastBytes int64 `json:"least_bytes"`
	// Copies counts the instructions that moved them, and CopyBytes is their mean size.
	Copies    int64 `json:"copies"`
	CopyBytes int64 `json:"copy_bytes"`
	// Unaligned is the share of the copied ranges that reach one line of 512 bytes more than they need.
	Unaligned float64 `json:"unaligned"`
	// Instructions counts those of each pipe, by names such as "V" and "MTE2". Of a Triton kernel, V is not known.
	Instructions map[string]int64 `json:"instructions"`
	// VectorRepeats counts the vector unit's steps of 256 bytes.
	VectorRepeats int64 `json:"vector_repeats"`
	// ScalarAccesses counts loads and stores of single elements.
	ScalarAccesses int64 `json:"scalar_accesses"`
	// Barriers counts the calls of PipeBarrier and SyncAll.
	Barriers int64 `json:"barriers"`
	// UBBytes is how much the fullest core uses of UBSize.
	UBBytes int64 `json:"ub_bytes"`
	UBSize  int64 `json:"ub_size"`
	// Cores counts those that work, among the ChipCores of the busiest one's kind.
	Cores     int `json:"cores"`
	ChipCores int `json:"chip_cores"`
	// Balance is their mean work over the busiest one's, from 0 to 1.
	Balance float64 `json:"balance"`
	// Overlap is the share of the computing that may run while a copy does. It is nil where that cannot be seen.
	Overlap *float64 `json:"overlap,omitempty"`
}

// PipeWork is what one pipe does on each core of one kind.
type PipeWork struct {
	// Pipe is the vendor's name, and Cube marks the Cube cores.
	Pipe string `json:"pipe"`
	Cube bool   `json:"cube,omitempty"`
	// Amounts has, for each core of the chip, the bytes of a copying pipe, the repeats of V,
	// the products of two fractals of M, or the accesses of S.
	Amounts []int64 `json:"amounts"`
}

// Buffer is a part of UB. The tiles of a Triton kernel are an estimate, and are laid end to end.
type Buffer struct {
	// Path and Line are where it is made.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Start and Bytes are its place in UB.
	Start int64 `json:"start"`
	Bytes int64 `json:"bytes"`
}
