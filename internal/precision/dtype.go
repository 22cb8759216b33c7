package precision

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/x448/float16"
)

// format says how to read the elements of a dtype.
type format struct {
	// size is that of one number. A complex element is two numbers.
	size int
	// decode fills values from the start of data. It is exact for all but 64-bit integers.
	decode func(values []float64, data []byte)
	// threshold is the standard's limit for the mean relative error, and zero for a dtype that must be equal.
	threshold float64
	// smallestNormal is where the spacing of the numbers stops shrinking with them.
	smallestNormal float64
	signed         bool
}

const float32Threshold = 0x1p-13

var le = binary.LittleEndian

// formats holds the dtypes that are compared as numbers. The standard has no limit for float64, which takes float32's.
var formats = map[string]format{
	"float64":       {size: 8, decode: decodeFloat64, threshold: float32Threshold},
	"float32":       {size: 4, decode: decodeFloat32, threshold: float32Threshold},
	"float16":       {size: 2, decode: decodeFloat16, threshold: 0x1p-10, smallestNormal: 0x1p-14},
	"bfloat16":      {size: 2, decode: decodeBfloat16, threshold: 0x1p-7},
	"float8_e4m3fn": {size: 1, decode: each(1, decodeE4M3), threshold: 0x1p-3, smallestNormal: 0x1p-6},
	"float8_e5m2":   {size: 1, decode: each(1, decodeE5M2), threshold: 0x1p-2, smallestNormal: 0x1p-14},
	"complex128":    {size: 8, decode: decodeFloat64, threshold: float32Threshold},
	"complex64":     {size: 4, decode: decodeFloat32, threshold: float32Threshold},
	"complex32":     {size: 2, decode: decodeFloat16, threshold: 0x1p-10, smallestNormal: 0x1p-14},
	"int8":          {size: 1, signed: true, decode: each(1, func(b []byte) float64 { return float64(int8(b[0])) })},
	"int16":         {size: 2, signed: true, decode: each(2, func(b []byte) float64 { return float64(int16(le.Uint16(b))) })},
	"int32":         {size: 4, signed: true, decode: each(4, func(b []byte) float64 { return float64(int32(le.Uint32(b))) })},
	"int64":         {size: 8, signed: true, decode: each(8, func(b []byte) float64 { return float64(int64(le.Uint64(b))) })},
	"uint16":        {size: 2, decode: each(2, func(b []byte) float64 { return float64(le.Uint16(b)) })},
	"uint32":        {size: 4, decode: each(4, func(b []byte) float64 { return float64(le.Uint32(b)) })},
	"uint64":        {size: 8, decode: each(8, func(b []byte) float64 { return float64(le.Uint64(b)) })},
}

// formatOf returns a dtype's format. bool, uint8 and any dtype that opdev does not know are compared byte by byte.
func formatOf(dtype string) format {
	if f, ok := formats[dtype]; ok {
		return f
	}
	return format{size: 1, decode: each(1, func(b []byte) float64 { return float64(b[0]) })}
}

func (f format) floating() bool { return f.threshold > 0 }

// distance64 is the exact distance between two 64-bit integers, which their nearest float64 values can hide.
func (f format) distance64(a, b []byte) float64 {
	x, y := le.Uint64(a), le.Uint64(b)
	if f.signed {
		x, y = x^1<<63, y^1<<63
	}
	return float64(max(x, y) - min(x, y))
}

func each(size int, read func([]byte) float64) func([]float64, []byte) {
	return func(values []float64, data []byte) {
		for i := range values {
			values[i] = read(data[i*size:])
		}
	}
}

func decodeFloat64(values []float64, data []byte) {
	for i := range values {
		values[i] = math.Float64frombits(le.Uint64(data[8*i : 8*i+8]))
	}
}

func decodeFloat32(values []float64, data []byte) {
	for i := range values {
		values[i] = float64(math.Float32frombits(le.Uint32(data[4*i : 4*i+4])))
	}
}

func decodeBfloat16(values []float64, data []byte) {
	for i := range values {
		values[i] = float64(math.Float32frombits(uint32(le.Uint16(data[2*i:2*i+2])) << 16))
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
	for i := range values {
		values[i] = float64(table[le.Uint16(data[2*i:2*i+2])])
	}
}

// decodeE5M2 reads the upper half of a float16.
func decodeE5M2(b []byte) float64 { return float64(float16Values()[uint16(b[0])<<8]) }

// decodeE4M3 reads a format with one NaN and no infinity. Its other numbers are those of a float16 times 2^8.
func decodeE4M3(b []byte) float64 {
	if b[0]&0x7f == 0x7f {
		return math.NaN()
	}
	return float64(float16Values()[uint16(b[0]&0x80)<<8|uint16(b[0]&0x7f)<<7]) * 0x1p8
}
