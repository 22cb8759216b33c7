package formula_test

import (
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/documents/formula"
)

var cells = map[string]string{
	"tileLength * 4": "tileLength * 4", "hiddenDim × 24 + 32": "hiddenDim * 24 + 32", "16 * tile_elements": "tile_elements * 16",
	"2048 * 4 = 8KB": "8192", "8KB + tileLength * 8 + 768B": "tileLength * 8 + 8960", "32,768": "32768", "164,096 B": "164096",
	"32 KiB": "32768", "1 KB×3": "3072", "2 x 4KB": "8192", "~22KB": "22528", "<= 186 KB": "190464", "约 1.5 KiB": "1536", "512 字节": "512",
	"BUFFER_NUM": "BUFFER_NUM", "BUFFER_NUM(2)": "2", "BUFFER_NUM (2)": "2", "BUFFER_NUM=2": "2", "2 (double buf)": "2",
	"n * sizeof(T)": "dtypeSize * n", "n * sizeof(float)": "n * 4", "(n + 8) * 2 - 4": "n * 2 + 12", "n / 8": "n * 0.125",
	"2 * align8(a * b) * 4": "align8(a*b) * 8", "8 (in) + 2 (out)": "10", "141,152 B(137.844 KiB)": "141152",
	// These are unknown.
	"": "", "8-16 KB": "", "8~16 KB": "", "16/32 KiB": "", "8K": "", "4096 FP16": "", "n / m": "", "as needed": "", "4, 8": "", "(1": "", "1 / 0": "",
}

func TestParse(t *testing.T) {
	for text, want := range cells {
		got := ""
		if value := formula.Parse(text).Value; value != nil {
			got = value.String()
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", text, got, want)
		}
	}
}

// FuzzParse wants a formula in brackets, times two, to be twice the formula.
func FuzzParse(f *testing.F) {
	for text := range cells {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, twice := formula.Parse("("+text+")").Value, formula.Parse("("+text+") * 2").Value
		if !strings.ContainsAny(text, "()") && once != nil && twice != nil && len(twice.Minus(once.Plus(once))) > 0 {
			t.Errorf("%q is %v, and twice that is %v", text, once, twice)
		}
		if value := formula.Parse(text).Value; len(value.Minus(value)) > 0 {
			t.Errorf("%q less itself is %v", text, value.Minus(value))
		}
	})
}
