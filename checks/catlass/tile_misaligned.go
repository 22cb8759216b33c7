package catlass

import (
	"fmt"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var tileMisaligned = &checks.Rule{
	ID:       "catlass/tile-misaligned",
	Severity: checks.Error,
	Summary:  "A tile's side is not made of whole 32-byte blocks and fractals of 16",
	Why: "Tiles move between L1 and L0 in blocks of 32 bytes, so a side is a multiple of 16 for float16 and of 32 for int8; Catlass asserts this " +
		"on the Atlas A2. The Cube itself works in fractals of 16 along M and N: a side that only breaks that, or whose policy or element type " +
		"is not known, is a warning.",
	Bad: `-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using Half = Gemm::GemmType<half, layout::RowMajor>;
using Block = Gemm::Block::BlockMmad<Gemm::MmadAtlasA2Pingpong<true>,
    GemmShape<120, 256, 256>, GemmShape<120, 256, 64>, Half, Half, Half>;
`,
	Good: `-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using Half = Gemm::GemmType<half, layout::RowMajor>;
using Block = Gemm::Block::BlockMmad<Gemm::MmadAtlasA2Pingpong<true>,
    GemmShape<128, 256, 256>, GemmShape<128, 256, 64>, Half, Half, Half>;
`,
	Check: kernel.Check(checkTileAlignment),
}

func checkTileAlignment(pass kernel.Pass) {
	type side struct {
		node *syntax.Node
		axis int
	}
	reported := map[side]bool{}
	for _, block := range blocksOf(pass) {
		asserted := block.pingPong && (!block.tla || block.arch == archA2)
		for level, shape := range []tile{block.l1, block.l0} {
			for axis, bits := range []int{block.bitsA, block.bitsB, min(block.bitsA, block.bitsB)} {
				size, step, doubt := shape.sides[axis], int64(kernel.Fractal), inspect.AtMostWarning
				if axis == axisK && (bits == 0 || bits == 32) {
					step /= 2 // float32's fractal is 16 by 8
				}
				if perBlock := int64(kernel.BlockBytes * 8 / max(bits, 1)); asserted && bits > 0 && size%perBlock != 0 {
					step, doubt = max(step, perBlock), inspect.Certain
				}
				if size%step == 0 || reported[side{shape.node, axis}] {
					continue
				}
				reported[side{shape.node, axis}] = true
				pass.At(shape.node, inspect.Issue{
					Key: fmt.Sprintf("L%d %c", 1-level, "MNK"[axis]), Doubt: doubt,
					Message: message.New("%c of the tile %s is no multiple of %d, so it is not made of the whole blocks that the Cube loads", "MNK"[axis], shape, step),
					Help:    message.New("use %d; Catlass handles the matrix's edge itself", (size/step+1)*step),
				})
			}
		}
	}
}
