package phases

import "github.com/ascend-opdev/opdev/checks"

var phaseSkipped = &checks.Rule{
	ID:       "workflow/phase-skipped",
	Severity: checks.Error,
	Summary:  "a deliverable exists while an earlier one is missing or unfinished",
	Why: "Each phase builds on those before it. Several may arrive in one commit, and the documents of a legacy operator " +
		"may arrive in any order. A Triton README ahead of the two reports is only a note, since those need a chip.",
	Bad:  exampleSkeleton + "-- csrc/ops/relu/README.md --\n# torch.ops.npu.relu\n",
	Good: exampleSkeleton,
}
