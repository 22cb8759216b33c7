package diagnose

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// signature is one kind of error line. A group named "message" picks the part of the line to show.
type signature struct {
	pattern       *regexp.Regexp
	clues         []string
	fault         result.Fault
	cause, remedy message.Message
	// anyException makes it match the last line of every traceback too. A line that holds unless never matches.
	anyException bool
	unless       string
	// refine reads more of the log.
	refine func(d *outcome.Diagnosis, log transcript, at int)
}

func sign(fault result.Fault, pattern, cause, remedy string) signature {
	compiled := regexp.MustCompile(pattern)
	parsed, _ := syntax.Parse(pattern, syntax.Perl) // it has just compiled
	return signature{pattern: compiled, clues: cluesOf(parsed), fault: fault, cause: message.Fixed(cause), remedy: message.Fixed(remedy)}
}

func (s signature) refinedBy(refine func(*outcome.Diagnosis, transcript, int)) signature {
	s.refine = refine
	return s
}

func (s signature) except(text string) signature {
	s.unless = text
	return s
}

// code matches CANN's error codes where a line reports one, and not in a shape, a time or a process ID.
func code(codes string) string {
	return `(?i:error(?: ?code)?(?: is)?|result|ret(?:code)?|failed|status)\s*[:=]?\s*\[?(?:` + codes + `)\b`
}

const (
	change  = result.FaultChange
	runner  = result.FaultRunner
	unknown = result.FaultUnknown
)

// RunDoctor ends the remedy for most trouble with a runner.
var RunDoctor = message.New("run `opdev-action doctor` on the runner")

func thenDoctor(remedy message.Message) message.Message { return message.Join("; ", remedy, RunDoctor) }

func (s signature) thenDoctor() signature {
	s.remedy = thenDoctor(s.remedy)
	return s
}

// On one line, the first signature that matches wins.
var knownErrors = sync.OnceValue(func() []signature {
	return slices.Concat(runnerErrors(), buildErrors(), loadErrors(), deviceErrors())
})

func runnerErrors() []signature {
	return []signature{
		sign(runner, `[Nn]o space left on device|[Dd]isk quota exceeded`,
			"the runner's disk is full", "free some space on the runner"),
		sign(runner, `Killed signal terminated program|virtual memory exhausted`,
			"the compiler ran out of memory", "build with fewer parallel jobs, or give the runner more memory"),
		sign(runner, `(?P<message>\b(?:cmake|g?make|ninja|gcc|g\+\+|bisheng|ccec|msprof|npu-smi|python3?|pip3?|pytest): (?:command )?not found)`,
			"a tool is missing from the runner", "install it, or put it on the runner's PATH"),
		sign(runner, `(?P<message>No module named '?(?:torch|torch_npu|triton|pytest|pybind11|numpy|wheel|setuptools|yaml|decorator|tbe)(?:'|$))`,
			"the runner's Python lacks a package", "install it there, or name another interpreter with --python"),
		sign(runner, `(?P<message>lib(?:ascend_hal|ascendcl|hccl|drvdsmi_host|c_sec|runtime)\.so: cannot open shared object file)`,
			"CANN or the driver is not on the library path", "check ASCEND_HOME_PATH, and in a container mount /usr/local/Ascend/driver").thenDoctor(),
		sign(runner, `(?P<message>\d+ active drivers \(.*)`,
			"Triton finds no Ascend backend", "remove any plain triton package, and install triton-ascend again").thenDoctor(),
		sign(runner, `ascend_cann_install\.info: No such file|set_env\.sh: No such file`,
			"the build script looks for CANN where this runner has none", "let the script use $ASCEND_HOME_PATH, which opdev sets, or install CANN where it looks"),
		sign(runner, `(?P<message>Resource_Busy.*)|\bEL0005\b|`+code("507033"),
			"the device is occupied, is being reset or does not open; a bad OPP package has the same effect",
			"end the process that `npu-smi info` shows on it, or wait for the reset").thenDoctor(),
		sign(runner, code("207004|107001"),
			"there is no device with this ID", "inside a container, give ASCEND_RT_VISIBLE_DEVICES the container's logical IDs, not the host's").thenDoctor(),
	}
}

func buildErrors() []signature {
	return []signature{
		sign(change, `(?P<message>error: .*not allowed in aicore.*)`,
			"kernels cannot use double, or cast between floating and unsigned types", "use float, and cast through a signed integer"),
		sign(change, `(?P<message>(?:fatal )?error: '?inner_interface/.*(?:not found|No such file).*)`,
			"the source includes a private header that this CANN release lacks", "include the public kernel_operator.h, or build with the CANN release that the source was written for"),
		sign(change, `(?P<message>error: '?catlass/.*(?:not found|No such file).*)|Catlass submodule not found`,
			"the Catlass headers are not where the build looks", "clone Catlass at the kernel root before the build, or check out submodules; catlass_path names another place"),
		sign(change, `(?P<message>error: no matching function for call to 'DataCopyPad\w*Impl')`,
			"this SoC does not have the API; SOC_VERSION=Ascend910B means the first-generation chip",
			"build for the exact SoC, such as Ascend910B3, or leave this chip out of the operator's chips"),
		sign(change, `(?P<message>ld\.lld: error: undefined symbol: (?:a?(?:sin|cos|tan)h?|exp2?|expm1|log(?:2|10|1p)?|pow|sqrt|erfc?|fmod|floor|ceil|round|fabs)f?)\s*$`,
			"a kernel calls the host's maths library", "use the AscendC vector API, such as Exp or Ln"),
		sign(change, `(?P<message>ld\.lld: error: .*|undefined reference to .*|multiple definition of .*)`,
			"the link failed", "define each symbol once, and list its source file in CMakeLists.txt"),
		sign(runner, `(?P<message>SOC_VERSION \S+ does not support)`,
			"this CANN release does not know the SoC", "upgrade CANN, or have the build pass a SoC from the printed list"),
		sign(runner, `ascendc_kernel_cmake does not exist`,
			"the build looks in the wrong CANN folder, or expects another layout", "set ASCEND_HOME_PATH to a full toolkit").thenDoctor(),
		sign(runner, `FindASC\.cmake\s*$|(?i:could not find|cannot include).*FindASC\.cmake`,
			"two CANN installs are mixed", "make the build script use $ASCEND_HOME_PATH instead of the install that /etc/Ascend names"),
		sign(change, `(?P<message>ub overflow, requires \d+ bits while \d+ bits ava(?:il|li)able)`,
			"the tile does not fit in the Unified Buffer", "shrink the block, or loop over sub-blocks").refinedBy(overflowInBytes),
		sign(change, `:\d+(?::\d+)?: (?P<message>(?:fatal )?error: .*)`,
			"the source does not compile", "mend this error first; later ones often follow from it"),
	}
}

func loadErrors() []signature {
	return []signature{
		sign(change, `(?P<message>(?:OSError|ImportError): .*undefined symbol: \w+)`,
			"the library uses a function that nothing defines", "list the source file that defines it in CMakeLists.txt").refinedBy(undefinedSymbol),
		sign(change, `(?P<message>'_OpNamespace'.* has no attribute.*)`,
			"the operator is not registered in what was loaded; a package can be made even though the compile failed",
			"check its m.def and m.impl, its sources in CMakeLists.txt, and the build's `imports`"),
		sign(change, `not in libopapi\.so`,
			"the aclnn function is neither in CANN nor in an installed custom package",
			"have the build's `command` install the package, or use a CANN release that has the function"),
	}
}

func deviceErrors() []signature {
	return []signature{
		sign(change, code("507035|507015")+`|errorStr: |ub address out of bounds|VEC instruction is not aligned|MTE instruction is out of range`,
			"a kernel raised an exception on the core", "check its offsets and lengths").refinedBy(coreException),
		sign(change, code("507014|507034|507046"),
			"a kernel did not finish in time", "look for a loop that never ends, or a queue or flag that is waited for and never set"),
		sign(unknown, `(?P<message>NPU out of memory.*)|\bEL0004\b|`+code("207001"),
			"the device's memory ran out", "use smaller shapes, or end the other process that `npu-smi info` shows on the device").refinedBy(whoseMemory),
	}
}

// socRefusals are what a build script says of a SoC's name that it does not know.
var socRefusals = sync.OnceValue(func() []signature {
	const (
		onlyThese = `(?:supports only|[Oo]nly supports?)\b.*[Aa]scend\d`
		notThis   = `(?:[Uu]nsupported|[Ii]nvalid|[Uu]nknown|[Uu]ndefined|does not accept) (?:SOC|SoC|soc)|(?:SOC|SoC|soc)\b.* is not supported`
	)
	return []signature{
		sign(change, onlyThese+"|"+notThis, "the build script does not take the exact name of this runner's SoC",
			"give the script the name that it takes for this chip, or none, in `command` under `builds` in .opdev.yml").except("skip"),
	}
})

const (
	pythonException = "Python raised an exception"
	failedAssertion = "an assertion failed"
)

// IsPlainException reports whether a diagnosis found nothing more than the exception's own words.
func IsPlainException(d *outcome.Diagnosis) bool {
	return d.Cause.Is(message.Fixed(pythonException)) || d.Cause.Is(message.Fixed(failedAssertion))
}

var generalErrors = sync.OnceValue(func() []signature {
	exception := sign(change, `^(?:E\s+|\s?)(?P<message>[\w.]*(?:Error|Exception)(?:: .*|:?\s*$))`, pythonException, "mend what it names")
	exception.anyException = true
	return []signature{
		sign(change, `^\s*CMake Error`, "CMake could not configure the build", "mend what it names").refinedBy(cmakeMessage),
		sign(change, `(?P<message>No rule to make target .*)`, "make needs a file that does not exist", "correct its path in the build files, or provide it"),
		sign(change, queueFailure, "a launch failed", "mend what CANN names; ASCEND_LAUNCH_BLOCKING=1 shows which call it was").refinedBy(failedLaunch),
		sign(change, `^E\s+(?P<message>assert .*|AssertionError.*|Failed: .*)|^AssertionError`,
			failedAssertion, "mend the operator, or the test if it is wrong"),
		exception.except(childFailed).refinedBy(strandedExtension),
		sign(change, `Segmentation fault|Fatal Python error|terminate called|double free or corruption`,
			"the process crashed", "check the host code's pointers, sizes and tiling"),
		sign(unknown, `: (?:command )?not found$|: No such file or directory$|: Permission denied$`,
			"the script names a program or file that it cannot use", "correct the name, or provide it on the runner"),
		sign(unknown, `(?P<message>An exception has occurred in process App.*)`,
			"the profiled program failed; msprof words its exit code as a system error, so this is not about permissions",
			"read the program's own output above this line").refinedBy(linesBefore),
		sign(unknown, `Failed to find profiling data`, "msprof recorded nothing", "check that the program launches a kernel").thenDoctor(),
	}
})

var vagueErrors = sync.OnceValue(func() []signature {
	return []signature{sign(unknown, `\[ERROR\]|(?:^|\s)(?:error|ERROR|Error):`, "", "read the full log").except("subprocess-exited-with-error")}
})

// childFailed is the exception of a script whose command failed.
const childFailed = "subprocess.CalledProcessError"

// wrapperErrors only say that something else went wrong.
var wrapperErrors = sync.OnceValue(func() []signature {
	return []signature{sign(unknown, regexp.QuoteMeta(childFailed), "a command of the script failed", "read that command's output above this line").refinedBy(linesBefore)}
})
