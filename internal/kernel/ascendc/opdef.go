package ascendc

import "github.com/ascend-opdev/opdev/internal/project"

// UsesOpDef reports whether CANN's own framework registers, builds and launches the operator.
func UsesOpDef(op *project.Operator) bool {
	return project.Cached(op.Project, op.Path()+"/", "uses OpDef", func() bool {
		host := op.HostFiles()
		return Mentions(op.Project, host, "OP_ADD", "IMPL_OP", "REGISTER_OPS_TILING", "REGISTER_TILING_TEMPLATE", "OpDef") &&
			!Mentions(op.Project, host, launchMacros...)
	})
}
