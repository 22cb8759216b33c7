package catlass

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var tileExceedsMemory = &checks.Rule{
	ID:       "catlass/tile-exceeds-memory",
	Severity: checks.Error,
	Summary:  "A tile does not fit in L1 or L0",
	Why: "With the ping-pong and preload policies, every stage holds a tile of A and of B in L1, in L0A and in L0B, and the accumulator tile lies" +
		" in L0C. Catlass refuses more with a `static_assert`, which would show only in a build with CANN. The sizes are those of the policy's " +
		"architecture. Other policies are not judged.",
	Bad: `-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using Half = Gemm::GemmType<half, layout::RowMajor>;
using Block = Gemm::Block::BlockMmad<Gemm::MmadAtlasA2Pingpong<true>,
    GemmShape<128, 256, 512>, GemmShape<128, 256, 64>, Half, Half, Half>;
`,
	Good: `-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using Half = Gemm::GemmType<half, layout::RowMajor>;
using Block = Gemm::Block::BlockMmad<Gemm::MmadAtlasA2Pingpong<true>,
    GemmShape<128, 256, 256>, GemmShape<128, 256, 64>, Half, Half, Half>;
`,
	Check: kernel.Check(checkTileMemory),
}

func checkTileMemory(pass kernel.Pass) {
	for _, block := range blocksOf(pass) {
		if !block.pingPong {
			continue
		}
		if block.bitsA == 0 || block.bitsB == 0 {
			pass.Unknown(block.node, message.New("the element types of this block are unknown"))
			continue
		}
		const accumulatorBytes = 4
		a, b, l1, l0, stages, limits := int64(block.bitsA), int64(block.bitsB), block.l1, block.l0, block.stages, sizesFor(pass, block.arch)
		for _, memory := range []struct {
			name        string
			tile        tile
			need, limit int64
		}{
			{"L1", l1, (l1.m()*l1.k()*a*stages.l1A + l1.n()*l1.k()*b*stages.l1B) / 8, limits.L1},
			{"L0A", l0, l0.m() * l0.k() * a * stages.l0A / 8, limits.L0A},
			{"L0B", l0, l0.k() * l0.n() * b * stages.l0B / 8, limits.L0B},
			{"L0C", l0, l0.m() * l0.n() * accumulatorBytes * stages.l0C, limits.L0C},
		} {
			if memory.need > memory.limit {
				pass.At(memory.tile.node, inspect.Issue{
					Key:     memory.name,
					Message: message.New("the tile %s needs %d bytes of %s with its stages, and the %s has %d", memory.tile, memory.need, memory.name, limits.SoC, memory.limit),
					Help:    message.New("halve K for L1, L0A or L0B, and M or N for L0C"),
				})
			}
		}
	}
}

// sizesFor returns the configured chip, unless the code is written for another architecture.
// Where neither says which, the roomiest chip keeps the rule from a false alarm.
func sizesFor(pass kernel.Pass, arch string) chip.Chip {
	if pass.Chip.CatlassArch != "" && (arch == pass.Chip.CatlassArch || arch == "" && len(pass.Settings.Chips) > 0) {
		return pass.Chip
	}
	best := chip.Chip{}
	for _, name := range chip.Names() {
		if c, _ := chip.Lookup(name); c.CatlassArch != "" && (arch == "" || arch == c.CatlassArch) && c.L0C > best.L0C {
			best = c
		}
	}
	return best
}
