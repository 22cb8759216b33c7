package triton

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/checkpoint"
	"github.com/ascend-opdev/opdev/internal/project"
)

var skeletonLeft = &checks.Rule{
	ID:       "triton/skeleton-left",
	Severity: checks.Error,
	Phase:    "code",
	Summary:  "Part of an operator is still a skeleton",
	Why:      "A `" + checkpoint.Mark + "` mark in the module or its tests means that the code is unfinished, although it may well run.",
	Bad:      codedOperator + "  # " + checkpoint.Mark + ": copy a whole tile\n",
	Good:     codedOperator + "\n",
	Check: whenCoded(func(pass *inspect.Pass, op *project.Operator) {
		checkpoint.ReportMarks(pass, slices.Concat(op.Sources(), op.Tests()))
	}),
}
