package triton

// The rules and examples that the external tests vary.
var (
	BatchSizeConstexpr = batchSizeConstexpr
	GridLimit          = gridLimit
	GridStrideStep     = gridStrideStep
	LaunchMismatch     = launchMismatch
	MovedAPI           = movedAPI
	TileExceedsUB      = tileExceedsUB
	UnsupportedSyntax  = unsupportedSyntax
)

const (
	Imports    = imports
	FillKernel = fillKernel
)
