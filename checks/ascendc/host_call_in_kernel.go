package ascendc

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

var hostCallInKernel = &checks.Rule{
	ID:       "ascendc/host-call-in-kernel",
	Severity: checks.Error,
	Summary:  "A device function uses the heap or the host's library",
	Why: "An AI core has no heap and no C++ library, so `new`, `malloc`, the containers and `std::` mathematics do not compile in an `__aicore__`" +
		" function. `std::min`, `std::max` and printing are notes. CANN's own kernels for the 950 use `std::abs`, so that is allowed in code for the 950 alone; " +
		"other mathematics there or in an `.asc` file is a warning. Type traits, constant expressions and code under a debugging `#if` are not " +
		"judged.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Compute(LocalTensor<float> y, LocalTensor<float> x) {
  y.SetValue(0, std::exp(x.GetValue(0)));
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Compute(LocalTensor<float> y, LocalTensor<float> x) {
  AscendC::Exp(y, x, 1);
}
`,
	Check: kernel.Check(checkHostCalls),
}

var (
	hostMaths  = []string{"abs", "fabs", "sqrt", "exp", "exp2", "log", "log2", "log10", "pow", "sin", "cos", "tan", "tanh", "erf", "floor", "ceil", "round", "fmod"}
	containers = []string{"vector", "string", "map", "unordered_map", "set", "unordered_set", "list", "deque", "unique_ptr", "shared_ptr"}
)

func checkHostCalls(pass kernel.Pass) {
	const (
		needsHeap  = "needs a heap, which an AI core does not have"
		someLackIt = "is the host's, and not every kernel compiler has it"
		useBuffer  = "take the memory from a TBuf or a TQue, or use an array of fixed size"
	)
	report := func(node *syntax.Node, name string, what, help message.Message, doubt inspect.Doubt) {
		if kernel.OnDevice(node) && !isCompileTime(node) && !underCondition(node) {
			pass.At(node, inspect.Issue{Key: kernel.FunctionName(node) + " " + name, Doubt: doubt, Message: message.New("%q in a device function %s", name, what), Help: help})
		}
	}
	for _, node := range pass.Nodes("new_expression") {
		if node.Field("placement") == nil {
			report(node, "new", message.New(needsHeap), message.New(useBuffer), inspect.Certain)
		}
	}
	for _, node := range pass.Nodes("declaration") {
		if kind := node.Field("type"); kind.Field("scope").Text() == "std" && slices.Contains(containers, kernel.LastName(kind).Text()) {
			report(kind, "std::"+kernel.LastName(kind).Text(), message.New(needsHeap), message.New(useBuffer), inspect.Certain)
		}
	}
	for _, call := range pass.CallsOf("malloc", "calloc", "realloc", "make_unique", "make_shared") {
		if call.Scope == "std" || pass.IsAPI(call) {
			report(call.Node, call.Name, message.New(needsHeap), message.New(useBuffer), inspect.Certain)
		}
	}
	for _, call := range pass.CallsOf(hostMaths...) {
		file := pass.FileOf(call.Node)
		if call.Scope != "std" || file == nil {
			continue
		}
		const useVector = "use the AscendC vector function of that name on a LocalTensor"
		switch only950 := isOnlyFor950(pass, file.Path); {
		case only950 && call.Name == "abs":
		case only950 || path.Ext(file.Path) == ".asc":
			report(call.Node, "std::"+call.Name, message.New(someLackIt), message.New(useVector), inspect.AtMostWarning)
		default:
			report(call.Node, "std::"+call.Name, message.New("is the host's, and the kernel compiler does not have it"), message.New(useVector), inspect.Certain)
		}
	}
	for _, call := range pass.CallsOf("min", "max") {
		if call.Scope == "std" && len(call.Args) > 0 {
			report(call.Node, "std::"+call.Name, message.New(someLackIt), message.New("write a < b ? a : b"), inspect.AtMostNote)
		}
	}
	for _, call := range pass.CallsOf("printf", "PRINTF", "DumpTensor") {
		report(call.Node, call.Name, message.New("slows each launch"), message.New("delete it, or put it under a debugging macro"), inspect.AtMostNote)
	}
}

// marksOf950 are the words by which CANN's libraries name the folders and files of that chip.
var marksOf950 = []string{"arch35", "3510", "c310", "950", "ascend950", "regbase"}

// isOnlyFor950 goes by the file's path, else by the chips that the operator's OpDef declares or that are configured for it.
func isOnlyFor950(pass kernel.Pass, name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/_-.", r) })
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(marksOf950, word) }) {
		return true
	}
	var configured []chip.Family
	for _, soc := range pass.Settings.Chips {
		c, _ := chip.Lookup(soc) // the configuration has no other names
		configured = append(configured, c.Family)
	}
	only950 := func(families []chip.Family) bool {
		return len(families) > 0 && !slices.ContainsFunc(families, func(family chip.Family) bool { return family != chip.Ascend950 })
	}
	return only950(configured) || pass.Operator != nil && only950(declaredFamilies(pass.Operator))
}

func isCompileTime(node *syntax.Node) bool {
	if declaration := node.Enclosing("declaration"); declaration != nil &&
		slices.ContainsFunc(declaration.Children, func(child *syntax.Node) bool { return child.Text() == "constexpr" }) {
		return true
	}
	return node.Enclosing("static_assert_declaration", "template_argument_list", "decltype") != nil
}

// underCondition reports whether an #if may keep the node to a debugging build or to the host.
func underCondition(node *syntax.Node) bool {
	for ; node != nil; node = node.Parent {
		if !node.Is("preproc_if", "preproc_ifdef", "preproc_elif") {
			continue
		}
		condition := strings.ToUpper(node.Field("condition").Spelling() + node.Field("name").Text())
		if naming.Contains(condition, "DEBUG", "TEST", "CPU", "DUMP", "PRINT", "LOG", "HOST", "SIM", "__CCE_AICORE__", "__NPU_ARCH__") && !cpp.IsIncludeGuard(condition) {
			return true
		}
	}
	return false
}
