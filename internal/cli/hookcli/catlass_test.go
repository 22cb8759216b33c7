package hookcli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// catlassOutline stands in for the clone: it has the outline of some examples, and no more.
const catlassOutline = `-- catlass/include/catlass/catlass.hpp --
-- catlass/examples/43_ascend950_basic_matmul/main.cpp --
-- catlass/examples/common/helper.hpp --
-- catlass/examples/09_splitk_matmul/main.cpp --
#include "catlass/gemm/kernel/splitk_matmul.hpp"
#include "catlass/gemm/device/device_gemm.hpp"
using namespace Catlass;
using Options = GemmOptions;
struct OwnCopy : Gemm::Tile::TileCopy<> {};
void Run(const Options &options) {
    const uint32_t m = options.m;
    static const uint32_t DEPTH = 128;
    using Matrix = Gemm::GemmType<half,  // the element
        layout::RowMajor>;
    using Mmad = Gemm::Block::BlockMmad<Gemm::MmadAtlasA2Pingpong<true>,
        GemmShape<64, 128, DEPTH>, GemmShape<64, 128, 64>, Matrix, Matrix, Matrix>;
    using Reduce = Gemm::Kernel::ReduceAdd<OwnCopy>;
    using Product = Gemm::Kernel::SplitkMatmul<Mmad, Reduce, Gemm::Block::GemmIdentityBlockSwizzle<>>;
    using Adapter = Gemm::Device::DeviceGemm<Product>;
}
`

// cloneCatlass copies the clone that OPDEV_CATLASS names, or else writes its outline. It reports whether kernels can be compiled.
func (r reader) cloneCatlass() bool {
	clone := os.Getenv("OPDEV_CATLASS")
	if clone == "" {
		r.Unpack(catlassOutline)
		return false
	}
	for _, dir := range []string{"include", "examples"} {
		if err := os.CopyFS(filepath.Join(r.Dir, "catlass", dir), os.DirFS(filepath.Join(clone, dir))); err != nil {
			r.t.Fatal(err)
		}
	}
	return true
}

// catlassDesigns returns the designs of testdata/designs/catlass.txtar by name.
func catlassDesigns(t *testing.T) map[string]string {
	archive, err := txtar.ParseFile("testdata/designs/catlass.txtar")
	if err != nil {
		t.Fatal(err)
	}
	designs := map[string]string{}
	for _, file := range archive.Files {
		parts := strings.Split(string(file.Data), "\n---\n")
		rows := strings.Split(parts[0], "\n")
		var arguments []string
		var table string
		for i, row := range rows {
			name, rest, _ := strings.Cut(row, " | ")
			direction := "output"
			if i < len(rows)-1 {
				direction, arguments = "input", append(arguments, "const at::Tensor &"+name)
			}
			table += fmt.Sprintf("| %s | Tensor | %s | %s |\n", name, direction, rest)
		}
		designs[file.Name] = fmt.Sprintf("# %[1]s\n\nImplementation path: Catlass\n\n## Interface\n\n```cpp\nat::Tensor %[1]s(%s);\n```\n\n"+
			"| Name | Type | Direction | dtype | Shape | Description |\n|---|---|---|---|---|---|\n%s\n## PyTorch reference\n\n```python\n%s\n```\n\n"+
			"## Reference example\n\n`catlass/examples/%s`\n\n## Kernel\n\n%s\n## Host\n\nIt checks the shapes.\n",
			file.Name, strings.Join(arguments, ", "), table, parts[1], parts[2], parts[3])
	}
	return designs
}

// generateCatlass writes a Catlass operator from a design, and returns its kernel.
func (r reader) generateCatlass(name, design string) string {
	r.t.Helper()
	r.Run(nil, "opdev-hook", "new", name, "--kind", "catlass")
	r.Write("csrc/ops/"+name+"/design.md", design)
	r.inShell(fmt.Sprintf("opdev-hook gen code %[1]s && opdev-hook register %[1]s", name))
	return r.Read(kernelOf(name))
}

func kernelOf(name string) string { return fmt.Sprintf("csrc/ops/%[1]s/op_kernel/%[1]s.cpp", name) }

func (r reader) isCodeDone(name string) bool {
	return strings.Contains(strings.Join(strings.Fields(r.Run(nil, "opdev-hook", "status", name).Stdout), " "), " code done")
}

func TestCatlassProductsAreWrittenWhole(t *testing.T) {
	wanted := map[string][]string{
		"catlass_plain":         {"BasicMatmul<", "<bfloat16_t, GemmShape<64, 128, 128>, GemmShape<64, 128, 64>>", "<float, GemmShape<64, 64, 128>, GemmShape<64, 64, 32>>"},
		"catlass_int8":          {"LayoutA = layout::ColumnMajor", "LayoutB = layout::ColumnMajor", "GemmType<int32_t,", "Pingpong<false>"},
		"catlass_batched":       {"BatchedMatmul<", "L0TileShape = GemmShape<128, 128, 64>", "Pingpong<false>", "LayoutB = layout::ColumnMajor"},
		"catlass_grouped":       {"GroupedMatmulSliceM<", "PreloadAsync<1, 2, 4, 2, 1, true, true>", "L0TileShape = GemmShape<128, 256, 64>"},
		"catlass_grouped_sizes": {"LayoutB = layout::ColumnMajor", ".cumsum(0)"},
		"catlass_add":           {"MatmulEpilogue<", "Add(value, value, work, count)"},
		"catlass_linear_relu":   {"LayoutB = layout::ColumnMajor", "Add(value[start]", "Relu("},
		"catlass_silu":          {"TileElemWiseSilu<", "L1TileShape = GemmShape<256, 128, 256>", "Swizzle<3, 1>"},
		"catlass_gelu_tanh":     {"-1.59576912f"},
		"catlass_gelu":          {"Erf("},
		"catlass_sigmoid":       {"ElementX = float", "Duplicate("},
		"catlass_tanh":          {"Tanh("},
	}
	r := newReader(t)
	compiles := r.cloneCatlass()
	for name, design := range catlassDesigns(t) {
		code := r.generateCatlass(name, design) + r.Read(strings.Replace(kernelOf(name), "op_kernel", "op_host", 1))
		for _, text := range wanted[name] {
			if !strings.Contains(code, text) {
				t.Errorf("%s lacks %q:\n%s", name, text, code)
			}
		}
		r.inShell("opdev-hook gen cases " + name)
		if strings.Contains(code+r.Read(fmt.Sprintf("csrc/ops/%[1]s/test/%[1]s-test-cases.md", name)), authoring.Mark) || !r.isCodeDone(name) {
			t.Errorf("%s is not finished:\n%s", name, code)
		}
		if compiles {
			r.Commit("Add " + name)
			r.passes("opdev-action run --device cpu --op " + name)
		}
	}
	r.inShell("opdev-hook check --all")
}

func TestOtherCatlassDesignsAreNeverDoneByThemselves(t *testing.T) {
	designs := catlassDesigns(t)
	for name, c := range map[string]struct{ design, old, changed string }{
		"another policy":     {"catlass_batched", "MmadAtlasA2Pingpong<false>", "MmadAtlasA2Preload<true, true>"},
		"a scaled product":   {"catlass_add", "x + a @ b", "x + 2 * (a @ b)"},
		"a difference":       {"catlass_add", "x + a @ b", "a @ b - x"},
		"an unused argument": {"catlass_add", "x + a @ b", "a @ b"},
		"an addmm with beta": {"catlass_sigmoid", "addmm(bias, a, b)", "addmm(bias, a, b, beta=2)"},
		"another activation": {"catlass_tanh", "torch.tanh", "F.elu"},
		"shapes that differ": {"catlass_int8", "b.int().T", "b.int()"},
	} {
		r := reader{Repo: testrig.NewRepo(t), t: t}
		r.Unpack(catlassOutline)
		if kernel := r.generateCatlass(c.design, strings.Replace(designs[c.design], c.old, c.changed, 1)); !strings.Contains(kernel, authoring.Mark) || r.isCodeDone(c.design) {
			t.Errorf("%s is taken for finished:\n%s", name, kernel)
		}
	}
}

func TestACatlassDraftKeepsItsPhaseOpen(t *testing.T) {
	const name = "catlass_gelu"
	r := reader{Repo: testrig.NewRepo(t), t: t}
	r.Unpack(catlassOutline)
	kernel := r.generateCatlass(name, strings.Replace(catlassDesigns(t)[name], "27_matmul_gelu", "09_splitk_matmul", 1))
	for text, wanted := range map[string]bool{
		"DEPTH = 128;": true, "GemmType<T, layout::RowMajor>;": true, "// using Product": true, "// using Mmad": false,
		"Device": false, "device_gemm": false, "Options": false, "options": false,
	} {
		if strings.Contains(kernel, text) != wanted {
			t.Errorf("holding %q should be %v:\n%s", text, wanted, kernel)
		}
	}
	unmarked := strings.NewReplacer(authoring.Mark, "", "// using", "using").Replace(kernel)
	finished := strings.Replace(unmarked, "\n}\n", "\n    Product product;\n    product({});\n}\n", 1)
	for state, c := range map[string]struct {
		text   string
		isDone bool
	}{
		"with marks": {kernel, false}, "without a call": {unmarked, false}, "finished": {finished, true},
		"without a kernel": {strings.ReplaceAll(kernel, authoring.Mark, ""), false},
		"not parsing":      {strings.Replace(finished, "<T, layout", "<T, // layout", 1), false},
	} {
		if r.Write(kernelOf(name), c.text); r.isCodeDone(name) != c.isDone {
			t.Errorf("%s: %s", state, r.Run(nil, "opdev-hook", "status", name))
		}
	}
}

func TestThePromptOffersTheClonesExamplesForTheChip(t *testing.T) {
	r := reader{Repo: testrig.NewRepo(t), t: t}
	r.Unpack(catlassOutline)
	prompt := r.inShell("opdev-hook new catlass_mm --kind catlass && opdev-hook gen design catlass_mm -d 'a @ b'")
	if !strings.Contains(prompt, "- `09_splitk_matmul`\n") || strings.Contains(prompt, "ascend950") || strings.Contains(prompt, "`common`") {
		t.Error(prompt)
	}
}
