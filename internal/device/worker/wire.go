package worker

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"net"

	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	maxHeader = 64 << 20
	// maxCaseBytes bounds the tensors of one message. The largest holds a call's outputs, and its inputs as it left them.
	maxCaseBytes = 8 << 30
)

// Role says what a tensor is to a call.
type Role string

// The roles of a tensor. An argument that the schema marks as written and that MUTATES leaves out has none of them.
const (
	// Input is an argument that must stay as it is.
	Input Role = "input"
	// Written is an argument that the operator writes, and that is compared.
	Written Role = "written"
	// Returned is a result.
	Returned Role = "returned"
)

// Tensor is a tensor's bytes and their description. Outputs are in row-major order.
type Tensor struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// DType is PyTorch's name for it, or "None" where a None stands in a tensor's place.
	DType string  `json:"dtype"`
	Shape []int64 `json:"shape"`
	// Strides and Offset are set for an input that is a view into Data.
	Strides []int64 `json:"strides,omitempty"`
	Offset  int64   `json:"offset,omitempty"`
	Grad    bool    `json:"grad,omitempty"`
	// Alias names the written argument that a result is.
	Alias string `json:"alias,omitempty"`
	// Untouched marks a written argument that the reference left as it was.
	Untouched bool `json:"untouched,omitempty"`
	// A reference's tensor may be Unjudged, so that only its shape is known, or Quantised, so that it is rounded to integers.
	Unjudged  bool `json:"unjudged,omitempty"`
	Quantised bool `json:"quantised,omitempty"`
	// WidenedFrom is the dtype to which the reference has rounded this result, before it gave it a wider one.
	WidenedFrom string `json:"widened_from,omitempty"`
	// Overwrites is the position from 1, among the input tensors, of the one whose memory this result takes.
	Overwrites int    `json:"overwrites,omitempty"`
	Size       int64  `json:"size"`
	Data       []byte `json:"-"`
}

// packet is a request or a reply. Each kind uses a few of the fields.
type packet struct {
	Do       string          `json:"do,omitempty"`
	Side     string          `json:"side,omitempty"`
	Spec     *Spec           `json:"spec,omitempty"`
	Env      []string        `json:"env"`
	Dir      string          `json:"dir,omitempty"`
	ID       string          `json:"id,omitempty"`
	Seed     int64           `json:"seed"`
	Args     string          `json:"args,omitempty"`
	Poison   []int64         `json:"poison,omitempty"`
	Case     *Case           `json:"case,omitempty"`
	Params   json.RawMessage `json:"params,omitempty"`
	Unseeded bool            `json:"unseeded,omitempty"`
	Next     string          `json:"next,omitempty"`
	Width    Width           `json:"width,omitempty"`
	Idle     bool            `json:"idle,omitempty"`
	Hurried  bool            `json:"hurried,omitempty"`
	Counts   bool            `json:"counts,omitempty"`
	Results  []Tensor        `json:"results,omitempty"`

	Problem  *Problem          `json:"problem,omitempty"`
	Listing  *Listing          `json:"listing,omitempty"`
	Doubt    message.Message   `json:"doubt,omitzero"`
	Tests    []string          `json:"tests,omitempty"`
	Test     TestOutcome       `json:"test,omitzero"`
	Complete bool              `json:"complete,omitempty"`
	Tiling   Tiling            `json:"tiling,omitzero"`
	Record   Record            `json:"record,omitzero"`
	Variant  *casedata.Variant `json:"variant,omitempty"`
	Shrink   float64           `json:"shrink,omitempty"`

	Tensors []Tensor `json:"tensors"`
}

var (
	// errUnreadable is the error for a reply that breaks the protocol.
	errUnreadable = message.Errorf("sent a reply that cannot be read")
	errTooLarge   = message.Errorf("the case's tensors are over the limit of %d GiB", maxCaseBytes>>30)
)

func writePacket(w io.Writer, m packet) error {
	header, err := json.Marshal(m)
	if err != nil {
		return err
	}
	parts := net.Buffers{binary.LittleEndian.AppendUint32(nil, uint32(len(header))), header}
	for _, tensor := range m.Tensors {
		parts = append(parts, tensor.Data)
	}
	_, err = parts.WriteTo(w)
	return err
}

// readPacket reads one message, whose tensors may hold up to budget bytes.
func readPacket(r io.Reader, budget int64) (packet, error) {
	var length uint32
	if err := binary.Read(r, binary.LittleEndian, &length); err != nil {
		return packet{}, err
	}
	if length > maxHeader {
		return packet{}, errUnreadable
	}
	header := make([]byte, length)
	if _, err := io.ReadFull(r, header); err != nil {
		return packet{}, err
	}
	var m packet
	if err := json.Unmarshal(header, &m); err != nil {
		return packet{}, message.Errorf("%w: %w", errUnreadable, err)
	}
	left := budget
	for _, tensor := range m.Tensors {
		if tensor.Size < 0 {
			return packet{}, errUnreadable
		}
		left -= tensor.Size
		if left < 0 {
			return packet{}, errTooLarge
		}
	}
	for i := range m.Tensors {
		m.Tensors[i].Data = make([]byte, m.Tensors[i].Size)
		if _, err := io.ReadFull(r, m.Tensors[i].Data); err != nil {
			return packet{}, err
		}
	}
	return m, nil
}
