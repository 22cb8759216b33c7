package worker

import "github.com/ascend-opdev/opdev/internal/text/message"

// Launch is the work of one launch, as the CPU device has counted it.
type Launch struct {
	// Blocks is the block dimension, or the number of a Triton kernel's programs. Cores are those that they took in turn.
	Blocks  int64      `json:"blocks"`
	Cores   []Core     `json:"cores"`
	Lines   []WorkLine `json:"lines"`
	Tensors []Traffic  `json:"tensors"`
	// UB is how far the fullest core has written there, and Buffers are that core's.
	UB      int64    `json:"ub"`
	Buffers []Buffer `json:"buffers"`
	// MeetsOthers marks cores that wait for each other.
	MeetsOthers bool `json:"meets_others"`
	// Triton is set where a compiler makes the instructions, so that only loads, stores and products are known.
	Triton *TritonLaunch `json:"triton"`
}

// TritonLaunch is what the host's launch says of a Triton kernel.
type TritonLaunch struct {
	Place       Place `json:"place"`
	Multibuffer bool  `json:"multibuffer"`
}

// Pipe is the vendor's name for a unit of a core.
type Pipe string

// The pipes. A line with AllPipes is a barrier that stops them all.
const (
	Scalar   Pipe = "S"
	Vector   Pipe = "V"
	Cube     Pipe = "M"
	ToL0     Pipe = "MTE1"
	Load     Pipe = "MTE2"
	Store    Pipe = "MTE3"
	Fixpipe  Pipe = "FIX"
	AllPipes Pipe = "ALL"
)

// Tally is what some instructions of one pipe come to.
type Tally struct {
	Calls int64 `json:"calls"`
	// Amount is the bytes of a copy, the repeats of 256 bytes on V, and the products of two fractals on M.
	Amount int64 `json:"amount"`
	// Pieces counts the unbroken ranges of global memory, and Spans the lines of 512 bytes that each reaches.
	Pieces int64 `json:"pieces"`
	Spans  int64 `json:"spans"`
	// Clashes counts the turns that V waits for a bank of UB.
	Clashes int64 `json:"clashes"`
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(more Tally) Tally {
	return Tally{t.Calls + more.Calls, t.Amount + more.Amount, t.Pieces + more.Pieces, t.Spans + more.Spans, t.Clashes + more.Clashes}
}

// Core is the work of one core of the chip.
type Core struct {
	IsCube   bool           `json:"cube"`
	Pipes    map[Pipe]Tally `json:"pipes"`
	Barriers int64          `json:"barriers"`
	// ComputingBeside counts its instructions on V or M that may run while a load does, and StoringBeside its stores.
	ComputingBeside int64 `json:"computing_beside"`
	StoringBeside   int64 `json:"storing_beside"`
	// Path is equal for cores that load the same addresses in the same order.
	Path uint64 `json:"path"`
}

// Place is a line of a source. The path is as the compiler was given it.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// WorkLine is what one line gives to one pipe, on all cores, for one tensor.
type WorkLine struct {
	Place Place           `json:"place"`
	API   message.Message `json:"api"`
	Pipe  Pipe            `json:"pipe"`
	// Modelled marks the high-level Matmul, whose copies are not known.
	Modelled bool `json:"modelled"`
	// Tensor counts the launch's Tensors from 1. It is 0 for a line that reaches no global memory.
	Tensor int   `json:"tensor"`
	Tally  Tally `json:"tally"`
	// Again counts the bytes that the same core has loaded before. Since adds up, for each of those, the KiB that it has loaded in between.
	Again int64 `json:"again"`
	Since int64 `json:"since"`
	// Regular counts the copies that go on from the last, or step as it did.
	Regular int64 `json:"regular"`
	// Still counts those that reach the same bytes as the last.
	Still int64 `json:"still"`
}

// Traffic is the bytes of one tensor that a launch has moved. The distinct ones are counted in whole blocks of 32.
type Traffic struct {
	Name message.Message `json:"name"`
	// Uncached marks one that the kernel keeps out of L2.
	Uncached bool `json:"uncached"`
	// StoredFirst marks one that the launch writes before it reads it.
	StoredFirst     bool  `json:"stored_first"`
	Read            int64 `json:"read"`
	Written         int64 `json:"written"`
	DistinctRead    int64 `json:"distinct_read"`
	DistinctWritten int64 `json:"distinct_written"`
}

// Buffer is a part of UB.
type Buffer struct {
	Place Place `json:"place"`
	Start int64 `json:"start"`
	Bytes int64 `json:"bytes"`
}
