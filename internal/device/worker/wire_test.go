package worker

import (
	"bytes"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func encoded(t testing.TB, m packet) []byte {
	var buffer bytes.Buffer
	if err := writePacket(&buffer, m); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

var example = packet{Do: "call", Seed: -1 << 62, Tensors: []Tensor{
	{Name: "x", Role: Input, DType: "int8", Shape: []int64{3}, Size: 3, Data: []byte{1, 2, 3}},
	{Name: "y", Role: Written, DType: "int8", Shape: []int64{0}, Data: []byte{}},
}}

func TestMessageIsWholeOrAnError(t *testing.T) {
	data := encoded(t, example)
	got, err := readPacket(bytes.NewReader(data), 3)
	if diff := cmp.Diff(example, got); err != nil || diff != "" {
		t.Fatalf("%v\n%s", err, diff)
	}
	for length := range data {
		if _, err := readPacket(bytes.NewReader(data[:length]), 3); err == nil {
			t.Fatalf("%d of %d bytes were taken for a message", length, len(data))
		}
	}
}

func TestSizesPastTheLimitAreRefused(t *testing.T) {
	for _, sizes := range [][]int64{{11}, {6, 6}, {-1, 11}, {1 << 62, 1 << 62}} {
		var m packet
		for _, size := range sizes {
			m.Tensors = append(m.Tensors, Tensor{Size: size})
		}
		if _, err := readPacket(bytes.NewReader(encoded(t, m)), 10); errors.Is(err, errTooLarge) == (sizes[0] < 0) || errors.Is(err, errUnreadable) != (sizes[0] < 0) {
			t.Errorf("%v: %v", sizes, err)
		}
	}
}

func FuzzReadPacket(f *testing.F) {
	f.Add(encoded(f, example))
	f.Add([]byte("PASS\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := readPacket(bytes.NewReader(data), 1<<10)
		if err != nil {
			return
		}
		written := encoded(t, m)
		if again, err := readPacket(bytes.NewReader(written), 1<<10); err != nil || !bytes.Equal(encoded(t, again), written) {
			t.Errorf("%q does not survive being sent again: %v", written, err)
		}
		for _, tensor := range m.Tensors {
			if int64(len(tensor.Data)) != tensor.Size {
				t.Errorf("%d bytes for a size of %d", len(tensor.Data), tensor.Size)
			}
		}
	})
}
