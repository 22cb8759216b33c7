package catlass

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingName = &checks.Rule{
	ID:       "catlass/missing-name",
	Severity: checks.Error,
	Summary:  "A Catlass operator has no `catlass` in its name",
	Why: "The name is how people and build scripts tell that an operator needs the Catlass headers and `BUILD_CATLASS_MODULE`. " +
		"Operators that the base already has keep their names; a library with another convention switches the rule off. " +
		"For an `OpDef` operator without a design it is a note.",
	Bad: `-- csrc/ops/matmul_add/op_kernel/matmul_add.cpp --
#include "catlass/catlass.hpp"
`,
	Good: `-- csrc/ops/catlass_matmul_add/op_kernel/catlass_matmul_add.cpp --
#include "catlass/catlass.hpp"
`,
	Check: inspect.ForOperators(checkName),
}

func checkName(pass *inspect.Pass) {
	op := pass.Operator
	if op.Workflow() != project.Catlass || strings.Contains(op.Name, "catlass") {
		return
	}
	place, doubt := evidence(op), inspect.Certain
	if op.Kind() == project.KindOpDef && !op.Project.Files.Has(op.DesignPath()) {
		doubt = inspect.AtMostNote
	}
	pass.Report(inspect.Issue{
		Path: place.Path, Line: place.Line, Doubt: doubt,
		Message: message.New("%q is a Catlass operator, and its name does not contain \"catlass\"", op.Name),
		Help:    message.New("rename it, to %q for example", "catlass_"+op.Name),
	})
}

// evidence returns the place that shows the operator to use Catlass: an include, else its design.
func evidence(op *project.Operator) project.Place {
	for _, name := range op.Sources() {
		text, _ := op.Project.Text(name)
		if line := kernel.IncludeLine(text, "catlass/"); line > 0 && project.IsCpp(name) {
			return project.Place{Path: name, Line: line}
		}
	}
	if sources := op.Sources(); len(sources) > 0 && !op.Project.Files.Has(op.DesignPath()) {
		return project.Place{Path: sources[0]}
	}
	return project.Place{Path: op.DesignPath()}
}
