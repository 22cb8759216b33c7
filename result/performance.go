package result

// Performance is what the profiler measured for an operator. A CPU run has no cases here.
type Performance struct {
	Stage
	// Regressed marks a stage that only the comparison with the base revision keeps from passing.
	Regressed bool `json:"regressed,omitempty"`
	// Profiler is "msprof" or "torch_npu.profiler".
	Profiler string `json:"profiler,omitempty"`
	// Warmup and Active count the calls of each case that were dropped and kept.
	Warmup int `json:"warmup,omitempty"`
	Active int `json:"active,omitempty"`
	// Sessions counts the profiler's runs.
	Sessions int `json:"sessions,omitempty"`
	// Speedup is the geometric mean over the cases that have a baseline.
	Speedup float64 `json:"speedup,omitempty"`
	// Trend compares the cases as a whole with the base revision.
	Trend Trend `json:"trend,omitempty"`
	// Cases are the timed cases.
	Cases []Timing `json:"cases,omitempty"`
	// Conclusions are sentences on what the times show.
	Conclusions []string `json:"conclusions,omitempty"`
}

// Timing is the device time of one case. A figure that was not measured is zero and left out.
type Timing struct {
	// ID, Shape and DType identify the case.
	ID    string  `json:"id"`
	Shape []int64 `json:"shape"`
	DType string  `json:"dtype"`
	// OperatorUS is the median time of a call: the sum of the kernels that it launches.
	OperatorUS float64 `json:"operator_us"`
	// Kernels is how many kernels that is.
	Kernels int `json:"kernels,omitempty"`
	// BaselineUS is the time of the native operator, and Speedup is BaselineUS / OperatorUS.
	BaselineUS float64 `json:"baseline_us,omitempty"`
	Speedup    float64 `json:"speedup,omitempty"`
	// BaseUS is the operator's time at the base revision.
	BaseUS float64 `json:"base_us,omitempty"`
	// Trend compares OperatorUS with BaseUS.
	Trend Trend `json:"trend,omitempty"`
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
	// Unchanged is a difference too small to count.
	Unchanged Trend = "unchanged"
	// Faster and Slower are differences that are both significant and large enough.
	Faster Trend = "faster"
	Slower Trend = "slower"
	// TooNoisy means that the times vary too much to tell.
	TooNoisy Trend = "too-noisy"
)
