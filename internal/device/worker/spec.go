package worker

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/aclnn"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Spec is all that Python is told about an operator. As JSON, it is what opdev_worker.spec reads.
type Spec struct {
	Name    string   `json:"name"`
	Source  Source   `json:"source"`
	Schemas []Schema `json:"schemas"`
	// ModuleFile is the absolute path of a Triton operator's module.
	ModuleFile string `json:"module_file"`
	// SourcePath is put at the end of sys.path, for cases that import from their repository.
	SourcePath []string `json:"source_path"`
	// MaxCaseBytes lets Python refuse a case before it takes the memory.
	MaxCaseBytes int64 `json:"max_case_bytes"`

	// These are set for an operator that has a Definition. OwnAclnn are the hand-written functions above it,
	// and CallsOthers means that they do more than pass their arguments on.
	CANNTypes   map[string]CANNType `json:"cann_types"`
	OwnAclnn    []aclnn.Function    `json:"own_aclnn"`
	CallsOthers bool                `json:"calls_others"`
	Runtime
}

// Source is a casesource.Source as Python gets it. Files are absolute.
type Source struct {
	Kind  string   `json:"kind"`
	Files []string `json:"files"`
	Data  any      `json:"data"`
}

// Extension is a name under which the CPU device lets a library's pybind11 module be imported, whatever its own is.
const Extension = "opdev_extension"

// Schema is one m.def of the operator.
type Schema struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Text      string `json:"text"`
	// Modules is set for a function of a pybind11 module: it has the names under which that may be imported.
	Modules []string `json:"modules"`
}

// Describe returns the spec of an operator whose tree is at dir.
func Describe(op *project.Operator, cases casesource.Source, dir string, runtime Runtime) Spec {
	spec := Spec{
		Name:         op.Name,
		SourcePath:   []string{filepath.Join(dir, path.Dir(cases.Path())), filepath.Join(dir, op.Root().Dir), dir},
		MaxCaseBytes: maxCaseBytes,
		Runtime:      runtime,
	}
	spec.Source.Kind, spec.Source.Data = cases.Request(runtime.Chip)
	for _, name := range cases.Files() {
		spec.Source.Files = append(spec.Source.Files, filepath.Join(dir, name))
	}
	if runtime.Definition != nil {
		spec.CANNTypes, spec.OwnAclnn, spec.CallsOthers = CANNTypes(), op.OwnAclnn(), op.CallsOtherOperators()
	}
	if op.IsTriton() {
		spec.ModuleFile = filepath.Join(dir, op.ModulePath())
		return spec
	}
	for _, entry := range xslices.Distinct(slices.Concat(op.Schemas(), op.Binding().Entries)) {
		if entry.Kind == project.Def {
			spec.Schemas = append(spec.Schemas, Schema{Namespace: entry.Namespace, Name: entry.Name, Text: entry.Text})
		}
	}
	if len(spec.Schemas) == 0 {
		spec.Schemas = xslices.Map(op.Binding().Exported, func(entry project.Entry) Schema { return exported(op, entry, runtime.Definition) })
	}
	return spec
}

// exported describes a function of a pybind11 module as if it had a schema.
func exported(op *project.Operator, entry project.Entry, definition *Definition) Schema {
	parameters := op.Project.ParametersOf(op.Binding(), entry.Function)
	arguments := make([]string, len(parameters))
	for i, parameter := range parameters {
		kind := "Scalar"
		switch isTensor := strings.Contains(parameter.Type, "Tensor"); {
		case isTensor && naming.Contains(parameter.Type, "List", "vector"):
			kind = "Tensor[]"
		case isTensor && strings.Contains(parameter.Type, "optional"):
			kind = "Tensor?"
		case isTensor && definition != nil && definition.writesInPlace(parameter.Name):
			kind = "Tensor(a!)"
		case isTensor:
			kind = "Tensor"
		}
		arguments[i] = kind + " " + cmp.Or(parameter.Name, fmt.Sprint("argument", i))
	}
	_, modules := op.Project.ModuleOf(entry.Path)
	return Schema{Name: entry.Name, Text: entry.Name + "(" + strings.Join(arguments, ", ") + ") -> ()", Modules: append(modules, Extension)}
}
