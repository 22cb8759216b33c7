package config

// Performance is the policy for speed.
type Performance struct {
	Profiler         string  `yaml:"profiler" enum:"msprof,torch_npu.profiler" doc:"By default the workflow's own."`
	MinSpeedup       float64 `yaml:"min_speedup" min:"0" doc:"The speed-up over the native operator that is required; 0 requires none."`
	ForbidRegression bool    `yaml:"forbid_regression" doc:"Fail a change that is slower than the base revision."`
}

func defaultPerformance() Performance { return Performance{} }
