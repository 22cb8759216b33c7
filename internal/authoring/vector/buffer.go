package vector

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
)

// Buffer is a queue or a TBuf.
type Buffer struct {
	Name string
	// Tensor is what a queue carries, and Cast holds that in float32 for a two-byte dtype.
	Tensor *spec.Value
	Cast   *Buffer
	Output bool
	// Used marks a buffer that the pseudocode names.
	Used bool

	// Element is the C++ type of a buffer that the pseudocode casts to or from, unless that is a queue.
	Element string

	// holdsCast marks the float32 form of a two-byte T, and converts that of a tensor with a dtype of its own.
	holdsCast, converts bool
	// isCast marks an operand of one of the pseudocode's own casts, and spansRow one of a call on a whole row or tile.
	isCast, spansRow bool
	purpose          string
	// sizes are by the bytes of an element.
	sizes map[int64]size
}

// size is copies of slope*tileLength + fixed bytes.
type size struct {
	slope         float64
	fixed, copies int64
}

func (s size) cpp() string {
	var terms []string
	switch {
	case s.slope != math.Trunc(s.slope):
		terms = append(terms, fmt.Sprintf("tileLength / 8 * %d", int64(math.Ceil(s.slope*8))))
	case s.slope > 0:
		terms = append(terms, fmt.Sprintf("tileLength * %d", int64(s.slope)))
	}
	if s.fixed > 0 || terms == nil {
		terms = append(terms, fmt.Sprint(s.fixed))
	}
	return strings.Join(terms, " + ")
}

// Allocation returns the arguments of InitBuffer for elements of a size, or "" if the buffer is not needed for them.
func (b *Buffer) Allocation(elementSize int64) string {
	own, listed := b.sizes[elementSize]
	switch {
	case !listed || b.holdsCast && elementSize != Narrow:
		return ""
	case b.Tensor == nil:
		return b.Name + ", " + own.cpp()
	case own.slope == float64(elementSize) && own.fixed == 0 && b.Tensor.Dtype == "":
		return fmt.Sprintf("%s, %d, tileLength * sizeof(T)", b.Name, own.copies)
	}
	return fmt.Sprintf("%s, %d, %s", b.Name, own.copies, own.cpp())
}

// bytesEach returns what a queue needs for each element of a tile of the first input.
func (b *Buffer) bytesEach(elementSize int64) float64 {
	if b.Tensor.Dtype != "" {
		elementSize = dtype.Size(b.Tensor.Dtype)
	}
	return float64(elementSize) * b.Tensor.Share()
}

// Depth returns how many tensors a queue can hold for every dtype.
func (b *Buffer) Depth() int64 {
	return slices.MinFunc(slices.Collect(maps.Values(b.sizes)), func(a, b size) int { return cmp.Compare(a.copies, b.copies) }).copies
}

// IsMask reports whether the buffer holds the bits of a comparison.
func (b *Buffer) IsMask() bool { return strings.Contains(strings.ToLower(b.Name), "mask") }

// Stem returns the x of inQueueX and the tmp of tmpBuf.
func (b *Buffer) Stem() string {
	stem := stemOf(b.Name)
	switch {
	case markdown.IsIdentifier(stem):
		return strings.ToLower(stem[:1]) + stem[1:]
	case b.Tensor != nil:
		return b.Tensor.Name
	}
	return "scratch" + stem
}

// Local returns the name of the buffer's tensor in Compute.
func (b *Buffer) Local() string { return b.Stem() + "Local" }

func stemOf(name string) string {
	for _, word := range []string{"inQueue", "outQueue", "InQueue", "OutQueue", "in_queue", "out_queue", "inQue", "outQue", "Queue", "queue", "Que", "Buffer", "buffer", "Buf", "buf", "Local", "local", "Tensor"} {
		name = strings.Replace(name, word, "", 1)
	}
	return strings.Trim(name, "_")
}

// key is the same for all the names that a design may give to one buffer, such as tmpBuf1, tmp1 and tmpLocal1.
func key(name string) string { return markdown.Squeeze(stemOf(name)) }

func (b *Buffer) direction() string {
	name := markdown.Squeeze(b.Name)
	for _, direction := range []string{"in", "out"} {
		if strings.Contains(name, direction+"que") || strings.HasPrefix(name, direction+"put") && strings.Contains(name, "que") {
			return direction
		}
	}
	return ""
}
