package tuning

import "github.com/ascend-opdev/opdev/checks"

// basic tuning is about how the work is divided.
var basic = []*checks.Rule{
	{
		ID: Family + "scalar-loop", Severity: checks.Warning,
		Summary: "a loop takes elements one at a time",
		Why:     `The scalar unit handles one element in many cycles, and the vector unit 64 or 128 in one. The vendor's add is 179 times slower as a scalar loop.`,
		Bad: `for (uint32_t i = 0; i < count; i++) {
    z.SetValue(i, x.GetValue(i) + y.GetValue(i));
}`,
		Good: `Add(z, x, y, count);`,
	},
	{
		ID: Family + "idle-cores", Severity: checks.Warning,
		Summary: "a large case leaves cores without work",
		Why:     `One core moves only a small part of what the memory can give. A small case is faster on few cores, and gets no advice.`,
		Bad:     `context->SetBlockDim(1);`,
		Good:    `context->SetBlockDim(std::min(platform.GetCoreNumAiv(), tiles));`,
	},
	{
		ID: Family + "uneven-cores", Severity: checks.Warning,
		Summary: "one core has much more work than the others",
		Why:     `A launch ends when its last core does.`,
		Bad:     `rows = isLastCore ? total - (cores - 1) * (total / cores) : total / cores;`,
		Good:    `rows = total / cores + (core < total % cores ? 1 : 0);`,
	},
	{
		ID: Family + "many-blocks", Severity: checks.Warning,
		Summary: "a launch has many more blocks than the chip has cores",
		Why:     `The blocks wait for each other, and each is started anew. A loop inside the kernel costs less, and lets copying overlap computing.`,
		Bad:     `kernel[(rows,)](x, y)`,
		Good:    `kernel[(min(rows, cores),)](x, y, rows)  # each program loops over its rows`,
	},
	{
		ID: Family + "small-copies", Severity: checks.Warning,
		Summary: "a line makes many small copies that could be fewer and larger",
		Why:     `Each copy has a fixed cost. The vendor asks for 16 KiB or more in one.`,
		Bad: `for (uint32_t row = 0; row < rows; row++) {
    DataCopy(x[row * width], xGm[row * width], width);
}`,
		Good: `DataCopy(x, xGm, rows * width);`,
	},
	{
		ID: Family + "short-vectors", Severity: checks.Warning,
		Summary: "a line gives the vector unit many instructions with little work",
		Why:     `Each instruction has a fixed cost, which is that of many repeats.`,
		Bad: `for (uint32_t row = 0; row < rows; row++) {
    Mul(y[row * 64], x[row * 64], scale, 64);
}`,
		Good: `Mul(y, x, scale, 64, rows, {1, 1, 1, 8, 8, 0});`,
	},
	{
		ID: Family + "repeated-reads", Severity: checks.Warning,
		Summary: "a core loads bytes that it has loaded before",
		Why:     `What stays in UB needs no second copy. What is read again soon comes from the L2 cache, and what is read again late from memory.`,
		Bad: `for (uint32_t row = 0; row < rows; row++) {
    DataCopy(weight, weightGm, width);
    Compute(row, weight);
}`,
		Good: `DataCopy(weight, weightGm, width);
for (uint32_t row = 0; row < rows; row++) {
    Compute(row, weight);
}`,
	},
	{
		ID: Family + "round-trip", Severity: checks.Warning,
		Summary: "a kernel stores a result in global memory, only to load it again",
		Why:     `Two vector steps on one tile can pass it on in UB.`,
		Bad: `Exp(t, x, count);
DataCopy(workspace, t, count);
DataCopy(u, workspace, count);
Abs(y, u, count);`,
		Good: `Exp(t, x, count);
Abs(y, t, count);`,
	},
}
