package cpp

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

func TestTokensLookIntoMacrosButNotComments(t *testing.T) {
	const text = "#include <skipped.h>\n// no\n#define RUN(k) \\\n  start(#k) /* no */\nend();"
	var got []string
	for name, argument := range Calls(Tokens(text)) {
		got = append(got, fmt.Sprint(name.Line, " ", text[name.Start:name.End()], " ", argument.Text))
	}
	if diff := cmp.Diff([]string{"3 RUN k", "4 start k", "5 end )"}, got); diff != "" {
		t.Error(diff)
	}
	if !Mentions(text, "sta") || Mentions(text, "no", "skipped", "art") {
		t.Error("Mentions must go by the starts of words in code")
	}
}

func TestIncludes(t *testing.T) {
	var got []string
	for _, include := range Includes("# include \"a/b.h\" // <c>\n#include<vector>\n#include COMPUTED\n// #include \"d.h\"\n#include \"") {
		got = append(got, fmt.Sprint(include.Line, " ", include.Header, " ", include.Quoted))
	}
	if diff := cmp.Diff([]string{"1 a/b.h true", "2 vector false"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestConditions(t *testing.T) {
	for text, want := range map[string]struct {
		Active   bool
		HiddenBy int
		Enabling []string
	}{
		"#ifndef OPS_H_\n#define OPS_H_":                        {},
		"#ifdef A\n#endif\n#endif":                              {},
		"#ifdef A\n#if defined(B) && C":                         {true, 0, []string{"A", "B", "C"}},
		"#ifdef A\n#elif defined B":                             {true, 0, []string{"B"}},
		"#ifdef A\n#else":                                       {Active: true},
		"#ifndef A":                                             {Active: true},
		"#if A > 2":                                             {Active: true},
		"#if __CCE_AICORE__ >= 220\n#ifndef X_H":                {Active: true, HiddenBy: 1},
		"#if __CCE_AICORE__ >= 220\n#else":                      {Active: true},
		"#ifndef __NPU_ARCH__\n#else":                           {Active: true, HiddenBy: 1},
		"#if !defined(__CCE_AICORE__) || __CCE_AICORE__ > 1":    {Active: true},
		"#define __CCE_AICORE__ 220\n#if __CCE_AICORE__ >= 220": {Active: true},
		"#if 0\n#if __CCE_AICORE__ >= 220":                      {Active: true},
	} {
		var open Conditions
		for directive := range Code(text) {
			open.See(directive)
		}
		got := want
		got.Active, got.HiddenBy, got.Enabling = open.Active(), open.HiddenFromHost().Line, Enabling(text)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

const statements = `
namespace lib { extern "C" {
REGISTER(a)
void declared(IntArrayRef sizes = {});
#ifdef FAST
template <typename T> void Kernel<T>::Init() { if (a) { b(); } }
#endif
enum class Mode : int { Low = 1, High };
__global__ __attribute__((aiv)) void add(GM_ADDR x, int n) { q.template DeQue<half>(); }
} }
#define ENTRY(name, T) CATLASS_GLOBAL void name() {} __global__ void mul_##T() {}
void unclosed() { {`

func TestStatements(t *testing.T) {
	var got []string
	for s := range Statements(statements) {
		function, _ := s.Function()
		said := fmt.Sprint(s.Names(), " ", function.Text)
		for i, holds := range []bool{s.HasBody, s.Conditional, s.IsTemplate()} {
			if holds {
				said += []string{" body", " if", " template"}[i]
			}
		}
		for _, kernel := range s.Kernels() {
			said += fmt.Sprintf(" %s(%s)", kernel.Name, Join(kernel.Parameters))
		}
		got = append(got, said)
	}
	want := []string{
		"[REGISTER] ", "[declared] declared", "[Kernel] Init body if template", "[Mode Low High]  body",
		"[add] add body add(GM_ADDR x , int n)", "[ENTRY]  body *() mul_*()", "[unclosed] unclosed body",
	}
	if diff := cmp.Diff(want, slices.DeleteFunc(got, func(said string) bool { return said == "[] " })); diff != "" {
		t.Error(diff)
	}
}

func TestIsKernel(t *testing.T) {
	file, err := syntax.ParseCpp("extern \"C\" __global__ __aicore__ void a() {}\n// __global__\n__aicore__ void b() {}")
	if err != nil {
		t.Fatal(err)
	}
	var got []bool
	for function := range file.Root.All("function_definition") {
		got = append(got, IsKernel(function))
	}
	if !slices.Equal(got, []bool{true, false}) {
		t.Errorf("got %v", got)
	}
}

func FuzzStatements(f *testing.F) {
	f.Add(statements)
	f.Add("__global__ (;#define\n#define (\n}}#else")
	f.Fuzz(func(t *testing.T, text string) {
		for s := range Statements(text) {
			if len(s.Tokens) == 0 {
				t.Error("a statement is empty")
			}
			s.Names()
			s.Kernels()
			s.Function()
		}
		Enabling(text)
	})
}
