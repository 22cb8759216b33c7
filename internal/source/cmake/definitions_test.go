package cmake

import (
	"slices"
	"strings"
	"testing"
)

const cmakeSource = `
add_compile_definitions(ALWAYS=1 _GLIBCXX_USE_CXX11_ABI=0 COMMIT=${UNKNOWN})
file(GLOB GLOBBED ${BASE}/ops/*/op_kernel/g*.cpp)
set(LISTED "${BASE}/ops/a/op_kernel/a.cpp") # ${BASE}/ops/c/op_kernel/c.cpp
if(OPTION)
  list(APPEND LISTED ${BASE}/ops/b/op_kernel/b.cpp)
  add_definitions(-DSOMETIMES)
  ascendc_library(optional STATIC ${GLOBBED})
  ascendc_compile_definitions(optional PRIVATE -DSIZE=128)
else()
  ascendc_compile_definitions(optional PRIVATE -DOTHERWISE)
endif()
ASCENDC_LIBRARY(main STATIC ${LISTED})
ascendc_compile_definitions(main PRIVATE
  -DHAVE_WORKSPACE $<$<BOOL:${X}>:GENERATED>)
#[==[ ]] is no end of this comment:
add_definitions(-DCOMMENTED_OUT)
]==]
message(STATUS "1) a # is no comment here (") # a " opens nothing here
add_library(plugin SHARED ${BASE}/register.cpp)
target_compile_definitions(plugin PRIVATE OWN)`

func TestDefinitions(t *testing.T) {
	for source, want := range map[string]string{
		"csrc/ops/a/op_kernel/a.cpp":  "-DHAVE_WORKSPACE",
		"csrc/ops/b/op_kernel/b.cpp":  "-DHAVE_WORKSPACE",
		"csrc/ops/c/op_kernel/c.cpp":  "",
		"csrc/ops/g/op_kernel/g1.cpp": "-DSIZE=128",
		"csrc/register.cpp":           "-DALWAYS=1 -DOWN",
		"csrc/other.cpp":              "-DALWAYS=1",
	} {
		if got := strings.Join(Parse(cmakeSource).Definitions(source, strings.Contains(source, "op_kernel")), " "); got != want {
			t.Errorf("%s gets %q, want %q", source, got, want)
		}
	}
}

func TestVariablesCannotGrowWithoutBound(t *testing.T) {
	for _, text := range []string{
		"set(A x)\n" + strings.Repeat("set(A ${A}${A})\n", 100) + "add_library(${A})",
		"set(A " + strings.Repeat("x", 1<<19) + ")\nadd_library(" + strings.Repeat("${A}", 100) + ")",
	} {
		if size := len(strings.Join(Parse(text)[0].args, " ")); size > 2*maxExpansion {
			t.Errorf("a list has %d bytes", size)
		}
	}
}

func FuzzDefinitions(f *testing.F) {
	for _, seed := range []string{cmakeSource, "a(b) ) c", "#[[", `add_definitions("\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		flags := Parse(text).Definitions("csrc/register.cpp", false)
		for _, flag := range flags {
			if !strings.HasPrefix(flag, "-D") || len(flag) == 2 || len(strings.Fields(flag)) != 1 {
				t.Errorf("%q is not one definition", flag)
			}
		}
		commented := "#[[\nadd_definitions(A)\n]] # add_definitions(B\n" + text
		if got := Parse(commented).Definitions("csrc/register.cpp", false); !slices.Equal(got, flags) {
			t.Errorf("comments turn %q into %q", flags, got)
		}
	})
}

func TestQuotesAndBrackets(t *testing.T) {
	for text, want := range map[string]string{
		"message([[ ) add_definitions(-DQUOTED) ]])":                       "",
		"message([=[ # \" ]=])\nadd_definitions(-DAFTER)":                  "-DAFTER",
		`add_compile_definitions([[A=1]] "B=2;C=3" [[D=${X}]])`:            "-DA=1 -DB=2 -DC=3",
		`add_compile_definitions(A="a" "B=\"b\"" C="two words" D=\"d\" E)`: `-DA="a" -DB="b" -DD="d" -DE`,
	} {
		if got := strings.Join(Parse("set(X 1)\n"+text).Definitions("a.cpp", false), " "); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}
