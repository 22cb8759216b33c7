package tuning

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const catlassKernel = "csrc/ops/catlass_mm/op_kernel/catlass_mm.cpp"

func operatorOf(t *testing.T, path, text string) *project.Operator {
	return ruletest.Project(t, ruletest.Archive(t, "-- "+path+" --\n"+text)).Operators()[0]
}

func labels(choices []Choice) []string {
	return xslices.FlatMap(choices, func(c Choice) []string { return xslices.Map(c.Options, func(o Option) string { return o.Label }) })
}

func TestBlockSizes(t *testing.T) {
	const module = `import torch_npu
import triton
import triton.language as tl

@triton.jit
def add_kernel(x, n, BLOCK: tl.constexpr):
    tl.store(x + tl.arange(0, BLOCK), 0)

def add(x):
    heads = 8
    add_kernel[(1,)](x, heads, BLOCK=2)
`
	for text, want := range map[string][]string{
		module: {"BLOCK=4", "BLOCK=1", "BLOCK=8"},
		strings.Replace(module, "heads = 8", "heads = 8  # opdev：tune 4、8，１６", 1): {"heads=4", "heads=16"},
	} {
		if choices, err := Choices(operatorOf(t, "ops/add.py", text)); err != nil || !slices.Equal(labels(choices), want) {
			t.Errorf("got %q, %v; want %q", labels(choices), err, want)
		}
	}
	if _, err := Choices(operatorOf(t, "ops/add.py", module+"# opdev:tune 4, 8\n")); err == nil || !strings.Contains(err.Error(), "ops/add.py:12") {
		t.Errorf("a mark on no number: %v", err)
	}
}

func TestTilesChangeTogetherAndMustFit(t *testing.T) {
	const kernel = "\ufeffusing Half = Gemm::GemmType<half, layout::RowMajor>;\r\nusing L1 = GemmShape<128, 256, 256>;\r\nusing L0 = GemmShape<128, 256, 64>;\r\n" +
		"using Block = Gemm::Block::BlockMmad<Gemm::MmadAtlasA2Pingpong<true>, L1, L0, Half, Half, Half>;\r\n"
	op := operatorOf(t, catlassKernel, kernel)
	choices, err := Choices(op)
	if err != nil || len(choices) != 1 {
		t.Fatal(choices, err)
	}
	var fitting []string
	for _, option := range choices[0].Options {
		c, err := candidateOf(op, []Option{option})
		if err != nil {
			t.Fatal(err)
		}
		if _, isNew := firstNew(misfits(op), misfits(c.operator(op))); !isNew {
			fitting = append(fitting, strings.Fields(c.Label)[1])
		}
		if strings.Contains(c.Label, "256x128x256") && c.Files[catlassKernel] != strings.ReplaceAll(kernel, "128, 256,", "256, 128,") {
			t.Errorf("%q", c.Files[catlassKernel])
		}
	}
	if want := []string{"256x128x256,", "128x128x256,", "128x128x512,", "64x256x256,", "256x64x256,", "128x256x128,"}; !slices.Equal(fitting, want) {
		t.Errorf("got %q", fitting)
	}
}
