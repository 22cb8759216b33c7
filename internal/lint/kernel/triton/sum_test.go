package triton

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func evaluate(v *Value, variables map[*Value]int64) int64 {
	switch v.Kind {
	case Integer:
		return v.Int
	case Parameter:
		return variables[v]
	}
	a, b := evaluate(v.Args[0], variables), evaluate(v.Args[1], variables)
	return map[string]int64{"+": a + b, "-": a - b, "*": a * b}[v.Name]
}

func TestMultiplyingOutKeepsTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := &builder{known: map[string]*Value{}}
		variables := map[*Value]int64{}
		var values []*Value
		for range 3 {
			v := b.fresh(Value{Kind: Parameter})
			variables[v] = rapid.Int64Range(-9, 9).Draw(t, "variable")
			values = append(values, v, b.integer(rapid.Int64Range(-3, 3).Draw(t, "number")))
		}
		for range 8 {
			pick := rapid.SampledFrom(values)
			x, y, operator := pick.Draw(t, "x"), pick.Draw(t, "y"), rapid.SampledFrom([]string{"+", "-", "*"}).Draw(t, "operator")
			v := b.operation(operator, x, y)
			if !v.Is(Integer) && x.Is(Integer) && y.Is(Integer) {
				return // too large to fold
			}
			var got int64
			for _, term := range v.Sum() {
				product := term.Times
				for _, factor := range term.Factors {
					product *= evaluate(factor, variables)
				}
				got += product
			}
			if want := evaluate(v, variables); got != want {
				t.Fatalf("multiplied out it is %d, and as written %d", got, want)
			}
			values = append(values, v)
		}
	})
}

func TestFold(t *testing.T) {
	for _, test := range []struct {
		name string
		args []int64
		want int64
		ok   bool
	}{
		{"cdiv", []int64{65, 64}, 2, true},
		{"next_power_of_2", []int64{1}, 1, true},
		{"next_power_of_2", []int64{65}, 128, true},
		{"**", []int64{2, 16}, 65536, true},
		{"//", []int64{1, 0}, 0, false},
		{"//", []int64{-3, 2}, 0, false},
		{"<<", []int64{1, 100}, 0, false},
		{"*", []int64{1 << 40, 1 << 40}, 0, false},
	} {
		if got, ok := fold(test.name, test.args); ok != test.ok || ok && got != test.want {
			t.Errorf("%s%v = %d, %t; want %d, %t", test.name, test.args, got, ok, test.want, test.ok)
		}
	}
}
