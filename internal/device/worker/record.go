package worker

import (
	"fmt"
	"hash/maphash"
)

// Record is what happened in one call. As JSON, it is what opdev_worker.record writes.
type Record struct {
	// Entered is false if NPU_CALL passed the operator by.
	Entered bool `json:"entered"`
	// Inputs describe the tensors that reached the operator; they have no data.
	Inputs []Tensor `json:"inputs"`
	// Layout is equal for calls in which the operator's arguments differ only in the elements of tensors.
	Layout string `json:"layout"`
	// DTypes are those of the operator's arguments and results.
	DTypes []string `json:"dtypes"`
	// Kernels are the symbols of those that ran to their end. It is nil where the device does not see launches.
	Kernels []string `json:"kernels"`
	// Findings are the faults after which the call went on.
	Findings []Problem `json:"findings"`
	// Work has an entry for each launch, if that was asked for and the device counts it.
	Work []Launch `json:"work"`
	Reach
}

// Reach is what a call has reached. Only the CPU device sees it.
type Reach struct {
	// Lines are those of each Python file, and Blocks the places of the code in each compiled library.
	Lines  map[string][]int    `json:"lines"`
	Blocks map[string][]uint64 `json:"blocks"`
	// Habits says, of each that the kernels could show, whether they did.
	Habits map[Habit]bool `json:"habits"`
}

// Habit is a way in which kernels divide their work.
type Habit string

// The habits.
const (
	SecondCore Habit = "second-core"
	SecondTile Habit = "second-tile"
	Tail       Habit = "tail"
)

var digestSeed = maphash.MakeSeed()

// Digest is equal, within this process, for inputs that are equal and come with equal further tensors.
func (in Inputs) Digest(further ...Tensor) uint64 {
	var hash maphash.Hash
	hash.SetSeed(digestSeed)
	hash.WriteString(in.Layout())
	for _, tensor := range in.Tensors {
		hash.Write(tensor.Data)
	}
	for _, tensor := range further {
		hash.WriteString(tensor.layout())
		hash.Write(tensor.Data)
	}
	return hash.Sum64()
}

// Layout is equal for inputs that differ only in the elements of tensors.
func (in Inputs) Layout() string {
	layout := in.args
	for _, tensor := range in.Tensors {
		layout += tensor.layout()
	}
	return layout
}

func (t Tensor) layout() string { return fmt.Sprint(" ", t.DType, t.Shape, t.Strides, t.Offset) }
