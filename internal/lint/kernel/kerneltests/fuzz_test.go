package kerneltests

import (
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func FuzzCppRules(f *testing.F) {
	fuzzRules(f, project.IsCpp, "csrc/register.cpp", "csrc/op/op_host/op.cpp", "csrc/op/op_kernel/op.cpp")
}

func FuzzTritonRules(f *testing.F) { fuzzRules(f, project.IsPython, "npu/op.py") }

func FuzzBuildFiles(f *testing.F) {
	fuzzRules(f, project.IsBuildFile, "csrc/build_ops.sh", "csrc/CMakeLists.txt", "requirements.txt")
}

// fuzzRules puts one text in the named files of a library. No rule may crash, and each finding must be at a place that exists.
func fuzzRules(f *testing.F, isSeed func(name string) bool, names ...string) {
	for _, fixture := range fixtures(f) {
		for _, file := range fixture.files {
			if isSeed(file.Name) && len(file.Data) > 150 {
				f.Add(file.Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		files := fstest.MapFS{
			"csrc/scale/op_host/def.cpp": {Data: []byte(`void f() { AddConfig("ascend910b").AddConfig("ascend910_93"); }`)},
			"csrc/scale/op_host/mm.cpp":  {Data: []byte("#include <catlass/catlass.hpp>\nusing Tag = Arch::AtlasA2;")},
			"npu/old.py":                 {Data: []byte("from triton.language import parallel")},
		}
		for _, name := range names {
			files[name] = &fstest.MapFile{Data: data}
		}
		p := ruletest.Project(t, files)
		report := engine.All(p, engine.Options{Rules: allRules()})
		for _, problem := range report.Problems {
			if strings.Contains(problem.Message.String(), "internal error") {
				t.Error(problem)
			}
		}
		for _, found := range report.Findings {
			text, _ := p.Text(found.Path)
			if lines := strings.Split(text, "\n"); found.Line > len(lines) || found.Column > utf8.RuneCountInString(lines[found.Line-1])+1 {
				t.Errorf("%s:%d:%d %s is outside its file", found.Path, found.Line, found.Column, found.Rule)
			}
		}
	})
}
