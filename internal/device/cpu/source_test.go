package cpu

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/device/cpu/emulation"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestAdaptKernel(t *testing.T) {
	const open = " * ::opdev::host::Chevrons("
	for source, want := range map[string]string{
		"#define __aicore__ [aicore]\nint a = b[aicore];": "#define __aicore__  \nint a = b[aicore];",
		"k<<<n, nullptr, s>>>(x);":                        "k" + open + "n, nullptr, s)(x);",
		"k<half><<<n >> 1, 0,\ns>>>(x);":                  "k<half>" + open + "n >> 1, 0,\ns)(x);",
		"#define GO(T) k_##T<<<1, 0, s>>>(x)\n":           "#define GO(T) k_##T" + open + "1, 0, s)(x)\n",
		"A<B<C<int>>> a; // k<<<1>>>()":                   "A<B<C<int>>> a; // k<<<1>>>()",
		`puts("<<<"); A<B<C<int>>> a;`:                    `puts("<<<"); A<B<C<int>>> a;`,
	} {
		if got := adaptKernel("", source); got != want {
			t.Errorf("%q becomes %q, want %q", source, got, want)
		}
	}
}

func TestAdaptHost(t *testing.T) {
	for source, want := range map[string]string{
		"TORCH_LIBRARY_IMPL(npu, AutogradPrivateUse1, m)":  "TORCH_LIBRARY_IMPL(npu, AutogradCPU, m)",
		"#define D at::kPrivateUse1 // PrivateUse1\n":      "#define D at::kCPU // PrivateUse1\n",
		`at::Device("npu:0"); m.def("npu"); "PrivateUse1"`: `at::Device("cpu:0"); m.def("npu"); "PrivateUse1"`,
		"t->pin_memory(); bool pin_memory;":                "t->clone(); bool pin_memory;",
		"PYBIND11_MODULE(x, m) {\n  { }\n}\nint a;":        "\n\n\nint a;",
	} {
		if got := adaptHost(source, false); got != want {
			t.Errorf("%q becomes %q, want %q", source, got, want)
		}
	}
}

const entriesSource = `
extern "C" __global__ void declared(uint8_t* x);
template <typename T> __global__ void generic(T* x) {}
struct Tiling { int n; void f() {} };
namespace a::b { namespace { extern "C" {
__global__ __attribute__((aiv)) void first(const float* x, std::uint32_t n, unsigned long, Pair<int, int> p, float e = 1) { if (n) {} }
} } }
__global__ void second(void) {}`

func TestKernelEntries(t *testing.T) {
	want := []kernelEntry{
		{"first", "a::b", []cpp.Parameter{
			{Name: "x", Type: "const float *"}, {Name: "n", Type: "std :: uint32_t"}, {Type: "unsigned long"}, {Name: "p", Type: "Pair < int , int >"}, {Name: "e", Type: "float"},
		}},
		{Name: "second"},
	}
	if diff := cmp.Diff(want, kernelEntries(entriesSource)); diff != "" {
		t.Error(diff)
	}
}

func TestLackingHostAPI(t *testing.T) {
	for message, want := range map[string]string{
		"'aclrtCreateEvent' was not declared in this scope":                      "aclrtCreateEvent",
		"'class at_npu::native::OpCommand' has no member named 'Input'":          "at_npu::native::OpCommand::Input",
		"'NPUEvent' in namespace 'c10_npu' does not name a type":                 "c10_npu::NPUEvent",
		"'matmul_tiling' has not been declared":                                  "matmul_tiling",
		"'class platform_ascendc::PlatformAscendC' has no member named 'GetBw'":  "platform_ascendc::PlatformAscendC::GetBw",
		"'aclrtlaunch_add' was not declared in this scope":                       "",
		"'emtpy' is not a member of 'at'; did you mean 'empty'?":                 "",
		"invalid conversion from 'int' to 'aclrtStream' {aka 'void*'}":           "",
		"'class at::Tensor' has no member named 'aclrt'":                         "",
		"too few arguments to function 'aclError aclrtGetDevice(int32_t*)'":      "",
		"'ACL_FORMAT_NC1HWC0' was not declared in this scope; did you mean 'x'?": "ACL_FORMAT_NC1HWC0",
	} {
		got, lacking := lackingHostAPI("a.cpp:1:2: error: "+message+"\n", nil)
		if lacking != (want != "") || lacking && got.Name != want {
			t.Errorf("%s: %q, %t", message, got.Name, lacking)
		}
	}
}

func TestOurCppHasNoWarnings(t *testing.T) {
	args := []string{
		"-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Wno-missing-field-initializers", "-Werror", "-Ihost/include", "-Iemulation/" + emulation.IncludeDir,
		"-include", "opdev/platform.h", "host/runtime/call.cpp", "host/runtime/memory.cpp",
	}
	for _, dir := range testDevice(t).(*cpu).python.Includes {
		args = append(args, "-isystem", dir)
	}
	if out, err := exec.Command(testrig.Tool(t, "g++"), args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func FuzzSources(f *testing.F) {
	for _, seed := range []string{entriesSource, "k<<<1>>>(", "#include <", "PYBIND11_MODULE(a) {", "__global__ void f(int {"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, adapted := range []string{adaptKernel("", text), adaptHost(text, false)} {
			if strings.Count(adapted, "\n") != strings.Count(text, "\n") {
				t.Errorf("lines have moved in %q", adapted)
			}
		}
		if !strings.Contains(text, "<<<") && !strings.Contains(text, "[aicore]") && adaptKernel("", text) != text {
			t.Errorf("plain C++ becomes %q", adaptKernel("", text))
		}
		for _, entry := range kernelEntries(text) {
			if !strings.Contains(text, entry.Name) || !strings.Contains(entry.launcher(), launch.LauncherPrefix+entry.Name) {
				t.Errorf("%+v is no kernel of the text", entry)
			}
		}
		for _, included := range cpp.Includes(text) {
			if !strings.HasPrefix(text[included.Start:], included.Text) || !strings.Contains(included.Text, "include") {
				t.Errorf("%+v is no include of the text", included)
			}
		}
		defines(text, "f")
		lackingHostAPI(text, nil)
	})
}
