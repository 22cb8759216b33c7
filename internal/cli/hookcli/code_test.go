package hookcli

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
)

func (r reader) generate(name string) {
	r.t.Helper()
	r.inShell("for step in 'gen cases' 'gen code' register 'gen readme'; do opdev-hook $step " + name + "; done")
}

func TestOtherFormsOfDesign(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/designs/forms.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		name := path.Base(path.Dir(file.Name))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			r.Write(file.Name, "\ufeff"+strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
			r.generate(name)
			r.inShell("git add -A && git commit -qm Add")
			r.passes("opdev-action run --device cpu --op " + name)
		})
	}
}

// An outline's own text is a whole design once its gaps are filled, in either language.
func TestFilledOutlines(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"en", "zh"} {
		r := newReader(t)
		for name, kind := range map[string]string{"native": "ascendc", "tiled": "triton"} {
			r.inShell("opdev-hook new " + name + " --kind " + kind + " --language " + language)
			file := map[string]string{"ascendc": "csrc/ops/", "triton": "triton_ops/"}[kind] + name + "/design.md"
			text := r.Read(file)
			for _, fill := range [][2]string{{`# TODO.*`, "torch.exp(x)"}, {`// TODO.*`, "Exp(yLocal, xLocal, count);"}, {`TODO.*`, "It takes any tensor."}} {
				text = regexp.MustCompile(fill[0]).ReplaceAllString(text, fill[1])
			}
			r.Write(file, text)
			if out := r.inShell("opdev-hook gen cases " + name + " && opdev-hook gen code " + name); kind == "ascendc" && strings.Contains(out, "note:") {
				t.Errorf("%s, %s:\n%s", language, kind, out)
			}
		}
		r.inShell("opdev-hook register native && git add -A && git commit -qm Add")
	}
}

func TestTheNewKernelRootBuildsAWheel(t *testing.T) {
	t.Parallel()
	runner, repo := fakenpu.New(t), testrig.NewRepo(t)
	if out := repo.Run(nil, "opdev-hook", "init", "--name", "opdev_examples"); out.Code != 0 {
		t.Fatal(out)
	}
	build := exec.Command("bash", "-ec", `. "$0/set_env.sh"; ./build.sh`, runner.Toolkit)
	build.Dir, build.Env = repo.Dir, append(slices.Clone(runner.Env), "PYTHON="+testrig.Python(t))
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	wheels, _ := filepath.Glob(filepath.Join(repo.Dir, "output", "opdev_examples-*.whl"))
	if len(wheels) != 1 {
		t.Fatalf("wheels: %v", wheels)
	}
	if data, err := os.ReadFile(wheels[0]); err != nil || !strings.Contains(string(data), "opdev_examples/libopdev_examples.so") {
		t.Errorf("the wheel lacks the library: %v", err)
	}
}

func TestTheGeneratedTestTellsRightFromWrong(t *testing.T) {
	t.Parallel()
	const dir = "triton_ops/swiglu/"
	runner, r := fakenpu.New(t), newReader(t)
	runner.Install("triton-ascend", "3.2.0")
	// The reference is in the cases alone.
	r.Write(dir+"design.md", strings.Replace(tutorialDesign(t, "a triton operator"), "torch.nn.functional.silu(gate) * up", "", 1))
	r.Write(dir+"test/swiglu-test-cases.md", "```python\ndef CPU_REF(gate, up):\n    return (gate.float() * gate.float().sigmoid() * up).to(up.dtype)\n```\n")
	r.inShell("opdev-hook gen code swiglu")
	for _, want := range []string{"6 failed, 1 passed", "7 passed"} {
		pytest := exec.Command("bash", "-ec", `. "$0/set_env.sh"; "$1" -m pytest -q`, runner.Toolkit, testrig.Python(t))
		pytest.Dir, pytest.Env = filepath.Join(r.Dir, dir), runner.Env
		if out, _ := pytest.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Fatalf("want %s:\n%s", want, out)
		}
		r.Replace(dir+"swiglu.py", "y = gate ", "y = gate * tl.sigmoid(gate) * up ")
	}
	r.inShell(testrig.Tool(t, "ruff") + " check --no-cache --isolated --select E,F,W,B --line-length 120")
}

func TestWhatCannotBeDerivedKeepsItsPhaseOpen(t *testing.T) {
	t.Parallel()
	design := tutorialDesign(t, "an elementwise operator")
	for _, c := range []struct {
		old, replacement, command string
		code                      int
		want                      string
	}{
		{"torch.acosh(x)", "", "cases", 0, "has no PyTorch reference"},
		{"torch.acosh(x)", "torch.acosh(z)", "cases", 0, `uses "z"`},
		{"-1.0f", "offset", "code", 0, "define offset"},
		{"Ln(yLocal", "Ln(tmpLocal", "code", 0, "write the result to yLocal"},
		{"Ln(yLocal, tmpLocal, count);", "then Ln( of it", "code", 0, "into C++ statements"},
		{"| y | Tensor | output | float16/bfloat16/float32", "| y | Tensor | output | float64", "code", 0, "convert y, whose dtype float64"},
		{"Ln(yLocal, tmpLocal, count);", "CompareScalar(yLocal, tmpLocal, 0.0f, CMPMODE::GT, count);", "code", 0, "one bit for each element"},
		{"## Compute logic", "## Compute logic\n\nImplementation path: ACLNN", "code", 0, "write the host;"},
		{"outQueueY", "resultBuf", "code", 1, `a queue for "y"`},
		{"at::Tensor acosh(const at::Tensor &x);", "", "cases", 1, "does not give the signature"},
		{"&x);", "&x, int64_t count);", "code", 1, `named "count"`},
	} {
		r := reader{Repo: testrig.NewRepo(t), t: t}
		r.inShell("opdev-hook new acosh")
		r.Write("csrc/ops/acosh/design.md", strings.ReplaceAll(design, c.old, c.replacement))
		if c.command == "code" {
			r.inShell("opdev-hook gen cases acosh")
		}
		before := r.Commit("before")
		out := r.Run(nil, "opdev-hook", "gen", c.command, "acosh")
		if out.Code != c.code || !strings.Contains(out.String(), c.want) {
			t.Errorf("with %q for %q: %s", c.replacement, c.old, out)
		}
		if changed := r.Git("status", "--porcelain"); (changed != "") != (c.code == 0) {
			t.Errorf("with %q, since %s: %q", c.replacement, before, changed)
		}
		r.Run(nil, "opdev-hook", "register", "acosh")
		if next := r.inShell("opdev-hook status acosh"); strings.Contains(next, "gen readme") || c.command == "cases" && strings.Contains(next, "gen code") {
			t.Errorf("with %q the phase is closed:\n%s", c.replacement, next)
		}
	}
}

func TestAGeneratedFileFollowsTheDesignUntilItIsEdited(t *testing.T) {
	t.Parallel()
	const design, kernel = "csrc/ops/acosh/design.md", "csrc/ops/acosh/op_kernel/acosh.cpp"
	r := newReader(t)
	r.Write(design, tutorialDesign(t, "an elementwise operator"))
	if out := r.Run(nil, "opdev-hook", "gen", "code", "acosh"); out.Code != 1 || !strings.Contains(out.Stderr, "opdev-hook gen cases acosh") {
		t.Errorf("ahead of the cases: %s", out)
	}
	r.generate("acosh")
	r.Write(kernel, strings.ReplaceAll(r.Read(kernel), "\n", "\r\n"))
	r.Replace(design, "Sqrt(", "Rsqrt(")
	if r.inShell("opdev-hook gen code acosh"); !strings.Contains(r.Read(kernel), "Rsqrt(") {
		t.Error("the kernel does not follow the design")
	}
	// The cases must be able to fail.
	testrig.Python(t)
	if out := r.Run(nil, "opdev-action", "run", "--device", "cpu", "--op", "acosh", "--case", "4096-float32"); out.Code != 1 {
		t.Errorf("a wrong formula: %s", out)
	}
	r.Replace(kernel, "Rsqrt(", "Exp(")
	if out := r.Run(nil, "opdev-hook", "gen", "code", "acosh"); out.Code != 1 || !strings.Contains(r.Read(kernel), "Exp(") {
		t.Errorf("over an edit: %s", out)
	}
	if r.inShell("opdev-hook gen code acosh --force"); strings.Contains(r.Read(kernel), "Exp(") {
		t.Error("--force keeps the edit")
	}
}
