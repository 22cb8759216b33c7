package chip

import "testing"

func TestLookup(t *testing.T) {
	for _, c := range []struct {
		name, soc string
		ub        int64
		vectors   int
	}{
		{"ascend910b4", "Ascend910B4", 196608, 40},
		{"ascend910b", "Ascend910B1", 196608, 48},
		{"ascend950pr_9589", "Ascend950PR_9589", 253952, 64},
		{"Ascend310P3", "Ascend310P3", 262144, 7},
	} {
		got, err := Lookup(c.name)
		if err != nil || got.SoC != c.soc || got.UB != c.ub || got.VectorCores != c.vectors {
			t.Errorf("Lookup(%q) = %+v, %v", c.name, got, err)
		}
	}
	if _, err := Lookup("Ascend911"); err == nil {
		t.Error("an unknown chip was accepted")
	}
}

func TestTheWorkflowsWordFitsEveryA2AndNothingElse(t *testing.T) {
	for soc, want := range map[string]bool{"Ascend910B3": true, "Ascend910B1": true, "Ascend910_9382": false, "Ascend910A": false, "": false} {
		if Fits(soc, AnyA2) != want {
			t.Errorf("Fits(%q, AnyA2) = %v", soc, !want)
		}
	}
	if Fits("Ascend910B3", "Ascend910B1") {
		t.Error("one model stands for another")
	}
}
