package performance

import (
	"testing"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/result"
)

func TestBound(t *testing.T) {
	for _, c := range []struct {
		want, pipe string
		us, gbs    float64
	}{
		{"memory", "vec", 50, 1500}, {"memory", "mte2", 50, 100}, {"vector", "vec", 50, 100}, {"cube", "mac", 50, 100}, {"scalar", "scalar", 50, 1}, {"launch", "scalar", 3, 1},
	} {
		if got := boundOf(result.Timing{OperatorUS: c.us, BandwidthGBs: c.gbs, Pipes: map[string]float64{c.pipe: 0.9, "mte3": 0.1}}, chip.Default()); got.Kind != c.want {
			t.Errorf("%+v: %s", c, got.Said)
		}
	}
}
