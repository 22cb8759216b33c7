package config

import "time"

// Performance is the policy for speed.
type Performance struct {
	Profiler         string        `yaml:"profiler" enum:"msprof,torch_npu.profiler" doc:"By default the workflow's own."`
	MinSpeedup       float64       `yaml:"min_speedup" min:"0" doc:"The speed-up over the native operator that is required, as the geometric mean of the cases; 0 requires none."`
	ForbidRegression bool          `yaml:"forbid_regression" doc:"Fail a change that is slower than the base revision."`
	MoreWork         string        `yaml:"more_work" enum:"warn,block,ignore" doc:"What becomes of a change that gives the chip more work than the base revision, as the CPU device counts it."`
	TimedCalls       int           `yaml:"timed_calls" min:"5" max:"1000" doc:"How many calls of a case are timed in each session, after the warm-up. By default the workflow's own."`
	Timeout          time.Duration `yaml:"timeout" doc:"The time limit of one profiler session, such as 30m."`
}

func defaultPerformance() Performance {
	return Performance{MoreWork: "warn", Timeout: 30 * time.Minute}
}
