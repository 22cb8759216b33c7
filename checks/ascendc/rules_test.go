package ascendc_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/ascendc"
	"github.com/ascend-opdev/opdev/checks/catlass"
	"github.com/ascend-opdev/opdev/internal/engine"
	"github.com/ascend-opdev/opdev/internal/ruletest"
)

func TestWorkflowFixtures(t *testing.T) { ruletest.Fixtures(t, ascendc.Rules(), "testdata/workflow") }

// The kernels of these fixtures are fragments, so the checkpoints are left out.
func TestKernelFixtures(t *testing.T) { ruletest.Fixtures(t, kernelRules(), "testdata/kernel") }

func kernelRules() []*checks.Rule {
	return slices.DeleteFunc(ascendc.Rules(), func(rule *checks.Rule) bool { return rule.Phase != "" })
}

func TestWhatIsNotJudgedIsSaid(t *testing.T) {
	report := engine.All(ruletest.Project(t, ruletest.Archive(t, `-- kernels/scale.cpp --
__aicore__ void Broken(GlobalTensor<float> gm, LocalTensor<float> x) { DataCopy(gm, x, 3); x = ; }
__aicore__ void Unknown(GlobalTensor<float> gm, LocalTensor<float> x, int n) { DataCopy(gm, x, n); }
`)), engine.Options{Rules: []*checks.Rule{engine.Rule("ascendc/partial-block-copy")}})
	var got []string
	for _, remark := range report.Unchecked {
		got = append(got, remark.Message)
	}
	if want := []string{"this C++ does not parse", `the length "n" is unknown`}; len(report.Findings) > 0 || !slices.Equal(got, want) {
		t.Errorf("findings %v, unchecked %q", report.Findings, got)
	}
}

// FuzzRules puts one text in each kind of file that the rules read. A crash of a rule is among the report's problems.
func FuzzRules(f *testing.F) {
	names, _ := filepath.Glob("../*/testdata/kernel/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Data)
			f.Add(file.Data[:len(file.Data)/2])
		}
	}
	rules := slices.Concat(ascendc.Rules(), catlass.Rules())
	f.Fuzz(func(t *testing.T, data []byte) {
		files := fstest.MapFS{}
		for _, name := range []string{"build.sh", "csrc/CMakeLists.txt", "csrc/register.cpp", "csrc/op/op_host/op.cpp", "csrc/op/op_kernel/op.cpp"} {
			files[name] = &fstest.MapFile{Data: data}
		}
		for _, problem := range engine.All(ruletest.Project(t, files), engine.Options{Rules: rules}).Problems {
			if strings.Contains(problem.Message, "internal error") {
				t.Error(problem)
			}
		}
	})
}
