package integer

import (
	"flag"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

func TestFold(t *testing.T) {
	var evaluate func(*syntax.Node) Value
	evaluate = func(node *syntax.Node) Value {
		if node.Is("qualified_identifier") {
			return Enumerator(node.Text())
		}
		return Fold(node, evaluate)
	}
	for code, want := range map[string]string{
		"0x20UL + 1'000 - 010": "1024", "-7 / 2": "-3", "(1 << 4) % 5": "1", "!0 ? 2 : n": "2",
		"n && false": "0", "n || 2 > 1": "1", "a::x == a::x": "1", "a::x == a::y": "0", "a::x != a::y": "1",
		"a::x == 1": "?", "n ? 1 : 2": "?", "1 / 0": "?", "1 << 63": "?", "1.5": "?", "n * 0 + 1": "?",
	} {
		file, err := syntax.ParseCpp("int v = " + code + ";")
		if err != nil {
			t.Fatal(err)
		}
		got := "?"
		if v := evaluate(file.Root.First().Field("declarator").Field("value")); v.Exact {
			got = fmt.Sprint(v.N)
		}
		if got != want {
			t.Errorf("%s is %s, want %s", code, got, want)
		}
	}
}

// Whatever is claimed of an expression's low bits must hold for every value of its unknowns.
func TestRemaindersAreSound(t *testing.T) {
	var draw func(t *rapid.T, depth int) (Value, int64)
	draw = func(t *rapid.T, depth int) (Value, int64) {
		switch n := rapid.Int64Range(-64, 64).Draw(t, "n"); rapid.IntRange(0, 1+2*min(depth, 1)).Draw(t, "form") {
		case 0:
			return Exactly(n), n
		case 1:
			return Value{}, n
		}
		operator := rapid.SampledFrom([]string{"+", "-", "*"}).Draw(t, "operator")
		a, x := draw(t, depth-1)
		b, y := draw(t, depth-1)
		return Combine(operator, a, b), calculate(operator, x, y).N
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		if v, actual := draw(t, 3); (v.N-actual)&(1<<v.known-1) != 0 || v.Exact && v.N != actual {
			t.Fatalf("%+v is claimed of %d", v, actual)
		}
	})
}
