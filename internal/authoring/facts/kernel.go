package facts

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Kernel is what the device code does.
type Kernel struct {
	// Entries are the kernel functions with their parameters.
	Entries []Fact
	// Runs give each function's calls in source order.
	Runs []Run
	// Components are the aliases by which a Catlass kernel is put together.
	Components []Fact
	// Cores lead from the number of the core to its data, Masks choose lanes, and WriteBacks store to global memory.
	Cores, Masks, Reductions, WriteBacks []Fact
	Buffers                              []Buffer
	Waits                                []Wait
	// Loaded and Stored are the pointers of a Triton kernel.
	Loaded, Stored []string
	// Unread are the places that did not parse.
	Unread []project.Place
}

// Run is the calls that follow each other in one branch of a function.
type Run struct {
	project.Place
	Function    string
	When, Calls []string
}

// KernelOf reads the kernels of any workflow.
func KernelOf(op *project.Operator) Kernel {
	if op.IsTriton() {
		return tritonKernel(op)
	}
	unit := ascendc.UnitOf(op.Project, op.KernelFiles())
	kernel := Kernel{Unread: unit.Gaps, Waits: waitsOf(unit)}
	var files []source
	for _, file := range unit.Files {
		s := source{file.Path, file.Root}
		files = append(files, s)
		for node := range file.Root.All("function_definition", "alias_declaration") {
			switch {
			case node.Is("alias_declaration") && op.Workflow() == project.Catlass:
				kernel.Components = append(kernel.Components, s.fact(node))
			case cpp.IsKernel(node):
				kernel.Entries = append(kernel.Entries, s.fact(node.Field("declarator")))
			}
		}
	}
	var addresses []*syntax.Node
	for _, call := range unit.Calls {
		if file := unit.FileOf(call.Node); file != nil && call.Name != "" {
			kernel.add(unit, source{file.Path, file.Root}, call)
			if call.Name == "SetGlobalBuffer" {
				addresses = append(addresses, call.Args...)
			}
		}
	}
	shown := placesOf(kernel.Cores)
	for _, step := range derivation(files, addresses) {
		if fact := step.fact(step.root); !shown[fact.Place] {
			kernel.Cores, shown[fact.Place] = append(kernel.Cores, fact), true
		}
	}
	slices.SortStableFunc(kernel.Cores, func(a, b Fact) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return kernel
}

func (k *Kernel) add(unit *ascendc.Unit, s source, call *ascendc.Call) {
	switch name := call.Name; {
	case name == "InitBuffer":
		k.Buffers = append(k.Buffers, bufferOf(unit, s, call))
		return
	case name == "GetBlockIdx" || name == "SetGlobalBuffer":
		k.Cores = append(k.Cores, s.fact(cmp.Or(call.Node.Enclosing("declaration", "expression_statement"), call.Node)))
		return
	case strings.HasPrefix(name, "DataCopy") && unit.TypeOf(call.Arg(0)).Is("GlobalTensor"):
		k.WriteBacks = append(k.WriteBacks, s.fact(call.Node))
	case unit.IsAPI(call) && strings.Contains(name, "Reduce"):
		k.Reductions = append(k.Reductions, s.fact(call.Node))
	case unit.IsAPI(call) && (strings.Contains(name, "Mask") || naming.HasPrefix(name, "Compare", "Select")):
		k.Masks = append(k.Masks, s.fact(call.Node))
	}
	bookkeeping := []string{"Get", "GetWithOffset", "AllocTensor", "FreeTensor", "EnQue", "DeQue", "PipeBarrier", "SetFlag", "WaitFlag", "FetchEventID", "GetTPipePtr", "ReinterpretCast"}
	if unicode.IsUpper(rune(call.Name[0])) && call.Name != strings.ToUpper(call.Name) && !slices.Contains(bookkeeping, call.Name) {
		k.follow(s, call.Node, call.Name)
	}
}

// follow adds a call to the last run, or starts a new one.
func (k *Kernel) follow(s source, call *syntax.Node, name string) {
	function := call.Enclosing("function_definition")
	if function == nil {
		return
	}
	run := Run{Place: s.at(call), Function: functionName(function), When: conditions(call)}
	if class := function.Enclosing("class_specifier", "struct_specifier"); class != nil {
		run.Function = class.Field("name").Text() + "::" + run.Function
	}
	if n := len(k.Runs) - 1; n < 0 || k.Runs[n].Path != run.Path || k.Runs[n].Function != run.Function || !slices.Equal(k.Runs[n].When, run.When) {
		k.Runs = append(k.Runs, run)
	}
	last := &k.Runs[len(k.Runs)-1]
	last.Calls = append(last.Calls, name)
}

func tritonKernel(op *project.Operator) Kernel {
	var kernel Kernel
	module := triton.Load(op.Project, op.ModulePath())
	if module == nil {
		return kernel
	}
	s := source{op.ModulePath(), module.Root}
	for _, broken := range module.Broken {
		kernel.Unread = append(kernel.Unread, s.at(broken))
	}
	for _, jitted := range module.Kernels {
		kernel.Entries = append(kernel.Entries, Fact{Place: s.at(jitted.Node), Code: jitted.Name + jitted.Node.Field("parameters").Code()})
		// An argument is worked out before the call that takes it.
		calls := slices.SortedFunc(jitted.Node.All("call"), func(a, b *syntax.Node) int { return a.End - b.End })
		for _, call := range calls {
			name, ok := strings.CutPrefix(module.Dotted(call.Field("function")), "triton.language.")
			if !ok {
				continue
			}
			kernel.follow(s, call, "tl."+name)
			if list := map[string]*[]string{"load": &kernel.Loaded, "store": &kernel.Stored}[name]; list != nil && pointerIn(call, jitted.Node) != "" {
				*list = xslices.AppendNew(*list, pointerIn(call, jitted.Node))
			}
			switch {
			case name == "program_id":
				kernel.Cores = append(kernel.Cores, s.fact(cmp.Or(call.Enclosing("expression_statement"), call)))
			case name == "store" || strings.HasPrefix(name, "atomic_"):
				kernel.WriteBacks = append(kernel.WriteBacks, s.fact(call))
			case slices.Contains(triton.Reductions, name):
				kernel.Reductions = append(kernel.Reductions, s.fact(call))
			case name == "where" || name == "load" && strings.Contains(call.Text(), "mask"):
				kernel.Masks = append(kernel.Masks, s.fact(call))
			}
		}
	}
	return kernel
}
