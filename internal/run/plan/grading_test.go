package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	swishCases  = "csrc/ops/swish/test/swish-test-cases.md"
	swishKernel = "csrc/ops/swish/op_kernel/swish.cpp"
	swishDesign = "csrc/ops/swish/design.md"
)

// edited plans a change of the examples. The archive goes into the base, and edit makes the change.
func edited(t *testing.T, archive string, edit func(*testrig.Repo)) *Plan {
	t.Helper()
	repo := testrig.NewRepo(t)
	repo.CopyExamples()
	code, _, _ := strings.Cut(archive, "\n-- ")
	if !strings.HasPrefix(code, "-- ") {
		repo.Write(swishCases, repo.Read(swishCases)+"\n"+fenced(code))
	}
	repo.Unpack(archive)
	base := repo.Commit("examples")
	edit(repo)
	return planOf(t, repo, base)
}

func writing(name, text string) func(*testrig.Repo) {
	return func(repo *testrig.Repo) { repo.Write(name, text) }
}

func removing(name string) func(*testrig.Repo) {
	return func(repo *testrig.Repo) { repo.Git("rm", "-q", name) }
}

func noticesOf(p *Plan) string {
	var lines []string
	for _, notice := range p.Notices {
		lines = append(lines, message.New("%s: %s", notice.Path, notice.Message).String())
	}
	return strings.Join(lines, "\n")
}

func TestWhatTheCasesImportBelongsToTheOperator(t *testing.T) {
	const reference, inputs = "the reference changes, and with it what counts as right", "the inputs of the cases change"
	const direct = "import golden\nCPU_REF = golden.ref\n"
	for name, c := range map[string]struct{ base, file, want string }{
		"beside the document": {direct, "csrc/ops/swish/test/golden.py", reference},
		"at the top":          {direct, "golden.py", reference},
		"in an ignored place": {"from third_party.golden import ref as CPU_REF\n", "third_party/golden.py", reference},
		"in a function":       {"def CPU_REF(x):\n    from tools import golden\n    return golden.ref(x)\n", "tools/golden.py", reference},
		"by a star":           {"from golden import *\nCPU_REF = ref\n", "golden.py", reference},
		"at two removes":      {direct + "-- golden.py --\nfrom tools.a import ref\n-- tools/a.py --\nfrom .b import ref\n", "tools/b.py", reference},
		"back by the path":    {direct + "-- golden.py --\nfrom local import ref\n", "csrc/ops/swish/test/local.py", reference},
		"its package":         {"from tools.golden import ref as CPU_REF\n-- tools/golden.py --\n", "tools/__init__.py", reference},
		"by a string":         {"import importlib\nCPU_REF = importlib.import_module('golden').ref\n", "golden.py", reference},
		"by a path":           {"import runpy\nCPU_REF = runpy.run_path('tools/golden.py')['ref']\n", "tools/golden.py", reference},
		"on a widened path":   {direct + "-- golden.py --\nimport sys\nsys.path.append(HERE / 'far')\nfrom remote import ref\n", "far/remote.py", reference},
		"for the inputs":      {"from golden import ref as MAKE_INPUTS\n", "golden.py", inputs},
		"as data":             {"def MAKE_INPUTS(shape, dtype):\n    return torch.load(TOP / 'data' / 'inputs.pt')\n", "data/inputs.pt", inputs},
		"for the call":        {"from golden import ref as NPU_CALL\n", "golden.py", "NPU_CALL changes, and with it what is tested"},
		"for the lists":       {"from golden import ref as TEST_SHAPES\n", "golden.py", "the lists of cases change, in a way that only running them can tell"},
	} {
		t.Run(name, func(t *testing.T) {
			base := c.base + "-- " + c.file + " --\nref = 1\n"
			for _, edit := range []func(*testrig.Repo){writing(c.file, "ref = 2\n"), removing(c.file)} {
				p := edited(t, base, edit)
				if !strings.HasPrefix(describe(p), "swish changed pass") || len(p.Operators) != 1 || len(p.Shards) == 0 || noticesOf(p) != c.file+": "+c.want {
					t.Fatalf("got %q, with the notices %q", describe(p), noticesOf(p))
				}
				if op := p.Operators[0]; op.Head.Digest() == op.Before.Digest() {
					t.Error("the digest has not moved")
				}
			}
		})
	}
}

func TestTheCasesImportFromTheKernelRoot(t *testing.T) {
	p := edited(t, "-- lib/build.sh --\n-- lib/golden.py --\n-- lib/relu/op_kernel/relu.cpp --\nvoid f() { Relu(y, x); }\n"+
		"-- lib/relu/test/relu-test-cases.md --\n"+fenced("from golden import CPU_REF"), writing("lib/golden.py", "CPU_REF = 2\n"))
	if describe(p) != "relu changed pass lib/golden.py" {
		t.Error(describe(p))
	}
}

func TestImportsThatChangeNoGrading(t *testing.T) {
	const wrapper, module = "python/opdev_examples/wrappers.py", "triton_ops/add_rms_norm/add_rms_norm.py"
	for name, c := range map[string]struct{ base, file, text, want string }{
		"a usage snippet's": {"import golden\ngolden.ref()\n-- golden.py --\n", "golden.py", "ref = 2\n", ""},
		"a hidden namesake": {"import golden\nCPU_REF = golden.ref\n-- golden.py --\n-- csrc/ops/swish/test/golden.py --\n", "golden.py", "ref = 2\n", ""},
		"a comment":         {"import golden\nCPU_REF = golden.ref\n-- golden.py --\nref = 1\n", "golden.py", "ref = 1  # one\n", "swish changed pass golden.py"},
		"the library":       {"from opdev_examples.wrappers import swish as NPU_CALL\n", wrapper, "swish = 1\n", "swish affected pass " + wrapper},
	} {
		if p := edited(t, c.base, writing(c.file, c.text)); describe(p) != c.want || len(p.Notices) > 0 {
			t.Errorf("%s: got %q, with the notices %q", name, describe(p), noticesOf(p))
		}
	}
	const cases = "triton_ops/add_rms_norm/test/add_rms_norm-test-cases.md"
	p := edited(t, "-- "+cases+" --\n"+fenced("from add_rms_norm import add_rms_norm as NPU_CALL"), func(repo *testrig.Repo) {
		repo.Write(module, repo.Read(module)+"EDITED = 1\n")
	})
	if imports := p.Operators[0].Head.CaseImports(); len(imports)+len(p.Notices) > 0 {
		t.Errorf("the operator's own module: %q, with the notices %q", imports, noticesOf(p))
	}
}

func TestBinaryInputsAreNoUnreadableSource(t *testing.T) {
	const data = "csrc/ops/swish/test/inputs.pt"
	p := edited(t, "def MAKE_INPUTS(shape, dtype):\n    return torch.load('inputs.pt')\n-- "+data+" --\n", writing(data, "\x00\x01\xff\xfe\x00\x00\x00"))
	if head := p.Operators[0].Head; head.Digest() == p.Operators[0].Before.Digest() || len(head.Project.Unreadable()) > 0 {
		t.Errorf("%s, and %v cannot be read", describe(p), head.Project.Unreadable())
	}
}

func TestWhatTheTestsLoadBelongsToTheOperator(t *testing.T) {
	const all, both, swish = "softmax, swish, add_rms_norm", "softmax, swish", "swish"
	const project, test = "-- pyproject.toml --\n[tool.ruff]\nfix = true\n", "-- tests/test_swish.py --\n"
	const options = "[tool.pytest.ini_options]\naddopts = '-k empty'\n"
	for name, c := range map[string]struct {
		base       string
		edit       func(*testrig.Repo)
		what, want string
	}{
		"a new conftest":        {project, writing("tests/conftest.py", "x = 1"), "tests/conftest.py: a conftest.py is added", both},
		"one at the top":        {project, writing("conftest.py", "x = 1"), "conftest.py: a conftest.py is added", all},
		"an edited one":         {"-- tests/conftest.py --\n", writing("tests/conftest.py", "x = 1"), "tests/conftest.py: a conftest.py changes", both},
		"a removed one":         {"-- tests/conftest.py --\n", removing("tests/conftest.py"), "tests/conftest.py: a conftest.py is removed", both},
		"the tests' package":    {project, writing("tests/__init__.py", "x = 1"), "tests/__init__.py: a file that tests use is added", both},
		"an empty pytest.ini":   {project, writing("tests/pytest.ini", ""), "tests/pytest.ini: pytest's configuration is added", both},
		"pyproject.toml":        {project, writing("pyproject.toml", options), "pyproject.toml: pytest's configuration changes", all},
		"its dotted keys":       {project, writing("pyproject.toml", "tool.pytest.addopts = ['-x']"), "pyproject.toml: pytest's configuration changes", all},
		"its section taken out": {"-- pyproject.toml --\n" + options, writing("pyproject.toml", ""), "pyproject.toml: pytest's configuration changes", all},
		"setup.cfg":             {project, writing("setup.cfg", "\uFEFF[tool:pytest]\r\naddopts = -x\r\n"), "setup.cfg: pytest's configuration is added", all},
		"tox.ini":               {project, writing("tox.ini", "[pytest]\naddopts = -x\n"), "tox.ini: pytest's configuration is added", all},
		"a helper":              {test + "from util import close\n-- tests/util.py --\n", writing("tests/util.py", "x = 1"), "tests/util.py: a file that tests use changes", swish},
		"a helper's helper":     {test + "import util\n-- tests/util.py --\nimport tools.close\n", writing("tools/close.py", "x = 1"), "tools/close.py: a file that tests use is added", swish},
		"a module that hides":   {project, writing("tests/torch.py", "x = 1"), "tests/torch.py: a file that tests use is added", both},
		"a plugin":              {"-- tests/conftest.py --\npytest_plugins = ['tools.marks']\n", writing("tools/marks.py", "x = 1"), "tools/marks.py: a file that tests use is added", both},
		"a configured plugin":   {"-- tests/pytest.ini --\n[pytest]\naddopts = -p marks\n", writing("marks.py", "x = 1"), "marks.py: a file that tests use is added", both},
		"a configured script": {"-- .opdev.yml --\ntests: [{operators: swish, command: 'cd ci && bash check.sh', script: true}]\n-- ci/check.sh --\n",
			writing("ci/check.sh", "exit 0"), "ci/check.sh: a file that tests use changes", swish},
		"a configured folder": {"-- .opdev.yml --\ntests: [{operators: swish, command: pytest tests/more}]\n-- tests/more/test_a.py --\n",
			writing("tests/more/conftest.py", "x = 1"), "tests/more/conftest.py: a conftest.py is added", swish},

		"another tool's settings":  {project, writing("pyproject.toml", "[tool.ruff]\nfix = false\n"), "", ""},
		"another's beside pytest":  {"-- pyproject.toml --\n" + options, writing("pyproject.toml", "# ours\n"+options+"[tool.ruff]\n"), "", ""},
		"another folder's":         {project, writing("tests/other/conftest.py", "x = 1"), "", ""},
		"above pytest's root":      {"-- tests/pytest.ini --\n-- triton_ops/pytest.ini --\n", writing("conftest.py", "x = 1"), "", ""},
		"a helper that none uses":  {project, writing("tests/util.py", "x = 1"), "", ""},
		"the library that is used": {test + "import opdev_examples.more\n", writing("python/opdev_examples/more.py", "x = 1"), "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := edited(t, c.base, c.edit)
			var planned []string
			var notice string
			if file, _, _ := strings.Cut(c.what, ":"); c.want != "" {
				notice = c.what + ", which can change how the tests of " + c.want + " end"
				for op := range strings.SplitSeq(c.want, ", ") {
					planned = append(planned, op+" changed pass "+file)
				}
			}
			if describe(p) != strings.Join(planned, "; ") || noticesOf(p) != notice {
				t.Errorf("got %q, with the notices %q", describe(p), noticesOf(p))
			}
		})
	}
}

func TestTestsThatANearerFilePutsAsideAreNamed(t *testing.T) {
	p := edited(t, "", writing("csrc/ops/swish/test/test_swish.py", "def test_nothing(): pass\n"))
	if want := "tests/test_swish.py: these tests are no longer run for the operator"; noticesOf(p) != want {
		t.Error(noticesOf(p))
	}
}

func TestADesignThatLiftsChecksIsNamed(t *testing.T) {
	for claim, want := range map[string]string{
		"Operator type: host-only": "is host-only", "Implementation path: ACLNN": "the ACLNN path",
		"Operator type: Cube": "the Cube unit", "Operator type: multi-device": "is multi-device",
	} {
		design := "# swish design\n\n" + claim + "\n"
		if got := noticesOf(edited(t, "", writing(swishDesign, design))); !strings.HasPrefix(got, swishDesign+": the design now") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q", claim, got)
		}
		if got := noticesOf(edited(t, "-- "+swishDesign+" --\n"+design, writing(swishDesign, design+"\nMore.\n"))); got != "" {
			t.Errorf("%s, as the base says too: got %q", claim, got)
		}
	}
}

func TestABindingAffectsTheOperatorThatItCalls(t *testing.T) {
	const binding = "pkg/csrc/Calls.cpp"
	const kernels = `
-- kernels/add_relu/op_kernel/add_relu.cpp --
void f() { Relu(y, x); }
-- kernels/pool/op_host/pool.cpp --
OP_ADD(BEVPoolGrad);
-- kernels/pool/op_kernel/pool.cpp --
void f() { Add(y, x); }
`
	for call, want := range map[string]string{
		"EXEC_NPU_CMD(aclnnAddRelu, x, y)":                                    "add_relu affected pass " + binding,
		"EXEC_NPU_CMD_SYNC(\n/* backward */ aclnnBEVPoolGrad, x, y)":          "pool affected pass " + binding,
		`OpCommand().Name("AddRelu").Input(x, y)`:                             "add_relu affected pass " + binding,
		"EXEC_NPU_CMD(aclnnAbs, x, y)":                                        "untested " + binding,
		"EXEC_NPU_CMD(aclnnAddRelu, x, y); EXEC_NPU_CMD(aclnnAddReluV2, x)":   "add_relu affected pass " + binding + "; untested " + binding,
		"/* EXEC_NPU_CMD(aclnnAddRelu, x, y) */ EXEC_NPU_CMD(aclnnAbs, x, y)": "untested " + binding,
	} {
		repo := testrig.NewRepo(t)
		repo.Unpack(kernels)
		repo.Write(binding, fmt.Sprintf("void call() { %s; }\n", call))
		base := repo.Commit("library")
		for _, changed := range []string{strings.ReplaceAll(call, "x, y", "y, x"), "x.add_(y)"} {
			repo.Write(binding, fmt.Sprintf("void call() { %s; }\n", changed))
			p := planOf(t, repo, base)
			if describe(p) != want || len(p.Shards) == 0 || len(p.Untested) > 0 && p.Untested[0].Root != "." {
				t.Errorf("%s to %s: got %q in %d shards, and %+v", call, changed, describe(p), len(p.Shards), p.Untested)
			}
		}
	}
}

func TestNoModuleHidesAsARegistrationFile(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Unpack(library)
	base := repo.Commit("library")
	repo.Write(".opdev.yml", "registration: [csrc/utils/table.inc]")
	repo.Write("csrc/utils/table.inc", "#define TILE 0\n")
	if got := describe(planOf(t, repo, base)); got != "gelu affected pass csrc/utils/table.inc" {
		t.Error(got)
	}
}

func TestPythonThatIsLoadedWithAnOperatorAffectsIt(t *testing.T) {
	const loader, both = "python/opdev_examples/__init__.py", "softmax affected pass %[1]s; swish affected pass %[1]s"
	const triton = "add_rms_norm affected pass %s"
	for file, c := range map[string]struct{ base, want string }{
		loader:                           {"", both},
		"python/opdev_examples/patch.py": {"-- " + loader + " --\nfrom . import patch\ntorch.ops.load_library(name)\n", both},
		"python/register.py":             {"-- .opdev.yml --\nbuilds: [{paths: csrc, python_path: python, imports: register}]\n", both},
		"triton_ops/__init__.py":         {"", triton},
		"helper.py":                      {"-- " + tritonModule + " --\nimport importlib, triton\nimportlib.import_module('helper')\nkernel[grid]()\n", triton},
	} {
		if got := describe(edited(t, c.base, writing(file, "x = 1\n"))); got != fmt.Sprintf(c.want, file) {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func TestAnOperatorThatIsRewrittenOutOfViewIsLost(t *testing.T) {
	p := edited(t, "", func(repo *testrig.Repo) {
		repo.Write("csrc/vendor/swish.cpp", "__aicore__ void swish() {}\n")
		repo.Git("rm", "-qr", "csrc/ops/swish")
	})
	if got := describe(p); got != "swish changed fail; untested csrc/vendor/swish.cpp" {
		t.Error(got)
	}
}
