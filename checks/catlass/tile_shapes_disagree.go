package catlass

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var tileShapesDisagree = &checks.Rule{
	ID:       "catlass/tile-shapes-disagree",
	Severity: checks.Error,
	Summary:  "The L0 tile is not a slice of the L1 tile along K",
	Why: "The ping-pong and preload policies cut the L1 tile along K only: M and N are the same in both tiles, and L0's K is no larger than L1's." +
		" Catlass refuses anything else with a `static_assert`. Other policies, such as split-K, are not judged.",
	Bad: `-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using Half = Gemm::GemmType<half, layout::RowMajor>;
using Block = Gemm::Block::BlockMmad<Gemm::MmadAtlasA2Pingpong<true>,
    GemmShape<128, 256, 256>, GemmShape<64, 256, 64>, Half, Half, Half>;
`,
	Good: `-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using Half = Gemm::GemmType<half, layout::RowMajor>;
using Block = Gemm::Block::BlockMmad<Gemm::MmadAtlasA2Pingpong<true>,
    GemmShape<128, 256, 256>, GemmShape<128, 256, 64>, Half, Half, Half>;
`,
	Check: kernel.Check(checkTileShapes),
}

func checkTileShapes(pass kernel.Pass) {
	for _, block := range blocksOf(pass) {
		if l1, l0 := block.l1, block.l0; block.pingPong && (l1.m() != l0.m() || l1.n() != l0.n() || l0.k() > l1.k()) {
			pass.At(l0.node, inspect.Issue{
				Key:     block.policy,
				Message: message.New("the L0 tile %s is no slice along K of the L1 tile %s, which %s needs", l0, l1, block.policy),
				Help:    message.New("give the L0 tile M = %d, N = %d and a K of at most %d", l1.m(), l1.n(), l1.k()),
			})
		}
	}
}
