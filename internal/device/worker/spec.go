package worker

import (
	"path"
	"path/filepath"

	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/project"
)

// Spec is all that Python is told about an operator. As JSON, it is what opdev_worker.spec reads.
type Spec struct {
	Name     string   `json:"name"`
	Document Document `json:"document"`
	Schemas  []Schema `json:"schemas"`
	// ModuleFile is the absolute path of a Triton operator's module.
	ModuleFile string `json:"module_file"`
	// SourcePath is put at the end of sys.path, for a document that imports from its repository.
	SourcePath []string `json:"source_path"`
	// MaxCaseBytes lets Python refuse a case before it takes the memory.
	MaxCaseBytes int64 `json:"max_case_bytes"`

	Device     string   `json:"device"`
	PythonPath []string `json:"python_path"`
	Bridge     string   `json:"bridge"`
	Libraries  []string `json:"libraries"`
	Imports    []string `json:"imports"`
	Packages   []string `json:"packages"`
	Made       []string `json:"made"`
	Module     string   `json:"module"`
}

// Document is the Python of a test-case document. Path is absolute.
type Document struct {
	Path   string            `json:"path"`
	Fences []testcases.Fence `json:"fences"`
}

// Schema is one m.def of the operator.
type Schema struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Text      string `json:"text"`
}

// Describe returns the spec of an operator whose tree is at dir. A document that is absent has no fences.
func Describe(op *project.Operator, dir string, runtime Runtime) Spec {
	spec := Spec{
		Name:         op.Name,
		Document:     Document{Path: filepath.Join(dir, op.CasesPath())},
		SourcePath:   []string{filepath.Join(dir, path.Dir(op.CasesPath())), filepath.Join(dir, op.Root().Dir), dir},
		MaxCaseBytes: maxCaseBytes,
		Device:       runtime.Device,
		PythonPath:   runtime.PythonPath,
		Bridge:       runtime.Bridge,
		Libraries:    runtime.Libraries,
		Imports:      runtime.Imports,
		Packages:     runtime.Packages,
		Made:         runtime.Made,
		Module:       runtime.Module,
	}
	if document := op.Cases(); document != nil {
		spec.Document.Fences = document.Fences
	}
	if op.Module != "" {
		spec.ModuleFile = filepath.Join(dir, op.Module)
		return spec
	}
	for _, entry := range op.Schemas() {
		spec.Schemas = append(spec.Schemas, Schema{Namespace: entry.Namespace, Name: entry.Name, Text: entry.Text})
	}
	return spec
}
