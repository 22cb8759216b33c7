package ascendc

// Fractal is the side, in elements, of the squares that the Cube multiplies.
const Fractal = 16

// VectorAPI is the form of a vector function that takes a mask and a repeat count.
type VectorAPI struct {
	// Args counts the arguments of that form, and Repeat is the position of the count.
	Args, Repeat int
}

var (
	unary  = VectorAPI{5, 3} // dst, src, mask, repeat, strides
	binary = VectorAPI{6, 4} // dst, src0, src1 or scalar, mask, repeat, strides
)

// VectorAPIs are the elementwise functions. Each tensor that they take must start on a block.
var VectorAPIs = map[string]VectorAPI{
	"Abs": unary, "Exp": unary, "Ln": unary, "Not": unary, "Reciprocal": unary, "Relu": unary, "Rsqrt": unary, "Sqrt": unary, "Copy": unary,
	"Add": binary, "Sub": binary, "Mul": binary, "Div": binary, "Max": binary, "Min": binary, "And": binary, "Or": binary,
	"Adds": binary, "Muls": binary, "Maxs": binary, "Mins": binary, "Axpy": binary, "LeakyRelu": binary, "ShiftLeft": binary, "ShiftRight": binary,
	"AddRelu": binary, "SubRelu": binary, "FusedMulAdd": binary, "MulAddDst": binary, "Cast": binary,
	"Duplicate": {6, 3}, "Brcb": {4, 2}, "Compare": {7, 5}, "CompareScalar": {7, 5}, "Select": {8, 6},
}
