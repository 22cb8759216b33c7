package docs

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// lacksWrapper reports whether a name such as "package.ops.scale" leads nowhere.
func lacksWrapper(op *project.Operator, callee string, c callable) bool {
	parts := strings.Split(callee, ".")
	if len(parts) < 2 || parts[len(parts)-1] != c.Name || parts[0] == "torch" || parts[0] == "torch_npu" || parts[0] == c.Namespace {
		return false
	}
	for _, name := range op.Root().FrameworkFiles() {
		if text, _ := op.Project.Text(name); strings.Contains(text, "PYBIND11_MODULE") {
			return false
		}
	}
	return !packageSays(op.Project, parts[0], c.Name, "= torch.ops", "__getattr__", "setattr(", "import *")
}

// hasWrapper reports whether a signature may be that of a Python function in front of the schema.
func hasWrapper(op *project.Operator, s *signature.Signature) bool {
	top, _, dotted := strings.Cut(s.Callee, ".")
	if !dotted {
		top, _, _ = strings.Cut(op.Readme().Title.Text, ".")
	}
	return top == "torch_npu" || top != "torch" && project.Cached(op.Project, op.ReadmePath(), "wrapper "+top+"."+s.Name, func() bool {
		return packageSays(op.Project, top, "def "+s.Name+"(")
	})
}

// packageSays reports whether a module of the Python package has one of the texts. No name means any package.
func packageSays(p *project.Project, name string, texts ...string) bool {
	return slices.ContainsFunc(p.Files.Paths(), func(file string) bool {
		if !project.IsPython(file) || name != "" && project.Stem(file) != name && !strings.Contains("/"+file, "/"+name+"/") || project.IsTest(file) {
			return false
		}
		data, _ := p.Files.ReadFile(file) // a module that cannot be read is no concern of the README
		return naming.Contains(string(data), texts...)
	})
}
