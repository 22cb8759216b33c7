package emulation

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUnsupported(t *testing.T) {
	const inKernel = "using namespace AscendC;\ntemplate <class T> void f(LocalTensor<T> x, LocalTensor<half> h) { BODY; }\ntemplate void f<float>(LocalTensor<float>, LocalTensor<half>);"
	kernel := func(body string) string { return strings.Replace(inKernel, "BODY", body, 1) }
	for _, c := range []struct{ source, api string }{
		{`#include "catlass/gemm/block/block_mmad.hpp"`, "catlass/gemm/block/block_mmad.hpp"},
		{"#include \"lib/matmul_intf.h\"\nmatmul::Matmul<int, int, int> mm;", "Matmul"},
		{"using namespace Catlass;", "Catlass"},
		{"struct Tiling { TCubeTiling cube; };", "TCubeTiling"},
		{"void f(GM_ADDR t) { GET_TILING_DATA(data, t); }", "GET_TILING_DATA without REGISTER_TILING_DEFAULT"},
		{kernel("AscendC::Mmad(x, h, h, {})"), "Mmad"},
		{kernel("Scatter(x, x, x, 0, 8)"), "Scatter"},
		{kernel("MicroAPI::RegTensor<T> r"), "MicroAPI"},
		{kernel("x.SetUserTag(1)"), "SetUserTag"},
		{kernel("Duplicate(x, x, 8)"), "this form of Duplicate"},

		{`#include "my_tiling.h"`, ""},
		{kernel("AscendC::Addd(x, x, x, 8)"), ""},
		{kernel("DataCopyPadd(x, x, 8)"), ""},
		{kernel("Add(x, x, 8)"), ""},
		{kernel("Muls(x, h, 2, 8)"), ""},
		{kernel("x.GetVal(0)"), ""},
		{kernel("int n = blockIdx"), ""},
	} {
		source := filepath.Join(t.TempDir(), "kernel.cpp")
		if err := os.WriteFile(source, []byte(c.source+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		err := compileKernel(t, source, os.DevNull)
		if err == nil {
			t.Fatalf("%s\ncompiles", c.source)
		}
		if api, ok := Unsupported(err.Error()); api != c.api || ok != (c.api != "") {
			t.Errorf("%s\ngives %q, %v; want %q\n%v", c.source, api, ok, c.api, err)
		}
	}
}

func FuzzUnsupported(f *testing.F) {
	f.Add("k.cpp:1:1: error: 'Mmad' is not a member of 'AscendC'\n")
	f.Add("k.cpp:1:1: fatal error: catlass/catlass.hpp: No such file or directory\n")
	f.Add("k.cpp:1:1: error: no matching function for call to 'Sort<float>(")
	f.Fuzz(func(t *testing.T, output string) {
		if api, ok := Unsupported(output); ok != (api != "") {
			t.Errorf("Unsupported(%q) = %q, %v", output, api, ok)
		}
	})
}
