package dtype

import "testing"

func TestEachSpellingLeadsToItsOwnRow(t *testing.T) {
	for _, want := range types {
		found := []Type{OfGE(want.GE)}
		for _, name := range want.Cpp {
			found = append(found, OfCpp(name))
		}
		if want.Triton != "" {
			found = append(found, OfTriton(want.Triton))
		}
		if want.Name != "" {
			for _, word := range append([]string{"torch." + want.Name, "ge::" + want.GE}, want.aliases...) {
				found = append(found, Of(Name(word)))
			}
		}
		for _, got := range found {
			if got.GE != want.GE {
				t.Errorf("a spelling of %s leads to %q", want.GE, got.GE)
			}
		}
	}
}

func TestAnEmptyNameIsNoType(t *testing.T) {
	if Of("").Bits != 0 || OfTriton("").Bits != 0 || Size("") != 1 {
		t.Error("it finds a row that lacks the spelling")
	}
}
