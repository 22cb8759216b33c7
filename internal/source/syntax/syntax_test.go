package syntax

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sitter "github.com/tree-sitter/go-tree-sitter"
)

// dialect holds code as AscendC libraries write it. Each must parse, with the call of keep still in the tree.
var dialect = map[string]string{
	"qualifiers":              `extern "C" __global__ __aicore__ void f(__gm__ uint8_t *x) { keep((__ubuf__ half *)x); }`,
	"attributes":              "__global__ __mix__(1, 2) void f() { keep(); }\n__forceinline__ [host, aicore] void g() {}",
	"qualifier macros":        "struct S {\n  CATLASS_DEVICE\n  S() : n(0) {}\n  MY_QUALIFIER void f() { keep(); }\n  HOST_API at::Tensor g();\n};",
	"core test":               "void f() { if ASCEND_IS_AIV { keep(); } else if ASCEND_IS_AIC{ g(); } }",
	"statement argument":      "int f() { OP_CHECK(x, keep(), return -1); OP_CHECK(y, log(), return); }",
	"type argument":           "void f() { RUN_KERNEL(Scale, float, int8_t); keep(); }",
	"macro without semicolon": "DECLARE_KERNEL(half)\nDECLARE_KERNEL(float)\nvoid f() { GET_TILING(t, p)\n keep(); }",
	"launch":                  "void f() { kernel<half><<<blocks, nullptr, stream>>>(keep()); }",
	"linkage under ifdef":     "#ifdef __cplusplus\nextern \"C\" {\n#endif\nvoid f() { keep(); }\n#ifdef __cplusplus\n}\n#endif\n",
	"split statement":         "void f() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n    keep();\n  }\n}",
	"split parameters":        "void f(int a\n#ifdef B\n, int b\n#endif\n) { keep(); }",
	"split else":              "void f() { if (a) { g(); }\n#if B\n else { keep(); }\n#endif\n}",
	"both branches":           "void f() {\n#if A\n  g();\n#else\n  keep();\n#endif\n}",
	"vector scope":            "void f() { __VEC_SCOPE__\n { keep(); } }",
	"specialised call":        "struct K { template <> CATLASS_DEVICE void operator()<AscendC::AIC>(Params const &p = {}) { keep(); } };",
	"needless template":       "void f() { this->queue.template EnQue(keep()); }",
	"comment in a macro":      "#define TWO 1 /* one,\n and */ + 1\nvoid f() { keep(); }",
	"has_include":             "#if __has_include(\"a/b.h\")\nvoid f() { keep(); }\n#endif\n",
	"pragma in a loop":        "void f() { for (;;)\n#pragma unroll\n { keep(); } }",
	"spaces after directives": "#include \"a.h\"  \n#include <b>  // c\n#define EMPTY \nvoid f() { keep(); }",
	"last directive":          "void f() { keep(); }\n#define A 1",
	"last macro":              "void f() { keep(); }\nREGISTER(f)",
	"comments without spaces": "REGISTER(g)// c\nvoid f() { if/* c */ASCEND_IS_AIV// c\n{ keep(); } }",
	"call operator by name":   "void f() { block.template operator()<AIC>(keep()); this->operator()(1); }",
	"constants in capitals":   "void f() { DTYPE_X x = keep(); int a[] = { SIZE(1) }; }",
}

func TestTheDialectParses(t *testing.T) {
	for name, text := range dialect {
		file, err := ParseCpp(text)
		if err != nil || file.Root.Broken {
			t.Errorf("%s does not parse (%v):\n%s", name, err, plainCpp(text))
			continue
		}
		before, _, _ := strings.Cut(text, "keep")
		line := 1 + strings.Count(before, "\n")
		if !slices.ContainsFunc(slices.Collect(file.Root.All("call_expression")), func(call *Node) bool {
			return call.Field("function").Text() == "keep" && call.Line == line
		}) {
			t.Errorf("%s loses its call:\n%s", name, plainCpp(text))
		}
	}
}

func TestAnErrorBreaksOnlyTheNodesAroundIt(t *testing.T) {
	file, err := ParseCpp("void good() { a(); }\nvoid bad() { b(; }\n")
	if err != nil {
		t.Fatal(err)
	}
	if functions := file.Root.Operands(); !file.Root.Broken || functions[0].Broken || !functions[1].Broken {
		t.Errorf("broken: file %v, good %v, bad %v", file.Root.Broken, functions[0].Broken, functions[1].Broken)
	}
}

// The C side declares tree-sitter's structures for itself, so it is held to what the library's own binding reads.
func TestTheTreeIsTheLibrarys(t *testing.T) {
	type row struct {
		Kind, Field                string
		Start, End, Line, Children int
		Named, Broken              bool
	}
	for g, text := range map[*grammar]string{
		cppGrammar():    "// 注释\ntemplate <class T> T f(T a) {\n  return a.b[1] * g<T>(2;\n}\n",
		pythonGrammar(): "@jit\ndef f(a, b=1):\n    if a:\n        return '文' + a[b]\n",
	} {
		parser := sitter.NewParser()
		if err := parser.SetLanguage(sitter.NewLanguage(g.language)); err != nil {
			t.Fatal(err)
		}
		tree := parser.Parse([]byte(text), nil)
		var want, got []row
		var visit func(n *sitter.Node, field string)
		visit = func(n *sitter.Node, field string) {
			want = append(want, row{n.Kind(), field, int(n.StartByte()), int(n.EndByte()), int(n.StartPosition().Row) + 1, int(n.ChildCount()), n.IsNamed(), n.HasError()})
			for i := range n.ChildCount() {
				visit(n.Child(i), n.FieldNameForChild(uint32(i)))
			}
		}
		visit(tree.RootNode(), "")
		tree.Close()
		parser.Close()

		file, err := g.parse(text, asWritten)
		if err != nil {
			t.Fatal(err)
		}
		file.Root.Walk(func(n *Node) bool {
			got = append(got, row{n.Kind, n.FieldName, n.Start, n.End, n.Line, len(n.Children), n.Named, n.Broken})
			return true
		})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-library +ours):\n%s", diff)
		}
	}
}

func TestColumnsCountCharacters(t *testing.T) {
	file, err := ParsePython("a = 1\nb = '中文' + c\n")
	if err != nil {
		t.Fatal(err)
	}
	var got [][2]int
	for name := range file.Root.All("identifier") {
		got = append(got, [2]int{name.Line, name.Column()})
	}
	if diff := cmp.Diff([][2]int{{1, 1}, {2, 1}, {2, 12}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	nested := func(depth int) string {
		return "x = " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) + ";"
	}
	for name, parse := range map[string]func(string) (*File, error){"C++": ParseCpp, "Python": ParsePython} {
		if _, err := parse(nested(maxDepth + 1)); !errors.Is(err, errTooDeep) {
			t.Errorf("%s past the limit: %v", name, err)
		}
		if _, err := parse(nested(maxDepth / 2)); err != nil {
			t.Errorf("%s within the limit: %v", name, err)
		}
	}
}

func TestLongCodeIsRefused(t *testing.T) {
	for name, parse := range map[string]func(string) (*File, error){"C++": ParseCpp, "Python": ParsePython} {
		if _, err := parse(strings.Repeat(" ", maxSize+1)); !errors.Is(err, errTooLong) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTangledCodeIsRefused(t *testing.T) {
	if _, err := ParseCpp("void f() { " + strings.Repeat("*}", 1500)); !errors.Is(err, errTooTangled) {
		t.Errorf("got %v", err)
	}
}

func TestTokens(t *testing.T) {
	const text = "#define A \"/*\" /* x\ny */ 1\nf(1'000, '\"', R\"x()\")x\") // z\n;"
	var got []string
	for token := range CppTokens(text) {
		got = append(got, token.Text)
		if want := 1 + strings.Count(text[:token.Start], "\n"); token.Line != want {
			t.Errorf("%q is on line %d, not %d", token.Text, want, token.Line)
		}
	}
	want := []string{"#define A \"/*\" /* x\ny */ 1", "f", "(", "1'000", ",", `'"'`, ",", `R"x()")x"`, ")", "// z", ";"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("")
	f.Add("def f(x):\n  return x\n")
	for _, text := range dialect {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(plainCpp(text)) != len(text)+1 {
			t.Fatal("the rewrite moves positions")
		}
		end := 0
		for token := range CppTokens(text) {
			if strings.TrimSpace(text[end:token.Start]) != "" || token.Text != text[token.Start:token.End()] || token.Line != 1+strings.Count(text[:token.Start], "\n") {
				t.Fatalf("the token %+v is out of place", token)
			}
			end = token.End()
		}
		for _, parse := range []func(string) (*File, error){ParseCpp, ParsePython} {
			file, err := parse(text)
			if err != nil {
				continue
			}
			file.Root.Walk(func(n *Node) bool {
				if n.Line != 1+strings.Count(text[:n.Start], "\n") || n.Column() < 1 || n.Parent != nil && !slices.Contains(n.Parent.Children, n) {
					t.Fatalf("%s %q is out of place", n.Kind, n.Text())
				}
				if len(n.Code()) > len(n.Text()) || n.Spelling() != "" && n.Text() == "" && !n.Broken {
					t.Fatalf("%q has the code %q and the spelling %q", n.Text(), n.Code(), n.Spelling())
				}
				return true
			})
		}
	})
}

func TestLayoutIsNoPartOfCodeOrSpelling(t *testing.T) {
	expression := func(text string) *Node {
		file, err := ParsePython(text)
		if err != nil || file.Root.Broken {
			t.Fatalf("%q does not parse: %v", text, err)
		}
		return file.Root.First().First()
	}
	plain, spread := expression("f(a+b, 'x\\n y')"), expression("(  # 注释\n f(\n\ta + b,  # sum\n\t\"x\\n y\",\n ))").Bare()
	if plain.Spelling() != spread.Spelling() || plain.Spelling() == expression("f(a+b, 'x\\n z')").Spelling() {
		t.Errorf("spelt %s and %s", plain.Spelling(), spread.Spelling())
	}
	if got := spread.Code(); got != `f(a + b, "x\n y",)` {
		t.Errorf("the code is %s", got)
	}
	if got := expression("a \\\n < b").Operands(); len(got) != 2 {
		t.Errorf("a continued line has %d operands", len(got))
	}
	if got := expression("'" + strings.Repeat("文", 3000) + "'").Excerpt(); got != "'"+strings.Repeat("文", 66)+"..." {
		t.Errorf("the excerpt is %s", got)
	}
}
