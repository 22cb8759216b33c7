package diagnose

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// expectation holds parts of a diagnosis's texts, and its exact place and fault.
type expectation struct {
	message, cause, path string
	line                 int
	fault                result.Fault
}

func (want expectation) check(t *testing.T, d *outcome.Diagnosis) {
	t.Helper()
	if !strings.Contains(d.Message.String(), want.message) || !strings.Contains(d.Cause.String(), want.cause) || d.Path != want.path || d.Line != want.line || d.Fault != want.fault || d.Remedy.IsZero() {
		t.Errorf("got %+v\nwant %+v", *d, want)
	}
}

func TestRecordedLogs(t *testing.T) {
	wants := map[string]expectation{
		"build_aicore_cast":           {"cast between floating", "unsigned", "op_kernel/grid_sample_affine_custom_hohtsmvhlqmtqboy20260310035835.cpp", 39, change},
		"build_cmake_soc_unsupported": {"SOC_VERSION ascend310b1", "does not know the SoC", "", 0, runner},
		"build_kernel_missing_header": {"inner_kernel_operator_intf.h", "private header", "csrc/kernels/pos_encoding_kernels.cpp", 22, change},
		"build_lld_undefined_symbol":  {"ld.lld: error: undefined symbol: expf", "maths", "", 0, change},
		"import_undefined_symbol":     {"libtbe_adapter.so", "nothing defines Mki::Dl::Dl", "", 0, runner},
		"msprof_app_failed":           {"process App", "not about permissions", "", 0, unknown},
		"run_507035_ub_out_of_bounds": {"VEC instruction error: the ub address out of bounds", "exceeds its buffer", "", 0, change},
		"run_device_busy":             {"EL0005", "occupied", "", 0, runner},
		"run_oom":                     {"5.03 GiB", "this process needs more", "", 0, change},
		"triton_ub_overflow":          {"ub overflow", "245856 bytes of a Unified Buffer that has 196608", "", 0, change},
	}
	files, _ := filepath.Glob(testrig.Sample(t, "logs", "*.txt"))
	if len(files) != len(wants) {
		t.Fatalf("%d logs for %d expectations", len(files), len(wants))
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txt")
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			wants[name].check(t, Log(string(text), "/home/user/vllm-ascend"))
			wants[name].check(t, Log(strings.ReplaceAll(string(text), "\n", "\x1b[0m\r\n"), "/home/user/vllm-ascend"))
		})
	}
}

const kernel = "csrc/ops/a/op_kernel/a.cpp"

const innerError = "RuntimeError: The Inner error is reported as above. The process exits for this inner error, and the current working operator name is aclnnA.\n" +
	"[ERROR] 2026-01-01-00:00:00 (PID:7, Device:0, RankID:-1) ERR00100 PTA call acl api failed.\n"

// TREE stands for the top of the sources.
var logs = map[string]struct {
	text string
	expectation
}{
	"first of several":   {"TREE/" + kernel + ":3:1: warning: error: unused\nTREE/" + kernel + ":7:2: error: unknown type name 'T'\nTREE/b.cpp:1:1: error: later\ngmake: *** Error 2", expectation{"unknown type name", "compile", kernel, 7, change}},
	"relative path":      {"../op_kernel/a.cpp:9:1: error: double is not allowed in aicore function", expectation{"double", "cast", kernel, 9, change}},
	"inside a template":  {"/opt/cann/impl.h:80:5: error: no matching function for call to 'DataCopyPadGm2UBImpl'\n/opt/cann/intf.h:1:1: note: in instantiation\nTREE/" + kernel + ":12:9: note: in instantiation requested here", expectation{"DataCopyPadGm2UBImpl", "first-generation", kernel, 12, change}},
	"private header":     {"TREE/" + kernel + ":2:10: fatal error: 'inner_interface/x.h' file not found", expectation{"x.h", "private", kernel, 2, change}},
	"no Catlass":         {"TREE/" + kernel + ":2:10: fatal error: catlass/catlass.hpp: No such file or directory", expectation{"catlass.hpp", "Catlass", kernel, 2, change}},
	"host maths":         {"ld.lld: error: undefined symbol: sqrtf", expectation{"sqrtf", "maths", "", 0, change}},
	"other symbol":       {"ld.lld: error: undefined symbol: expand", expectation{"expand", "link", "", 0, change}},
	"unknown SoC":        {"CMake Error at /c/h.cmake:20 (message):\n  SOC_VERSION ascend950 does not support, the list", expectation{"ascend950", "SoC", "", 0, runner}},
	"CANN layout":        {"CMake Error at cmake/a.cmake:4 (message):\n  ascendc_kernel_cmake does not exist, please check", expectation{"ascendc_kernel_cmake", "CANN folder", "cmake/a.cmake", 4, runner}},
	"mixed CANN":         {"CMake Error at /c/ASCConfig.cmake:9 (include):\n  include could not find requested file:\n\n    /d/FindASC.cmake", expectation{"FindASC", "mixed", "", 0, runner}},
	"other CMake error":  {"CMake Error at cmake/a.cmake:5 (add_library):\n  Cannot find source file", expectation{"Cannot find source", "configure", "cmake/a.cmake", 5, change}},
	"source not linked":  {"OSError: /tmp/w/lib.so: undefined symbol: _ZN2ns3addEv", expectation{"lib.so", "uses ns::add", "", 0, change}},
	"another ABI":        {"ImportError: /tmp/w/lib.so: undefined symbol: _ZN3c106detail4failEv", expectation{"lib.so", "C++ ABI", "", 0, change}},
	"not registered":     {"  File \"TREE/t.py\", line 4, in f\n  File \"/usr/lib/torch/_ops.py\", line 9, in g\nAttributeError: '_OpNamespace' 'npu' object has no attribute 'a'", expectation{"no attribute 'a'", "not registered", "t.py", 4, change}},
	"no aclnn package":   {"RuntimeError: aclnnA or aclnnAGetWorkspaceSize not in libopapi.so, or libopapi.sonot found.", expectation{"aclnnA", "custom package", "", 0, change}},
	"unaligned":          {"error code is 507015\nerrorStr: The UB address accessed by the VEC instruction is not aligned. fixp_error0", expectation{"not aligned.", "32-byte", "", 0, change}},
	"copy out of range":  {"runtime result = 507035.\nerrorStr: The DDR address of the MTE instruction is out of range.", expectation{"MTE", "copy", "", 0, change}},
	"core exception":     {"RuntimeError: ACL stream synchronize failed, error code:507015", expectation{"507015", "exception on the core", "", 0, change}},
	"core timeout":       {"error code is 507014", expectation{"507014", "in time", "", 0, change}},
	"vector timeout":     {"error code is 507034", expectation{"507034", "in time", "", 0, change}},
	"stream timeout":     {"error code is 507046", expectation{"507046", "in time", "", 0, change}},
	"UB overflow":        {"error: ub overflow, requires 1600 bits while 800 bits available!", expectation{"ub overflow", "200 bytes", "", 0, change}},
	"neighbour's memory": {"NPU out of memory. Tried to allocate 2.00 MiB (NPU 0; 60.00 GiB total capacity; 1.00 MiB free; 4.00 MiB reserved in total by PyTorch)", expectation{"out of memory", "another process", "", 0, runner}},
	"memory code":        {"aclrtMalloc failed, ret = 207001", expectation{"207001", "memory", "", 0, unknown}},
	"does not open":      {"SetDevice failed, error code is 507033", expectation{"507033", "occupied", "", 0, runner}},
	"no device":          {"error code is 207004", expectation{"207004", "no device", "", 0, runner}},
	"bad ID":             {"error code is 107001", expectation{"107001", "no device", "", 0, runner}},
	"code as a number":   {"shape (507033,) PID 207004\nValueError: bad", expectation{"ValueError", "Python", "", 0, change}},
	"missing tool":       {"build.sh: line 3: cmake: command not found", expectation{"cmake", "missing", "build.sh", 3, runner}},
	"mistyped tool":      {"build.sh: line 3: cmkae: command not found", expectation{"cmkae", "names a program", "build.sh", 3, unknown}},
	"missing package":    {"ModuleNotFoundError: No module named 'torch_npu'", expectation{"torch_npu", "lacks", "", 0, runner}},
	"plain Triton":       {"RuntimeError: 0 active drivers ([]). There should only be one.", expectation{"0 active", "backend", "", 0, runner}},
	"missing own module": {"ModuleNotFoundError: No module named 'torch_mine'", expectation{"torch_mine", "Python", "", 0, change}},
	"pytest":             {"t.py:8: in test_a\n    check(x)\nE   AssertionError: not close", expectation{"AssertionError: not close", "assertion", "t.py", 8, change}},
	"exception above make": {`  error: subprocess-exited-with-error
      Traceback (most recent call last):
        File "/opt/cann/util/pack.py", line 9, in <module>
      [ 50%] Built target other
          raise NoObjects(folder)
      __main__.NoObjects: nothing to pack in host_dir
      gmake[1]: *** [Makefile2:3: all] Error 1
      gmake: *** [Makefile:2: lib] Error 2
      Traceback (most recent call last):
        File "setup.py", line 3, in <module>
      subprocess.CalledProcessError: Command '['cmake']' returned non-zero exit status 2.`, expectation{"NoObjects: nothing to pack", "Python", "", 0, change}},
	"exception of any name": {"Traceback (most recent call last):\n  File \"TREE/t.py\", line 2, in f\ngmake[1]: Leaving directory\nStopIteration\ngmake: *** [all] Error 2", expectation{"StopIteration", "Python", "t.py", 2, change}},
	"exception of a rank":   {"[rank1]: Traceback (most recent call last):\n[rank1]:   File \"TREE/t.py\", line 2, in f\n[rank1]: KeyError: 'x'\nended", expectation{"KeyError: 'x'", "Python", "t.py", 2, change}},
	"only a wrapper raises": {"  gmake[3]: *** No rule to make target 'libc10.so', needed by 'a.so'.  Stop.\n  Traceback (most recent call last):\n  subprocess.CalledProcessError: status 2", expectation{"libc10.so", "make needs", "", 0, change}},
	"error above a wrapper": {"tool: error: bad flag\nTraceback (most recent call last):\nsubprocess.CalledProcessError: status 2", expectation{"bad flag", "", "", 0, unknown}},
	"cause below the queue": {innerError + "EZ9999: Inner Error!\nEZ9999: [PID: 7] 2026-01-01-00:00:00.000.000 Tiling failed\n  TraceBack (most recent call last):", expectation{"EZ9999: Tiling failed", "launch of aclnnA failed", "", 0, change}},
	"named cause below it":  {innerError + "[PID: 7] 2026-01-01-00:00:00.000.000 AclNN_Parameter_Error(EZ1001): x is empty", expectation{"AclNN_Parameter_Error(EZ1001): x is empty", "aclnnA", "", 0, change}},
	"cause above the queue": {"[E101 a.cpp:4] NPU function error: call aclnnA failed, error code is 561002\n" + innerError, expectation{"call aclnnA failed, error code is 561002", "aclnnA", "", 0, change}},
	"memory below it":       {innerError + "Memory_Allocation_Failure(EL0004): Failed to allocate memory", expectation{"EL0004", "memory ran out", "", 0, unknown}},
	"nothing known":         {"one\ntwo\n", expectation{"two", "", "", 0, unknown}},
	"nothing":               {"", expectation{"nothing", "", "", 0, unknown}},
}

func TestLog(t *testing.T) {
	repo := testrig.NewRepo(t)
	for _, name := range []string{kernel, "cmake/a.cmake", "t.py", "build.sh", "build/op_kernel/a.cpp"} {
		repo.Write(name, "")
	}
	for name, log := range logs {
		t.Run(name, func(t *testing.T) { log.check(t, Log(strings.ReplaceAll(log.text, "TREE", repo.Dir), repo.Dir)) })
	}
}

func allSignatures() []signature {
	return slices.Concat(knownErrors(), socRefusals(), generalErrors(), vagueErrors(), wrapperErrors())
}

func TestWhatWasPrintedIsReadOnlyWhereTheExceptionPointsToIt(t *testing.T) {
	const printed = "[E101 a.cpp:4] NPU function error: call aclnnA failed, error code is 507035"
	for exception, want := range map[string]string{
		innerError:                   "exception on the core",
		innerError + "EZ1001: empty": "launch of aclnnA",
		"ValueError: bad":            "Python",
	} {
		if d := Exception(exception, printed, ""); !strings.Contains(d.Cause.String(), want) {
			t.Errorf("%s: got %+v, want %s", exception, *d, want)
		}
	}
}

func TestOnlyABuildCanRefuseASoC(t *testing.T) {
	for line, refuses := range map[string]bool{
		"Error: target 'comm' supports only Ascend910B1 (A2) or Ascend950.": true,
		"the full build does not accept SOC_VERSION":                        true,
		"RuntimeError: Undefined soc_version: Ascend910B3":                  true,
		"Unsupported SoC for the extras; skipping them":                     false,
		"error: the compiler supports only C++17":                           false,
	} {
		if d := read(line, "").diagnose(socRefusals()); strings.Contains(d.Remedy.String(), "`command`") != refuses {
			t.Errorf("%s: %+v", line, *d)
		}
		if d := Log(line, ""); strings.Contains(d.Remedy.String(), "`command`") {
			t.Errorf("outside a build: %+v", *d)
		}
	}
}

func FuzzLog(f *testing.F) {
	for _, log := range logs {
		f.Add(log.text)
	}
	f.Add("OSError: undefined symbol: \xff " + strings.Repeat("错", 500))
	f.Add("OSError: undefined symbol: \nOSError: undefined symbol: , undefined symbol: x")
	f.Fuzz(func(t *testing.T, text string) {
		if d := Log(text, ""); d.Message.IsZero() || d.Fault == "" || !utf8.ValidString(d.Message.String()+d.Excerpt) || len(d.Message.String()) > 2*maxLineLength {
			t.Errorf("%+v", *d)
		}
		for _, s := range allSignatures() {
			if s.matches(text) != s.pattern.MatchString(text) {
				t.Errorf("the clues %q miss a match of %s", s.clues, s.pattern)
			}
		}
	})
}

func TestEverySignatureHasClues(t *testing.T) {
	for _, s := range allSignatures() {
		if shortest(s.clues) < 3 {
			t.Errorf("%s would be tried on most lines, for its clues are %q", s.pattern, s.clues)
		}
	}
}

func TestALogThatDoesNotFitIsTheRunnersFault(t *testing.T) {
	// To a process whose files may not grow, every disk is full.
	if out := os.Getenv("FULL_FOLDER"); out != "" {
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{})
		step := Step{Command: proc.Command{Args: []string{"sh", "-c", "echo a || exit 1"}, Env: os.Environ(), Limit: time.Minute}, Name: "step", OutDir: out}
		fmt.Println("fault:", step.Run(t.Context()).Diagnosis().Fault)
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "FULL_FOLDER="+t.TempDir())
	if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "fault: runner") {
		t.Errorf("%s", out)
	}
}

func TestStep(t *testing.T) {
	out := t.TempDir()
	for _, test := range []struct {
		args   []string
		status result.Status
		fault  result.Fault
		says   string
		log    string
	}{
		{[]string{"sh", "-c", "echo a.cpp:1:1: error: no; exit 2"}, result.Fail, change, "error: no", "logs/step.log"},
		{[]string{"sh", "-c", "head -c 9000000 /dev/zero; echo; echo No space left on device; exit 1"}, result.Error, runner, "No space", "logs/step-2.log"},
		{[]string{"sleep", "60"}, result.Error, unknown, "time limit", "logs/step-3.log"},
		{[]string{"no-such-tool"}, result.Error, runner, "no-such-tool", "logs/step-4.log"},
	} {
		limit := time.Minute
		if test.args[0] == "sleep" {
			limit = 50 * time.Millisecond
		}
		step := Step{Command: proc.Command{Args: test.args, Env: os.Environ(), Limit: limit}, Name: "step", OutDir: out}
		got := step.Run(context.Background()).Stage(message.New("it failed"))
		if got.Status != test.status || got.Diagnosis.Fault != test.fault || !strings.Contains(got.Reason.String(), test.says) || got.Diagnosis.Log != test.log {
			t.Errorf("%v: %+v %+v", test.args, got, got.Diagnosis)
		}
	}
}
