package ascendc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

func projectOf(files map[string]string) *project.Project {
	var paths []string
	for name := range files {
		paths = append(paths, name)
	}
	return project.New(view.New(paths, func(name string) ([]byte, error) { return []byte(files[name]), nil }), config.Default())
}

// probed returns the unit of a header and a source, and the one call of probe in it.
func probed(t *testing.T, header, source string) (*Unit, *Call) {
	t.Helper()
	p := projectOf(map[string]string{"op/op_kernel/a.h": header, "op/op_kernel/b.cpp": source})
	u := UnitOf(p, p.Files.Paths())
	if len(u.Gaps) > 0 || len(u.CallsOf("probe")) != 1 {
		t.Fatalf("no single probe in %q; gaps: %v", source, u.Gaps)
	}
	return u, u.CallsOf("probe")[0]
}

func TestValues(t *testing.T) {
	const header = `
#define TWICE (2 * TILE)
#define LOOSE 1 + 2
namespace sizes { constexpr uint32_t TILE = 0x40u; }
enum { SLOTS = 3 };
struct Limits { static constexpr int MOST = 1 << 8; const int each = 5; };
#if BIG
constexpr int DEPTH = 4;
#else
constexpr int DEPTH = 2;
#endif
constexpr int SELF = SELF + 1;
using Element = half;
void Grow(int &n);
`
	for body, want := range map[string]string{
		"probe(sizes::TILE * sizeof(Element) / SLOTS);":     "42",
		"probe(TWICE + Limits::MOST);":                      "384",
		"int n = 7; probe(n > 5 ? n % 4 : 0);":              "3",
		"constexpr int TILE = 1; { probe(TILE); }":          "1",
		"{ constexpr int TILE = 1; } probe(TILE);":          "64",
		"probe(static_cast<int64_t>(GemmShape<1,2,3>::K));": "3",
		"probe(LOOSE * 2);":                                 "unknown",
		"probe(DEPTH);":                                     "unknown",
		"probe(SELF);":                                      "unknown",
		"probe(N);":                                         "unknown",
		"probe(given);":                                     "unknown",
		"Limits l; probe(l.each);":                          "unknown",
		"int n = 7; n += 1; probe(n + 0);":                  "unknown",
		"int n = 7; Grow(n); probe(n + 0);":                 "unknown",
		"uint8_t n = 300; probe(n + 0);":                    "unknown",
		"probe(1 / 0);":                                     "unknown",
		"probe(0x7fffffffffffffff * 2);":                    "unknown",
	} {
		u, call := probed(t, header, "template <int N = 8> void f(int given = 9) { "+body+" }")
		got := "unknown"
		if n, ok := u.Value(call.Args[0]); ok {
			got = fmt.Sprint(n)
		}
		if got != want {
			t.Errorf("%s is %s, want %s", body, got, want)
		}
	}
}

func TestTypesAreFoundAcrossHeadersAndBases(t *testing.T) {
	const header = `
typedef int64_t Wide;
struct Tiling { uint32_t rows; Wide total; };
template <class T> class Base { protected: const Tiling *tiling; GlobalTensor<float> gm; LocalTensor<T> tiles[2]; };
template <class T> class Kernel : public Base<T> { void Run(); uint16_t Lanes(); TBuf<> buffer; };
`
	for expression, want := range map[string]string{
		"this->tiling->rows":         "uint32_t",
		"tiling->total":              "int64_t",
		"tiling->rows * Lanes()":     "int",
		"tiling->rows * sizeof(T)":   "int64_t",
		"gm[4].GetValue(0)":          "float",
		"tiles[0]":                   "LocalTensor",
		"buffer.Get<half>()":         "LocalTensor",
		"tiling->rows * elsewhere()": "",
		"tiling->absent":             "",
	} {
		u, call := probed(t, header, "template <class T> void Kernel<T>::Run() { probe("+expression+"); }")
		if got := u.TypeOf(call.Args[0]).Name; got != want {
			t.Errorf("%s has type %q, want %q", expression, got, want)
		}
	}
}

func TestALongChainOfDefinitionsIsUnknown(t *testing.T) {
	var header strings.Builder
	header.WriteString("constexpr long c0 = 0;\n")
	for i := range 5000 {
		fmt.Fprintf(&header, "constexpr long c%d = c%d + c%d;\n", i+1, i, i)
	}
	u, call := probed(t, header.String(), "void f() { probe(c5000, c50); }")
	if _, ok := u.Value(call.Args[0]); ok {
		t.Error("followed definitions past the limit")
	}
	if _, ok := u.Value(call.Args[1]); !ok {
		t.Error("lost a short chain")
	}
}

func TestOnlyAscendCodeIsRead(t *testing.T) {
	p := projectOf(map[string]string{
		"src/cuda.cpp":   "__global__ void scale(float *x) { x[threadIdx.x] *= 2; }",
		"src/host.cpp":   "auto platform = platform_ascendc::PlatformAscendC::Get();",
		"src/kernel.cpp": "#include \"sizes.h\"\n__global__ __aicore__ void scale() {}",
		"src/other.h":    "constexpr int TILE = 1;",
		"src/sizes.h":    "constexpr int TILE = 2;",
	})
	var got []string
	for _, file := range UnitOf(p, p.Files.Paths()).Files {
		got = append(got, file.Path)
	}
	if strings.Join(got, " ") != "src/kernel.cpp src/sizes.h" {
		t.Errorf("read %v", got)
	}
}
