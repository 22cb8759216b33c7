package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// longestName leaves room in a file name for the suffixes of the reports.
const longestName = 64

// takenNames are modules that an operator imports, and folders that opdev does not take for operators.
const takenNames = `torch torch_npu triton pytest numpy math main test tests testdata unittest benchmark benchmarks template templates build build_out
	output dist vendor venv thirdparty third_party node_modules op_host op_kernel conftest catlass`

// tritonNames are what a generated Triton module and its test need for something else.
const tritonNames = "tl min range call reference"

// CheckLibraryName is CheckName for a kernel root's package.
func CheckLibraryName(name string) error {
	if name != "catlass" && strings.Contains(name, "catlass") {
		return CheckName(name, project.Catlass)
	}
	return CheckName(name, project.AscendC)
}

// CheckName returns an error that suggests another name where this one will not do for an operator.
func CheckName(name string, workflow project.Workflow) error {
	why, better := fault(name, workflow)
	if why.IsZero() {
		return nil
	}
	// Mending one fault can leave or bring another.
	for round := 0; ; round++ {
		again, mended := fault(better, workflow)
		if again.IsZero() {
			return message.Errorf("%q will not do as a name, since %s; %q would", name, why, better)
		}
		if better = mended; round == 8 { // some faults bring each other back
			better = "my_op"
		}
	}
}

// fault returns the first thing that is wrong with a name, and the name without that fault.
func fault(name string, workflow project.Workflow) (why message.Message, better string) {
	words := naming.Words(name)
	switch snake := cmp.Or(strings.Join(words, "_"), "my_op"); {
	case snake != name:
		return message.New("it is not snake_case"), snake
	case len(name) > longestName:
		return message.New("it is longer than %d characters", longestName), name[:longestName/2]
	case name[0] <= '9':
		return message.New("it starts with a digit"), "op_" + name
	case workflow == project.Catlass && !strings.Contains(name, "catlass"):
		return message.New(`a Catlass operator's name contains "catlass"`), "catlass_" + name
	case workflow != project.Catlass && strings.Contains(name, "catlass"):
		return message.New(`only a Catlass operator's name contains "catlass"`), strings.ReplaceAll(name, "catlass", "")
	case spec.IsKeyword(name):
		return message.New("C++ or Python reserves it"), name + "_op"
	case workflow == project.Triton && slices.Contains(strings.Fields(tritonNames), name):
		return message.New("the generated Python needs it"), name + "_op"
	case words[0] == "test":
		return message.New("it would be taken for a test"), "op_" + name
	case slices.Contains(strings.Fields(takenNames), name) || slices.Contains([]string{"common", "utils", "test"}, words[len(words)-1]):
		return message.New("it would be taken for a module, a test or a shared folder"), name + "_op"
	}
	return message.None, name
}
