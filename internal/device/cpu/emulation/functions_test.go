package emulation

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestFunctionsAgreeWithPyTorch(t *testing.T) {
	output(t, testrig.Python(t), "-B", "testdata/test_functions.py", link(t, "testdata/functions.cpp", "-shared"))
}

func TestProductsAgreeWithPyTorch(t *testing.T) {
	output(t, testrig.Python(t), "-B", "testdata/test_products.py", link(t, "testdata/products.cpp", "-shared"))
}

// BenchmarkAdd adds 16M elements with every check on, beside torch.add on one thread.
func BenchmarkAdd(b *testing.B) { timeAdds(b, "testdata/time_add.py", "x-torch") }

// BenchmarkCounting sets that add with its work counted beside the same without.
func BenchmarkCounting(b *testing.B) { timeAdds(b, "testdata/time_counting.py", "x-uncounted") }

func timeAdds(b *testing.B, script, unit string) {
	python, library := testrig.Python(b), link(b, "testdata/add.cpp", "-shared")
	for _, dtype := range []string{"float32", "float16"} {
		for _, tile := range []int{8192, 256} {
			b.Run(fmt.Sprintf("%s/tile=%d", dtype, tile), func(b *testing.B) {
				reportTimes(b, unit, python, script, library, dtype, strconv.Itoa(tile))
			})
		}
	}
}

// BenchmarkMatmul runs the example's Cube kernel with every check on, beside torch.mm in float32 on one thread.
func BenchmarkMatmul(b *testing.B) {
	reportTimes(b, "x-torch", testrig.Python(b), "testdata/time_matmul.py", link(b, "testdata/matmul.cpp", "-shared"))
}

// reportTimes runs a script that takes a number of rounds last, and prints the best seconds of two things.
func reportTimes(b *testing.B, unit, python string, script ...string) {
	var emulated, native float64
	seconds := output(b, python, append(append([]string{"-B"}, script...), strconv.Itoa(max(b.N, 10)))...)
	if _, err := fmt.Sscan(seconds, &emulated, &native); err != nil {
		b.Fatal(err, seconds)
	}
	b.ReportMetric(emulated*1e9, "ns/op")
	b.ReportMetric(emulated/native, unit)
}

func BenchmarkCompileKernel(b *testing.B) {
	object := filepath.Join(b.TempDir(), "add.o")
	compile := func() {
		if err := compileKernel(b, "testdata/add.cpp", object); err != nil {
			b.Fatal(err)
		}
	}
	compile() // precompiles the header
	for b.Loop() {
		compile()
	}
}
