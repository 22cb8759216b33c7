package tuning

import "github.com/ascend-opdev/opdev/checks"

// hardware rules fit the work to the units of the chip.
var hardware = []*checks.Rule{
	{
		ID: Family + "unaligned-copies", Severity: checks.Warning,
		Summary: "copies do not start on 512 bytes",
		Why:     `Global memory is read in lines of 512 bytes, and such a copy reaches one more.`,
		Bad:     `share = total / cores;`,
		Good:    `share = (total / cores + 255) / 256 * 256;  // of half`,
	},
	{
		ID: Family + "small-products", Severity: checks.Warning,
		Summary: "the Cube unit multiplies small tiles",
		Why:     `A small tile loads its operands more often for the same results, and each product has a fixed cost.`,
		Bad:     `using L1TileShape = GemmShape<64, 64, 64>;`,
		Good:    `using L1TileShape = GemmShape<128, 256, 256>;`,
	},
	{
		ID: Family + "bank-conflicts", Severity: checks.Warning,
		Summary: "the operands of a vector instruction share banks of UB",
		Why:     `UB has 16 groups of banks, and each group gives one block of 32 bytes at a time. Blocks that are a multiple of 512 bytes apart are in one group.`,
		Bad: `pipe.InitBuffer(xBuffer, bytes);
pipe.InitBuffer(yBuffer, bytes);`,
		Good: `pipe.InitBuffer(xBuffer, bytes + 256);
pipe.InitBuffer(yBuffer, bytes);`,
	},
}
