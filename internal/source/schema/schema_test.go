package schema_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/source/schema"
)

var schemas = map[string]*schema.Schema{
	"f() -> ()": {Name: "f"},
	"npu::pool.out(Tensor? x, int[3] stride=[1, 2,3], *, Tensor(a!) out) -> Tensor(a!)": {
		Namespace: "npu", Name: "pool", Overload: "out",
		Arguments: []schema.Argument{
			{Name: "x", Type: "Tensor?"}, {Name: "stride", Type: "int[3]", Default: "[1, 2,3]"}, {Name: "out", Type: "Tensor", Mutable: true, KeywordOnly: true},
		},
		Returns: []schema.Argument{{Type: "Tensor", Mutable: true}},
	},
	`f(Tensor! a, Tensor(b!)? b, Tensor(c -> *)[] c, str? s="x,)!", float m=3.402823466e+38, ...) -> (Tensor y, Tensor[])`: {
		Name: "f", Variadic: true,
		Arguments: []schema.Argument{
			{Name: "a", Type: "Tensor", Mutable: true}, {Name: "b", Type: "Tensor?", Mutable: true}, {Name: "c", Type: "Tensor[]"},
			{Name: "s", Type: "str?", Default: `"x,)!"`}, {Name: "m", Type: "float", Default: "3.402823466e+38"},
		},
		Returns: []schema.Argument{{Name: "y", Type: "Tensor"}, {Type: "Tensor[]"}},
	},
	"f":                    nil,
	"f(Tensor x":           nil,
	"f(Tensor x)":          nil,
	"f(Tensor) -> Tensor":  nil,
	"(Tensor x) -> Tensor": nil,
	"f(Tensor x) ->":       nil,
}

func TestParse(t *testing.T) {
	for text, want := range schemas {
		got, err := schema.Parse(text)
		if diff := cmp.Diff(want, got); diff != "" || (err == nil) != (want != nil) {
			t.Errorf("%s: error %v (-want +got):\n%s", text, err, diff)
		}
	}
}

// FuzzParse wants a further argument in front to leave all else as it is.
func FuzzParse(f *testing.F) {
	for text := range schemas {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := schema.Parse(text)
		if err != nil {
			return
		}
		want.Arguments = slices.Insert(want.Arguments, 0, schema.Argument{Name: "first", Type: "int"})
		got, err := schema.Parse(strings.Replace(text, "(", "(int first, ", 1))
		if diff := cmp.Diff(want, got); diff != "" || want.Name == "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	})
}
