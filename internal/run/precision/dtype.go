package precision

import (
	"encoding/binary"
	"math"
	"sync"
	"unsafe"

	"github.com/x448/float16"

	"github.com/ascend-opdev/opdev/internal/dtype"
)

// format says how to read the elements of a dtype.
type format struct {
	// size is that of one number. A complex element is two numbers.
	size int
	// decode fills values from the start of data. It is exact for all but 64-bit integers.
	decode func(values []float64, data []byte)
	// threshold is the standard's limit for the mean relative error, and zero for a dtype that must be equal.
	threshold      float64
	smallestNormal float64
	signed         bool
}

var float32Threshold = dtype.MERELimit("float32")

// decoders has the dtypes that are compared as numbers.
var decoders = map[string]func(values []float64, data []byte){
	"float64": decodeAs[float64], "float32": decodeAs[float32], "float16": decodeFloat16, "bfloat16": decodeBfloat16,
	"complex128": decodeAs[float64], "complex64": decodeAs[float32], "complex32": decodeFloat16,
	"float8_e4m3fn": decodeE4M3, "float8_e5m2": decodeE5M2,
	"int8": decodeAs[int8], "int16": decodeAs[int16], "int32": decodeAs[int32], "int64": decodeAs[int64],
	"uint16": decodeAs[uint16], "uint32": decodeAs[uint32], "uint64": decodeAs[uint64],
}

// formatOf returns a dtype's format. bool, uint8 and any dtype that opdev does not know are compared byte by byte.
func formatOf(name string) format {
	if decoders[name] == nil {
		return format{size: 1, decode: decodeAs[uint8]}
	}
	t := dtype.Of(name)
	f := format{size: t.Bits / 8, decode: decoders[name], threshold: t.MERE, smallestNormal: t.SmallestNormal, signed: t.Kind == dtype.Signed}
	if t.Kind == dtype.Complex {
		f.size /= 2
	}
	return f
}

func (f format) floating() bool { return f.threshold > 0 }

// wideInteger reports whether decode can round the numbers.
func (f format) wideInteger() bool { return f.size == 8 && !f.floating() }

// distance64 is the exact distance between two 64-bit integers, which their nearest float64 values can hide.
func (f format) distance64(a, b []byte) float64 {
	x, y := binary.NativeEndian.Uint64(a), binary.NativeEndian.Uint64(b)
	if f.signed {
		x ^= signBit
		y ^= signBit
	}
	return float64(max(x, y) - min(x, y))
}

type number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// firstNumbers views the start of data as the array that PyTorch sent. It panics if data is too short.
func firstNumbers[T number](data []byte, count int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))[:count]
}

func decodeAs[T number](values []float64, data []byte) {
	numbers := firstNumbers[T](data, len(values))
	// The compiler does not unroll, and this loop is the largest part of a comparison.
	for ; len(values) >= 8 && len(numbers) >= 8; values, numbers = values[8:], numbers[8:] {
		values[0], values[1], values[2], values[3] = float64(numbers[0]), float64(numbers[1]), float64(numbers[2]), float64(numbers[3])
		values[4], values[5], values[6], values[7] = float64(numbers[4]), float64(numbers[5]), float64(numbers[6]), float64(numbers[7])
	}
	for i, v := range numbers {
		values[i] = float64(v)
	}
}

func decodeBfloat16(values []float64, data []byte) {
	for i, bits := range firstNumbers[uint16](data, len(values)) {
		values[i] = float64(math.Float32frombits(uint32(bits) << 16))
	}
}

var float16Values = sync.OnceValue(func() *[1 << 16]float32 {
	table := new([1 << 16]float32)
	for bits := range table {
		table[bits] = float16.Frombits(uint16(bits)).Float32()
	}
	return table
})

func decodeFloat16(values []float64, data []byte) {
	table := float16Values()
	for i, bits := range firstNumbers[uint16](data, len(values)) {
		values[i] = float64(table[bits])
	}
}

// decodeE5M2 reads the upper half of a float16.
func decodeE5M2(values []float64, data []byte) {
	table := float16Values()
	for i, bits := range data[:len(values)] {
		values[i] = float64(table[uint16(bits)<<8])
	}
}

// decodeE4M3 reads a format with one NaN and no infinity. Its other numbers are those of a float16 times 2^8.
func decodeE4M3(values []float64, data []byte) {
	table := float16Values()
	for i, bits := range data[:len(values)] {
		values[i] = float64(table[uint16(bits&0x80)<<8|uint16(bits&0x7f)<<7]) * 0x1p8
		if bits&0x7f == 0x7f {
			values[i] = math.NaN()
		}
	}
}
