package cpu

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/launch"
)

// kernelEntry is a __global__ function that host code can launch by name.
type kernelEntry struct {
	Name, Namespace string
	Parameters      []cpp.Parameter
}

// kernelEntries finds the entries in preprocessed source, since macros often declare them.
func kernelEntries(text string) []kernelEntry {
	var entries []kernelEntry
	namespaces := cpp.NamespacesOf(text)
	for statement := range cpp.Statements(text) {
		// A template has no launcher.
		if kernels := statement.Kernels(); len(kernels) > 0 && statement.HasBody && !statement.IsTemplate() {
			entries = append(entries, kernelEntry{kernels[0].Name, namespaces.At(statement.Tokens[0].Start), cpp.Parameters(kernels[0].Parameters)})
		}
	}
	return entries
}

// signature returns the launcher's head, and the arguments with which it calls the kernel.
// As with CANN, memory is passed as void* and a tiling structure by its address.
func (e kernelEntry) signature() (head string, arguments []string) {
	declared := []string{"uint32_t blockDim", "void* stream"}
	for i, p := range e.Parameters {
		name := fmt.Sprint("argument", i+1)
		kind, argument := p.Type, name
		switch {
		case strings.Contains(p.Type, "*") || strings.Contains(p.Type, "GM_ADDR"):
			kind = "const void*"
		case !cpp.IsScalarType(p.Type):
			kind, argument = "::opdev::host::ByAddress", fmt.Sprintf("*(%s*)%s.address", strings.TrimSuffix(p.Type, "&"), name)
		}
		declared, arguments = append(declared, kind+" "+name), append(arguments, argument)
	}
	return fmt.Sprintf(`extern "C" uint32_t %s%s(%s)`, launch.LauncherPrefix, e.Name, strings.Join(declared, ", ")), arguments
}

// header returns the text of aclrtlaunch_<name>.h.
func (e kernelEntry) header() string {
	head, _ := e.signature()
	return "#include \"opdev/acl.h\"\n" + head + ";\n"
}

// launcher returns the definition that is compiled after the kernel's source.
func (e kernelEntry) launcher() string {
	head, arguments := e.signature()
	var names string
	for _, p := range e.Parameters {
		names += strconv.Quote(p.Name) + ", "
	}
	text := fmt.Sprintf("%s { static const char* names[] = {%snullptr}; return ::opdev::host::run(%s); }", head, names,
		strings.Join(append([]string{e.Name, "blockDim", "names"}, arguments...), ", "))
	if e.Namespace != "" {
		text = "namespace " + e.Namespace + " { " + text + " }"
	}
	return text + "\n"
}
