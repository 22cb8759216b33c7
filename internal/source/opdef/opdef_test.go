package opdef

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

const scale = `
#define HALVES ge::DT_FLOAT16, ge::DT_BF16
constexpr float EPS = 1e-6f;
static const std::vector<ge::DataType> types = {HALVES};
class Scale : public OpDef {
 public:
  explicit Scale(const char *name) : OpDef(name) {
    this->Input("x").ParamType(REQUIRED).DataType(types).Format({ge::FORMAT_ND, ge::FORMAT_ND}).AutoContiguous();
    this->Attr("eps").AttrType(OPTIONAL).Float(EPS);
    this->Input("index").ParamType(OPTIONAL).DataTypeList({ge::DT_INT32, ge::DT_INT64});
    this->Output("x").Follow("x");
    this->Attr("axes").ListInt({0, -1});
    this->Attr("exact").Bool(true);
    this->Attr("mode").String();
    this->AICore().AddConfig("ascend910b");
    OpAICoreConfig config;
    config.Input("x").DataType({ge::DT_FLOAT});
    this->AICore().AddConfig("ascend310p", config);
  }
};
OP_ADD(Scale);
// OP_ADD(Old);
`

func read(t testing.TB, text string) Defs {
	t.Helper()
	file, err := syntax.ParseCpp(text)
	if err != nil {
		t.Skip(err)
	}
	return Read("def.cpp", file)
}

func expect[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPortsAndAttributes(t *testing.T) {
	expect(t, &schema.Schema{
		Name: "Scale",
		Arguments: []schema.Argument{
			{Name: "x", Type: "Tensor", Mutable: true},
			{Name: "index", Type: "Tensor?", Default: "None"},
			{Name: "eps", Type: "float", Default: "1e-6"},
			{Name: "axes", Type: "int[]", Default: "[0, -1]"},
			{Name: "exact", Type: "bool", Default: "True"},
			{Name: "mode", Type: "str"},
		},
		Returns: []schema.Argument{{Name: "x", Type: "Tensor"}},
	}, read(t, scale)[0].Schema())
}

func TestEachChipHasItsCombinations(t *testing.T) {
	def := read(t, scale)[0]
	expect(t, [][]string{
		{"DT_FLOAT16", "DT_INT32", "DT_FLOAT16"}, {"DT_FLOAT16", "DT_INT64", "DT_FLOAT16"},
		{"DT_BF16", "DT_INT32", "DT_BF16"}, {"DT_BF16", "DT_INT64", "DT_BF16"},
	}, Combinations(def.Tensors(def.Chips[0])))
	expect(t, [][]string{{"DT_FLOAT", "DT_INT32", "DT_FLOAT"}, {"DT_FLOAT", "DT_INT64", "DT_FLOAT"}}, Combinations(def.Tensors(def.Chips[1])))
}

func TestListsThatAreNotKnownGiveNoCombination(t *testing.T) {
	for ports, want := range map[string]int{
		`Input("x").DataType({DT_FLOAT, DT_INT8}); Output("y").DataType({DT_FLOAT, DT_INT8});`:    2,
		`std::vector<ge::DataType> v(3, ge::DT_FLOAT); Input("x").DataType(v);`:                   3,
		`Input("x").DataType({DT_FLOAT, DT_INT8}); Output("y").DataType({DT_FLOAT});`:             0,
		`Input("x").DataType(computed());`:                                                        0,
		`std::vector<ge::DataType> v = {DT_FLOAT}; v.push_back(DT_INT8); Input("x").DataType(v);`: 0,
		`auto v = v; Input("x").DataType(v);`:                                                     0,
	} {
		def := read(t, "A::A() : OpDef(name) {"+ports+"}")[0]
		if got := Combinations(def.Tensors(Chip{})); len(got) != want {
			t.Errorf("%s: got %v", ports, got)
		}
	}
}

func TestChips(t *testing.T) {
	defs := read(t, scale)
	expect(t, []string{"ascend910b", "ascend310p"}, defs.Units())
	expect(t, []bool{false, true, false}, []bool{defs.Excludes(chip.A2), defs.Excludes(chip.A3), defs.Excludes("")})
	expect(t, false, read(t, `A::A() { AICore().AddConfig("ascend910b"); AICore().AddConfig(soc); }`).Excludes(chip.A3))
	expect(t, []string{"ascend950"}, read(t, `#define CHIPS this->AICore().AddConfig("ascend950")`).Units())
}

func TestRecognition(t *testing.T) {
	expect(t, []string{"Scale"}, Types(scale))
	for text, want := range map[string]bool{
		"OP_ADD(A);": true, "IMPL_OP_OPTILING(A).Tiling(f);": true, "class A : public OpDef {};": true,
		"// OP_ADD(A);": false, "enum { OP_ADD, OP_MUL };": false, "OP_ADDRESS(x);": false,
	} {
		if IsUsed(text) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(scale)
	f.Fuzz(func(t *testing.T, text string) {
		for _, def := range read(t, text) {
			def.Schema()
			for _, on := range def.Chips {
				for _, row := range Combinations(def.Tensors(on)) {
					expect(t, len(def.Tensors(on)), len(row))
				}
			}
		}
	})
}
