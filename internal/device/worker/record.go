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
}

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
