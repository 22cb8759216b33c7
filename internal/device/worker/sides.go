package worker

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Listing is what a source of cases holds.
type Listing struct {
	Cases []Case `json:"cases"`
	// Unrun has a sentence for each entry that cannot be run.
	Unrun []message.Message `json:"unrun"`
	// Template is a MAKE_INPUTS to fill in. It is empty if the document has one.
	Template string `json:"template"`
	// Returns are the names that the schema gives its results; most are empty.
	Returns []string `json:"returns"`
	// Direct means that the cases call an OpDef itself, and no binding.
	Direct bool `json:"direct"`
	// Quantised holds the names and positions of the outputs that are rounded to integers.
	Quantised []string `json:"quantised"`
	// Settings has values to try for each param of the cases, as an ID spells them.
	Settings map[string][]string `json:"settings"`
}

// Case is one entry of the document in one dtype.
type Case struct {
	ID          string  `json:"id"`
	Category    string  `json:"category"`
	Description string  `json:"description"`
	Shape       []int64 `json:"shape"`
	DType       string  `json:"dtype"`
	Boundary    bool    `json:"boundary"`
	// Variation is what sets the entry apart besides its shape: its boundary value and its params.
	Variation string `json:"variation"`
	// Params are its params as the items of a Python dictionary, or Unspellable.
	Params string `json:"params"`
	// A row of case data has its File, and the number of Elements in all its tensors.
	File     string `json:"file"`
	Elements int64  `json:"elements"`
}

// Unspellable stands for params that are no plain values.
const Unspellable = "?"

// Inputs are the arguments of one case.
type Inputs struct {
	Tensors []Tensor
	// Doubt says why a wrong result need not be the operator's fault.
	Doubt message.Message
	// Results has the shapes and dtypes of what the reference returns, by which the outputs of an OpDef operator are made.
	Results []Tensor
	// args is all but the tensors, in a form that only Python reads.
	args string
}

// Expecting returns the inputs with the Results of the reference's outputs.
func (in Inputs) Expecting(golden []Tensor) Inputs {
	for _, tensor := range golden {
		if tensor.Role == Returned {
			in.Results = append(in.Results, Tensor{DType: tensor.DType, Shape: tensor.Shape, Overwrites: tensor.Overwrites})
		}
	}
	return in
}

func (in Inputs) packet(do string) packet {
	return packet{Do: do, Args: in.args, Tensors: in.Tensors, Results: in.Results}
}

// Save writes the inputs to a file, for opdev_worker.call.Call.read.
func (in Inputs) Save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(writePacket(file, in.packet("")), file.Close())
}

// ReadOutputs reads a file that opdev_worker.call.Call.save wrote.
func ReadOutputs(path string) ([]Tensor, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	saved, err := readPacket(file, maxCaseBytes)
	return saved.Tensors, err
}

// Reference is the process that makes inputs and golden outputs. It never loads the operator.
// Its errors, like those of Tested, are a *Problem, a *Death, a *HostError or the machine's.
type Reference struct{ child }

// NewReference returns a reference that has not started.
func NewReference(setup Setup) *Reference { return &Reference{newChild(setup, "reference")} }

// Open starts the process, which reads the document.
func (r *Reference) Open(ctx context.Context) (Listing, error) {
	reply, err := r.open(ctx)
	if err != nil {
		return Listing{}, err
	}
	if reply.Listing == nil {
		return Listing{}, errUnreadable
	}
	return *reply.Listing, nil
}

// Add takes on a case that the lists do not have, and returns it with its ID. params is a JSON object, or nil.
func (r *Reference) Add(ctx context.Context, c Case, params json.RawMessage) (Case, error) {
	reply, err := r.ask(ctx, packet{Do: "add", Case: &c, Params: params})
	if err != nil {
		return c, err
	}
	if reply.Case == nil {
		return c, errUnreadable
	}
	return *reply.Case, nil
}

// Inputs makes the arguments of a case.
func (r *Reference) Inputs(ctx context.Context, id string, seed int64) (Inputs, error) {
	return r.inputs(ctx, packet{Do: "inputs", ID: id, Seed: seed})
}

// ComparableInputs makes them from random numbers that are the same for all cases, so that two cases differ only by what the document does.
func (r *Reference) ComparableInputs(ctx context.Context, id string) (Inputs, error) {
	return r.inputs(ctx, packet{Do: "inputs", ID: id, Unseeded: true})
}

func (r *Reference) inputs(ctx context.Context, request packet) (Inputs, error) {
	reply, err := r.ask(ctx, request)
	return Inputs{Tensors: reply.Tensors, Doubt: reply.Doubt, args: reply.Args}, err
}

// Width is the narrowest float in which the reference of case data gets its inputs.
type Width string

// The widths. Any other source has only the Usual one.
const (
	Usual     Width = ""
	Unchanged Width = "unchanged"
	Single    Width = "float32"
	Double    Width = "float64"
)

// Golden returns the results, and then the written arguments, for the inputs that were made last.
func (r *Reference) Golden(ctx context.Context, width Width) ([]Tensor, error) {
	reply, err := r.ask(ctx, packet{Do: "golden", Width: width})
	return reply.Tensors, err
}

// Ordinary returns, for each tensor of Golden, float64 samples of it over random inputs of the case's shape.
// shrink, from 0 to 1, is how small the case's own first input is beside those.
func (r *Reference) Ordinary(ctx context.Context, id string, seed int64) (samples []Tensor, shrink float64, err error) {
	reply, err := r.ask(ctx, packet{Do: "ordinary", ID: id, Seed: seed})
	return reply.Tensors, reply.Shrink, err
}

// Tested is the process that calls the operator. It never sees a golden output.
type Tested struct{ child }

// NewTested returns a process for the operator that has not started.
func NewTested(setup Setup) *Tested { return &Tested{newChild(setup, "tested")} }

// Open starts the process, which loads the operator.
func (t *Tested) Open(ctx context.Context) error {
	_, err := t.open(ctx)
	return err
}

// Manner is how a call is made.
type Manner struct {
	// Poison has the sizes of the results. Free device memory that they could get is poisoned first.
	Poison []int64
	// Hurried keeps the call from waiting for its kernel to be compiled.
	Hurried bool
	// Counts asks for its Work.
	Counts bool
}

// Call returns the operator's results, and then its arguments as it left them.
func (t *Tested) Call(ctx context.Context, inputs Inputs, manner Manner) ([]Tensor, Record, error) {
	request := inputs.packet("call")
	request.Poison, request.Hurried, request.Counts = manner.Poison, manner.Hurried, manner.Counts
	reply, err := t.ask(ctx, request)
	if problem, raised := errors.AsType[*Problem](err); raised && problem.Kind != Compiling && t.connection != nil {
		if _, err := t.ask(ctx, packet{Do: "probe"}); err != nil {
			t.Close()
		}
	}
	return reply.Tensors, reply.Record, err
}

// CallIdle is Call with launches that do nothing. Only a device that records kernels can make them so.
func (t *Tested) CallIdle(ctx context.Context, inputs Inputs) ([]Tensor, Record, error) {
	request := inputs.packet("call")
	request.Idle = true
	reply, err := t.ask(ctx, request)
	return reply.Tensors, reply.Record, err
}
