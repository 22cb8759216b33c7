package python

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

func parse(t *testing.T, text string) *syntax.File {
	t.Helper()
	file, err := syntax.ParsePython(text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestImports(t *testing.T) {
	var got []string
	for _, statement := range parse(t, "import a.b, c . d as e\nfrom .. import f\nfrom .g import (h as i, j)\nfrom k import *\nx = 1").Root.Operands() {
		for _, imported := range Imports(statement) {
			got = append(got, imported.Local()+"="+imported.Full())
		}
	}
	if diff := cmp.Diff([]string{"a=a.b", "e=c.d", "f=..f", "i=.g.h", "j=.g.j", "*=k.*"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSchema(t *testing.T) {
	got := Schema(parse(t, "def f(x: torch.Tensor, /, n=1,  # why\n *rest: int, eps: float = 1e-6): pass").Root.First())
	want := schema.Schema{Name: "f", Variadic: true, Arguments: []schema.Argument{
		{Name: "x", Type: "Tensor"}, {Name: "n", Default: "1"}, {Name: "eps", Type: "float", Default: "1e-6", KeywordOnly: true},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if Schema(parse(t, "def f(x, *, y): pass").Root.First()).Variadic {
		t.Error("a bare star takes no arguments")
	}
}

func TestJitted(t *testing.T) {
	kernels := Jitted(parse(t, "@cache\n# not jit\ndef a(): pass\n@tune()\n@triton.jit\ndef b(x, N: tl.constexpr): pass"))
	if len(kernels) != 1 {
		t.Fatalf("found %d", len(kernels))
	}
	if parameters, _ := Parameters(kernels[0]); parameters[0].IsConstexpr() || !parameters[1].IsConstexpr() {
		t.Error("N alone is a constexpr")
	}
}
