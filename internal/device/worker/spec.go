package worker

import (
	"path"
	"path/filepath"

	"github.com/ascend-opdev/opdev/internal/project"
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

	// CANNTypes is set for an operator that has a Definition.
	CANNTypes map[string]CANNType `json:"cann_types"`
	Runtime
}

// Source is a casesource.Source as Python gets it. Files are absolute.
type Source struct {
	Kind  string   `json:"kind"`
	Files []string `json:"files"`
	Data  any      `json:"data"`
}

// Schema is one m.def of the operator.
type Schema struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Text      string `json:"text"`
}

// Describe returns the spec of an operator whose tree is at dir.
func Describe(op *project.Operator, dir string, runtime Runtime) Spec {
	spec := Spec{
		Name:         op.Name,
		SourcePath:   []string{filepath.Join(dir, path.Dir(op.Cases().Path())), filepath.Join(dir, op.Root().Dir), dir},
		MaxCaseBytes: maxCaseBytes,
		Runtime:      runtime,
	}
	spec.Source.Kind, spec.Source.Data = op.Cases().Request()
	for _, name := range op.Cases().Files() {
		spec.Source.Files = append(spec.Source.Files, filepath.Join(dir, name))
	}
	if runtime.Definition != nil {
		spec.CANNTypes = CANNTypes()
	}
	if op.IsTriton() {
		spec.ModuleFile = filepath.Join(dir, op.ModulePath())
		return spec
	}
	for _, entry := range op.Schemas() {
		spec.Schemas = append(spec.Schemas, Schema{Namespace: entry.Namespace, Name: entry.Name, Text: entry.Text})
	}
	return spec
}
