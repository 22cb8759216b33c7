package performance

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/device/launches"
	"github.com/ascend-opdev/opdev/internal/project"
)

// ownKernels tells an operator's kernels from CANN's in a capture.
type ownKernels struct{ launches.Own }

func ownKernelsOf(op *project.Operator) ownKernels { return ownKernels{launches.Of(op)} }

// named reports whether the launch bears the name of one of the operator's kernels.
func (own ownKernels) named(l capture.Launch) bool {
	return slices.Contains(own.Types, l.Type) || own.HasType(l.Name) || !isBuiltIn(l) && own.HasName(l.Name)
}

func isBuiltIn(l capture.Launch) bool {
	return strings.HasPrefix(l.Name, "aclnn") || strings.HasPrefix(l.Name, "trans_") || strings.HasPrefix(l.Name, "hcom_")
}

// has reports whether the launch counts as the operator's own. Where its sources do not name their kernels, any that is not CANN's does.
func (own ownKernels) has(l capture.Launch) bool {
	return own.named(l) || own.Unnamed && !isBuiltIn(l)
}
