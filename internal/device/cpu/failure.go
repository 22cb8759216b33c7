package cpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/ascend-opdev/opdev/internal/device/cpu/emulation"
	"github.com/ascend-opdev/opdev/internal/diagnose"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/result"
)

const buildFailed = "the build for the CPU failed"

// failure is an error that knows how the build stage ends. Any other error is the machine's.
type failure struct{ result.Stage }

func (f *failure) Error() string { return f.Reason }

func stageOf(err error) result.Stage {
	if err == nil {
		return result.Stage{Status: result.Pass}
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return f.Stage
	}
	if errors.Is(err, context.Canceled) {
		return result.Stage{Status: result.Error, Reason: "interrupted"}
	}
	return diagnose.Runner("cannot build for the CPU", err)
}

// worse returns the error to report of two. What is not emulated comes first, since other errors may follow from it.
func worse(first, second error) error {
	if first == nil || second != nil && stageOf(second).Status == result.Unsupported && stageOf(first).Status != result.Unsupported {
		return second
	}
	return first
}

func notEmulated(api string, place project.Place) error {
	reason := api + " is not emulated on the CPU"
	return &failure{result.Stage{Status: result.Unsupported, Reason: reason, Diagnosis: &result.Diagnosis{
		Message: reason, Path: place.Path, Line: place.Line, Fault: result.FaultUnknown, Remedy: "run this operator with --device npu",
	}}}
}

func authorsFault(message, remedy string, place project.Place) error {
	return &failure{diagnose.Stage(buildFailed, &result.Diagnosis{
		Message: message, Remedy: remedy, Path: place.Path, Line: place.Line, Fault: result.FaultChange,
	})}
}

func unreadable(name string, cause error) error {
	message := fmt.Sprintf("%s cannot be read: %v", name, cause)
	return &failure{result.Stage{Status: result.Error, Reason: message, Diagnosis: &result.Diagnosis{
		Message: message, Path: name, Fault: result.FaultUnknown, Remedy: "make the file readable",
	}}}
}

func ownFailure(ending diagnose.Ending) error {
	stage := ending.Stage("opdev's own code does not compile here")
	if stage.Status == result.Fail {
		stage.Status, stage.Diagnosis.Fault = result.Error, result.FaultUnknown
		stage.Diagnosis.Remedy = "try another g++ or PyTorch, and report this to opdev with the log"
	}
	return &failure{stage}
}

func linkFailure(ending diagnose.Ending) error {
	for line := range strings.Lines(ending.Output) {
		if _, rest, ok := strings.Cut(line, "multiple definition of `"); ok {
			symbol, _, _ := strings.Cut(rest, "'")
			return authorsFault(demangle.Filter(symbol)+" is defined more than once", "keep one definition, or make it inline or static", project.Place{})
		}
	}
	return ownFailure(ending)
}

// checkEmulated names what the operator is built on, where that is known not to run here.
func checkEmulated(op *project.Operator) error {
	p := op.Project
	if op.Workflow() == project.Catlass {
		return notEmulated("Catlass", op.FirstCode())
	}
	// CANN generates the tiling structures, the type macros and the aclnn function of such an operator.
	for _, name := range op.HostFiles() {
		text, _ := p.Text(name)
		tokens := codeTokens(text)
		for i, token := range tokens {
			if (token.Text == "OP_ADD" || hasAnyPrefix(token.Text, "IMPL_OP", "BEGIN_TILING_DATA_DEF")) && textAt(tokens, i+1) == "(" {
				return notEmulated("CANN's operator framework (OpDef, "+token.Text+")", project.Place{Path: name, Line: token.Line})
			}
		}
	}
	if op.Home == nil {
		if word, place := placeOfWord(p, op.HostFiles(), func(word string) bool { return strings.HasPrefix(word, "aclnn") }); word != "" {
			return notEmulated(word, place)
		}
	}
	if len(op.Schemas()) == 0 {
		sources := slices.Concat(op.HostFiles(), op.Root().FrameworkFiles())
		word, place := placeOfWord(p, sources, func(word string) bool { return word == "PYBIND11_MODULE" })
		if text, _ := p.Text(place.Path); word != "" && strings.Contains(text, op.Name) {
			return notEmulated("registration through pybind11", place)
		}
	}
	return nil
}

// compileFailure tells the author's errors from those that come of what the stand-ins lack.
func (b *build) compileFailure(u *unit, ending diagnose.Ending, kernel bool) error {
	stage := ending.Stage(buildFailed)
	if stage.Status != result.Fail {
		return &failure{stage}
	}
	if !strings.Contains(ending.Output, "error") || strings.Contains(ending.Output, "internal compiler error") {
		return ownFailure(ending)
	}
	api, lacking := b.lackingHeader(u, ending.Output)
	switch {
	case lacking:
	case kernel:
		api, lacking = emulation.Unsupported(ending.Output, slices.Collect(maps.Values(u.files)))
	default:
		api, lacking = lackingHostAPI(ending.Output)
	}
	if !lacking {
		return &failure{stage}
	}
	_, place := placeOfWord(b.root.Project, u.sources(), func(word string) bool { return word == api[strings.LastIndexAny(api, ": ")+1:] })
	if _, own := u.files[stage.Diagnosis.Path]; own && kernel && strings.HasPrefix(api, "this form of ") {
		place = project.Place{} // the first use may be of another form
	}
	err := notEmulated(api, cmp.Or(u.outside[api], place, project.Place{Path: stage.Diagnosis.Path, Line: stage.Diagnosis.Line}))
	stageOf(err).Diagnosis.Log = stage.Diagnosis.Log
	return err
}

// lackingHeader returns a missing header that the real build has: the vendor's, another library's, or one that it generates.
func (b *build) lackingHeader(u *unit, output string) (string, bool) {
	before, _, missing := strings.Cut(output, ": No such file or directory")
	_, header, fatal := strings.Cut(before[strings.LastIndexByte(before, '\n')+1:], "fatal error: ")
	if !missing || !fatal {
		return "", false
	}
	place, spelled := u.outside[header]
	if !spelled || isVendorName(path.Base(header)) || hasAnyPrefix(path.Base(header), "kernel_", "lib_", "securec") {
		return header, true
	}
	if slices.ContainsFunc(includesOf(u.files[place.Path]), func(i include) bool { return i.header == header && !i.quoted }) {
		return header, true
	}
	// A mistyped include leads into one of the repository's own folders, and is named like one of its files or after the operator.
	top, _, nested := strings.Cut(header, "/")
	relative := top == "." || top == ".."
	foreign := nested && !relative
	familiar := relative || b.op != nil && strings.Contains(path.Base(header), b.op.Name)
	for _, name := range b.root.Project.Files.Under(b.root.Dir) {
		if strings.HasSuffix(name, "/"+header+".in") || strings.HasSuffix(name, "/"+header) {
			return header, true
		}
		foreign = foreign && !strings.Contains("/"+name, "/"+top+"/")
		familiar = familiar || emulation.IsSlip(stem(header), stem(name))
	}
	return header, foreign || !familiar || slices.Contains(strings.Fields(vendorFolders), top)
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

const vendorFolders = `acl aclnn aclnnop opdev torch_npu op_plugin third_party register tiling platform exe_graph graph runtime
	experiment toolchain hccl atb lib adv_api basic_api catlass tla pto log err`

func isVendorName(name string) bool {
	return !strings.HasPrefix(name, launcherPrefix) && hasAnyPrefix(name, "acl", "ACL_", "c10_npu", "at_npu", "torch_npu", "op_api", "op_plugin",
		"ge::", "gert", "fe::", "optiling", "matmul_tiling", "AscendC", "TCubeTiling", "NpuArch", "Hccl", "rtGet", "NPU_CHECK", "OPS_ERROR", "PyObject", "PyMODINIT")
}

// lackingHostAPI returns the vendor's name that g++'s first error is about.
func lackingHostAPI(output string) (string, bool) {
	_, message, _ := strings.Cut(output, " error: ")
	message, _, _ = strings.Cut(message, "\n")
	message, suggestion, _ := strings.Cut(message, "; did you mean")
	parts := strings.Split(message, "'")
	if len(parts) < 3 {
		return "", false
	}
	name, _, _ := strings.Cut(parts[1], "(")
	switch {
	case len(parts) >= 5 && strings.Contains(parts[2], "has no member named"):
		name = name[strings.LastIndexByte(name, ' ')+1:] + "::" + parts[3]
	case len(parts) >= 5 && (strings.Contains(parts[2], "is not a member of") || strings.Contains(parts[2], "in namespace")):
		name = parts[3] + "::" + name
	case !hasAnyPrefix(parts[2], " was not declared", " has not been declared", " does not name a type") && !strings.HasPrefix(message, "no matching function"):
		return "", false
	}
	// Nearly all of the platform API is here, so a name close to one of its own is a slip.
	return name, isVendorName(name) || strings.HasPrefix(name, "platform_ascendc") && suggestion == "" && !strings.HasPrefix(message, "no matching")
}

func (b *build) undefinedFailure(missing, built []string) error {
	placeOf := func(symbol string) project.Place {
		_, place := placeOfWord(b.root.Project, built, func(word string) bool { return word == baseName(symbol) })
		return place
	}
	for _, symbol := range missing {
		// A C function that a host declares for itself is one of the vendor's libraries'.
		name := demangle.Filter(symbol, demangle.NoParams)
		if name == symbol && !strings.HasPrefix(name, launcherPrefix) || isVendorName(name) || hasAnyPrefix(name, "torch::", "pybind11::", "opdev::") {
			return notEmulated(name, placeOf(symbol))
		}
	}
	return authorsFault(demangle.Filter(missing[0])+" is used, but nothing defines it",
		"define it, or make the definition's namespace and parameters those of its declaration", placeOf(missing[0]))
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
