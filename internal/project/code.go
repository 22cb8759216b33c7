package project

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

// HasCode reports whether the operator is more than a skeleton.
func (o *Operator) HasCode() bool { return o.Loose || o.FirstCode().Path != "" }

// FirstCode returns the first place where a kernel copies or computes, or where the host launches one.
func (o *Operator) FirstCode() Place {
	return cached(o, "code", func() Place {
		for _, name := range slices.Concat(o.KernelFiles(), o.HostFiles(), filter(o.Sources(), IsPython)) {
			line := o.Project.firstWork(name)
			if line > 0 && o.Home != nil && len(o.Schemas()) > 0 { // the folder's first kernel may be another schema's
				return Place{o.Schemas()[0].Path, o.Schemas()[0].Line}
			} else if line > 0 {
				return Place{name, line}
			}
		}
		return cmp.Or(o.firstBorrowedWork(), o.firstHostWork())
	})
}

// firstBorrowedWork returns where an OpDef operator's kernel includes the code that does its work: another
// operator's kernel, or CANN's templates for whole kernels.
func (o *Operator) firstBorrowedWork() Place {
	p := o.Project
	for _, name := range o.KernelFiles() {
		for _, include := range cpp.Includes(p.Content(name)) {
			found := p.ResolveInclude(name, include.Header)
			// A sibling may be in another repository; it is installed beside this operator all the same.
			borrowed := found == "" && naming.HasPrefix(include.Header, "../", "atvoss/") || hasFolder(found, "op_kernel") && p.folderOf(found) != o.Dir
			if borrowed && o.Kind() == KindOpDef {
				return Place{name, include.Line}
			}
		}
	}
	return Place{}
}

// firstHostWork returns where an operator without a kernel computes on the host: its first loop or,
// where its design says that it is host-only, its first result.
func (o *Operator) firstHostWork() Place {
	if len(o.KernelFiles()) > 0 {
		return Place{}
	}
	declared := o.Design() != nil && o.Design().HostOnly
	for _, name := range o.HostFiles() {
		text, _ := o.Project.Text(name)
		for token := range syntax.CppTokens(text) {
			if token.Text == "for" || token.Text == "while" || declared && token.Text == "return" {
				return Place{name, token.Line}
			}
		}
	}
	return Place{}
}

// HoldsDeviceCode reports whether a file has code for the chip, whatever its name and place.
func (p *Project) HoldsDeviceCode(name string) bool {
	if IsPython(name) {
		return p.Mentions(name, "jit") && p.IsTritonAscend(name)
	}
	return !strings.HasSuffix(name, ".md") && p.Mentions(name, "__aicore__")
}

// DefinesTritonKernel reports whether a module has a kernel of its own that loads or stores.
func (p *Project) DefinesTritonKernel(module string) bool {
	line, _ := p.firstKernelWork(module)
	return line > 0
}

func (p *Project) hasKernel(module string) bool {
	_, found := p.firstKernelWork(module)
	return found
}

func (p *Project) firstWork(name string) int {
	text, ok := p.Text(name)
	switch {
	case !ok:
		return 1 // what cannot be read must not pass as a skeleton
	case IsPython(name):
		return p.firstTritonWork(name)
	}
	does := func(function string) bool { return naming.HasPrefix(function, launch.Any...) }
	if hasFolder(name, "op_kernel") {
		does = copiesOrComputes
	} else if hasFolder(name, aicpuFolder) {
		does = func(function string) bool { return function == "Compute" }
	}
	var last syntax.Token
	for token := range cpp.Code(text) {
		opensCall := token.Text == "(" || token.Text == "<"
		if last.Kind == syntax.Word && opensCall && does(last.Text) || strings.HasPrefix(text[token.Start:], launch.Chevrons) {
			return last.Line
		}
		last = token
	}
	return 0
}

func (p *Project) firstTritonWork(name string) int {
	line, hasKernel := p.firstKernelWork(name)
	if file := p.Syntax(name); file == nil || !hasKernel && launchesKernel(file) {
		return 1
	}
	return line
}

func (p *Project) firstKernelWork(module string) (line int, hasKernel bool) {
	file := p.Syntax(module)
	if file == nil {
		return 0, false
	}
	for _, kernel := range python.Jitted(file) {
		hasKernel = true
		for call := range kernel.All("call") {
			if called := call.Field("function").Field("attribute").Text(); called == "load" || called == "store" || strings.HasPrefix(called, "atomic_") {
				return call.Line, true
			}
		}
	}
	return 0, hasKernel
}

var computeAPIs = strings.Fields(`Add Adds Sub Mul Muls Div Max Maxs Min Mins Abs Exp Ln Log Sqrt Rsqrt Reciprocal Relu Sigmoid Tanh Gelu
	Cast Copy Duplicate Compare Select Gather Scatter Transpose Sort SetValue Mmad Fixpipe LoadData Iterate IterateAll TLOAD TSTORE VF_CALL asc_vf_call InitOutput InitGlobalMemory`)

func copiesOrComputes(function string) bool {
	return slices.Contains(computeAPIs, function) ||
		naming.HasPrefix(function, "DataCopy", "Reduce", "WholeReduce", "BlockReduce", "BlockMmad", "BasicMatmul", "copy_gm_to", "copy_ubuf_to")
}

// showsCatlass goes by the operator's name and its includes.
func (o *Operator) showsCatlass() bool {
	return strings.Contains(o.Name, "catlass") || slices.ContainsFunc(filter(o.Sources(), IsCpp), func(name string) bool {
		return slices.ContainsFunc(o.Project.includesOf(name), func(header string) bool { return strings.HasPrefix(header, "catlass/") })
	})
}

// definedFunctions returns the names of the functions that the operator's host sources define.
func (o *Operator) definedFunctions() []string {
	return cached(o, "functions", func() []string {
		var names []string
		for _, name := range o.HostFiles() {
			names = append(names, o.Project.functionsOf(name)...)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
}

// functionsOf returns the names of the functions that a C++ file defines outside its classes.
func (p *Project) functionsOf(name string) []string {
	return Cached(p, name+"/", "defined functions", func() []string {
		text, _ := p.Text(name)
		var names []string
		for statement := range cpp.Statements(text) {
			if function, ok := statement.Function(); ok && statement.HasBody {
				names = append(names, function.Text)
			}
		}
		return names
	})
}

// CodeMentions reports whether the code of any of the C++ files has a word that starts with one of the prefixes.
func (p *Project) CodeMentions(files []string, prefixes ...string) bool {
	return slices.ContainsFunc(files, func(name string) bool {
		text, _ := p.Text(name)
		return cpp.Mentions(text, prefixes...)
	})
}

// HasLaunch reports whether a C++ file starts a kernel with chevrons or a macro.
func (p *Project) HasLaunch(name string) bool {
	text, _ := p.Text(name)
	return len(launch.In(text)) > 0
}
