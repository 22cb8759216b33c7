package dtype

// MAREFactor is the precision standard's ratio of the largest relative error to the mean.
const MAREFactor = 10

var mereLimits = map[string]float64{
	"float64": 0x1p-13, "float32": 0x1p-13, "float16": 0x1p-10, "bfloat16": 0x1p-7,
	"float8_e4m3fn": 0x1p-3, "float8_e5m2": 0x1p-2,
	"complex128": 0x1p-13, "complex64": 0x1p-13, "complex32": 0x1p-10,
}

// MERELimit returns the precision standard's limit of the mean relative error, and zero for a dtype that must be equal.
func MERELimit(name string) float64 { return mereLimits[name] }
