package result

// Performance is what the profiler measured for an operator. A CPU run has no cases here.
type Performance struct {
	Stage
	// Regressed marks a failure whose only reason is that the base revision was faster.
	Regressed bool `json:"regressed,omitempty"`
	// Profiler is "msprof" or "torch_npu.profiler".
	Profiler string `json:"profiler,omitempty"`
	// Warmup and Active count the calls of each case that were dropped and kept.
	Warmup      int      `json:"warmup,omitempty"`
	Active      int      `json:"active,omitempty"`
	Cases       []Timing `json:"cases,omitempty"`
	Conclusions []string `json:"conclusions,omitempty"`
}

// Timing is the device time of one case. A figure that was not measured is zero and left out.
type Timing struct {
	ID    string  `json:"id"`
	Shape []int64 `json:"shape"`
	DType string  `json:"dtype"`
	// OperatorUS is the median time of a call: the sum of the kernels that it launches.
	OperatorUS float64 `json:"operator_us"`
	// BaselineUS is the same for the native operator, and Speedup is BaselineUS / OperatorUS.
	BaselineUS float64 `json:"baseline_us,omitempty"`
	Speedup    float64 `json:"speedup,omitempty"`
	// BaseUS is the operator's time at the base revision.
	BaseUS float64 `json:"base_us,omitempty"`
	Trend  Trend   `json:"trend,omitempty"`
	// Pipes is the busy share of each pipe, from 0 to 1, by names such as "vec" and "mte2".
	Pipes map[string]float64 `json:"pipes,omitempty"`
	// BandwidthGBs is the bytes of the inputs and outputs over the time; BandwidthShare is its share of the chip's limit.
	BandwidthGBs   float64 `json:"bandwidth_gbs,omitempty"`
	BandwidthShare float64 `json:"bandwidth_share,omitempty"`
}

// Trend compares a time with the base revision's.
type Trend string

// The outcomes of a comparison with the base.
const (
	Unchanged Trend = "unchanged"
	Faster    Trend = "faster"
	Slower    Trend = "slower"
	TooNoisy  Trend = "too-noisy"
)
