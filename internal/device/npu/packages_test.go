package npu

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/result"
)

func opDef(name, chip string) string {
	return fmt.Sprintf(`-- csrc/ops/%s/op_host/%[1]s_def.cpp --
class %s : public OpDef { %[2]s() { this->AICore().AddConfig(%s); } };
OP_ADD(%[2]s);
`, name, strings.ToUpper(name[:1])+name[1:], chip)
}

// opDefSwish is a swish that CANN has too, with a kernel that is right.
func opDefSwish(t *testing.T, configuration string, behaviours ...string) *testrig.Repo {
	repo := swishThat(t, configuration, behaviours...)
	repo.Unpack(opDef("swish", `"ascend910b"`))
	repo.Commit("Define swish")
	return repo
}

const install = libraryBuild + "  command: cmake --build build; custom_opp --soc=ascend910b"

func TestAnOpDefOperatorNeedsAPackageOfThisBuild(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	runner.Write("toolkit/opp/vendors/old/op_impl/ai_core/tbe/config/ascend910b/aic-ascend910b-ops-info.json", `{"A": {}}`)
	dev := open(t, runner)
	const a2, installs = `"ascend910b"`, "custom_opp --soc=ascend910b"
	for _, test := range []struct {
		declares, command string
		status            result.Status
		says              string
	}{
		{`"ascend950"`, installs, result.Error, "declares ascend950, and this runner has an Ascend910B3"},
		{`"ascend910"`, installs, result.Error, "declares ascend910,"},
		{a2, "true", result.Error, "installed no custom package"},
		{a2, `[[ $SOC_VERSION == ascend910b* ]] || exit 0; ` + installs, result.Error, "$OPDEV_SOC_FAMILY"},
		{a2, `[[ $OPDEV_SOC_FAMILY == ascend910b ]] || exit 0; ` + installs, result.Pass, ""},
		{a2, installs + " --ops=b", result.Error, "has no A for an Ascend910B3"},
		{a2, "custom_opp --soc=ascend910_93", result.Error, "has no A for an Ascend910B3"},
		{"soc", installs, result.Pass, ""},
		{a2, installs + " --install-path=$PWD/lib/opp >/dev/null", result.Pass, ""},
		{a2, "unset ASCEND_CUSTOM_OPP_PATH; " + installs + " >/dev/null", result.Pass, ""},
	} {
		repo := library(t, opDef("a", test.declares)+"-- .opdev.yml --\nbuilds:\n- paths: csrc\n  python_path: .\n  command: |\n    "+test.command)
		_, stage := dev.Build(ctx, target(t, repo, "a"))
		expect(t, stage, test.status, test.says)
	}
}

func TestAnOperatorWithoutAKernelOfItsOwnNeedsItsBuildToo(t *testing.T) {
	t.Parallel()
	dev := open(t, fakenpu.New(t))
	for says, host := range map[string]string{"installed no custom package": opDef("c", `"ascend910b"`), "made no shared library": "-- csrc/ops/c/op_host/c.cpp --\n"} {
		_, stage := dev.Build(ctx, target(t, library(t, host+"-- .opdev.yml --\nbuilds: [{paths: csrc, python_path: .}]"), "c"))
		expect(t, stage, result.Error, says)
	}
}

func TestAWheelDoesNotMakeAnOldPackageNew(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	repo := library(t, opDef("a", `"ascend910b"`)+`-- build.sh --
[ -e skip ] || custom_opp --soc=ascend910b --install-path=$PWD/lib/opp > /dev/null
mkdir -p output; python -m zipfile -c output/lib.whl lib
`)
	for _, want := range []result.Status{result.Pass, result.Pass, result.Error} {
		if want == result.Error {
			repo.Write("skip", "")
		}
		dev := open(t, runner)
		_, stage := dev.Build(ctx, target(t, repo, "a"))
		expect(t, stage, want, "")
		dev.Close()
	}
}

func TestCANNsKernelOfTheSameNameDoesNotStandIn(t *testing.T) {
	t.Run("the package is found though the build does not say where it is", func(t *testing.T) {
		t.Parallel()
		_, op := run(t, opDefSwish(t, install+" --install-path=$PWD/build/opp", "wrong"), fakenpu.New(t), 1)
		if op.Precision.Passed != 0 {
			t.Errorf("%d cases of a wrong kernel pass", op.Precision.Passed)
		}
	})
	for says, loading := range map[string]string{
		"has loaded none of what the build made (libcust_opapi.so)": "del os.environ['ASCEND_CUSTOM_OPP_PATH']",
		"in front of the package":                                   "os.environ['ASCEND_CUSTOM_OPP_PATH'] = '/opt/vendors/customize:' + os.environ.get('ASCEND_CUSTOM_OPP_PATH', '')",
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			repo := opDefSwish(t, install+" --install-path=$PWD/build/opp; cat prelude build/lib/*.so > all; mv all build/lib/libopdev_examples.so", "wrong")
			repo.Write("prelude", "import os\nos.environ.setdefault('ASCEND_CUSTOM_OPP_PATH', '')\n"+loading+"\n")
			if res, _ := run(t, repo, fakenpu.New(t), 3); !strings.Contains(fmt.Sprint(res.Reasons), says) {
				t.Errorf("%q", res.Reasons)
			}
		})
	}
	t.Run("a kernel that is launched directly", func(t *testing.T) {
		t.Parallel()
		repo := swishThat(t, compileOnly, "native")
		repo.Write("csrc/ops/swish/op_host/swish.cpp", "OP_ADD(Swish);\nvoid launch() { EXEC_KERNEL_CMD(swish, 1, x, y); }\n")
		repo.Commit("Name it as CANN does")
		_, op := run(t, repo, fakenpu.New(t), 1)
		expect(t, op.Performance.Stage, result.Fail, "ran no kernel of the operator")
	})
}

func TestEachRevisionIsTimedWithItsOwnPackage(t *testing.T) {
	for name, where := range map[string]string{"by default": "", "at a fixed path": " --install-path=$HOME/opp\n  env: {ASCEND_CUSTOM_OPP_PATH: $HOME/opp/vendors/customize}"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner, repo := fakenpu.New(t), opDefSwish(t, "performance: {forbid_regression: true}\n"+install+where)
			fakenpu.Behave(repo, "swish", "cost=1.5")
			repo.Commit("Slow down")
			_, op := run(t, repo, runner, 1, "--base", "HEAD^")
			expect(t, op.Performance.Stage, result.Fail, "slower than the base revision")
			if _, err := os.Stat(filepath.Join(runner.Toolkit, "opp")); err == nil {
				t.Error("the package was installed into CANN")
			}
			if warned := len(op.Build.Warnings) > 0; warned != (where != "") {
				t.Errorf("warnings: %q", op.Build.Warnings)
			}
		})
	}
}

func TestAPackageInAWheelIsOnThePathFromTheStart(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	runner.Env = append(runner.Env, "ASCEND_CUSTOM_OPP_PATH=/opt/one:/opt/two")
	repo := library(t, opDef("a", `"ascend910b"`)+`-- build.sh --
custom_opp --soc=ascend910b --install-path=$PWD/lib/opp > /dev/null
mkdir output; python -m zipfile -c output/lib.whl lib
`)
	built, stage := open(t, runner).Build(ctx, target(t, repo, "a"))
	if expect(t, stage, result.Pass, ""); t.Failed() {
		return
	}
	vendor := built.Runtime.PythonPath[0] + "/lib/opp/vendors/customize"
	if got := environ.Get(built.Runtime.Env, "ASCEND_CUSTOM_OPP_PATH"); got != vendor+":/opt/one:/opt/two" {
		t.Errorf("the path is %q", got)
	}
	if got := environ.Get(built.Runtime.Env, "LD_LIBRARY_PATH"); !strings.HasPrefix(got, vendor+"/op_api/lib") {
		t.Errorf("the library path is %q", got)
	}
}
