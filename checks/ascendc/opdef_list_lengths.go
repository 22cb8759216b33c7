package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var opDefListLengths = &checks.Rule{
	ID:       "ascendc/opdef-list-lengths",
	Severity: checks.Error,
	Summary:  "The `DataType`, `Format` and `UnknownShapeFormat` lists of an `OpDef` differ in length",
	Why: "CANN reads these lists by column: the n-th entries of all inputs and outputs make one supported combination. A shorter list makes it " +
		"drop combinations. For `UnknownShapeFormat` it only logs errors, so that is a warning. `DataTypeList`, `FormatList` and lists held in variables or macros are not counted, and each chip's own " +
		"configuration is judged apart.",
	Bad: `-- csrc/scale/op_host/scale_def.cpp --
Scale::Scale(const char *name) : OpDef(name) {
  this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
  this->Output("y").DataType({ge::DT_FLOAT16, ge::DT_BF16}).Format({ge::FORMAT_ND});
}
`,
	Good: `-- csrc/scale/op_host/scale_def.cpp --
Scale::Scale(const char *name) : OpDef(name) {
  this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
  this->Output("y").DataType({ge::DT_FLOAT16, ge::DT_BF16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
}
`,
	Check: inspect.ForSources(checkOpDefs),
}

const unknownShapeFormat = "UnknownShapeFormat"

// opDefList is one brace list of an input or output.
type opDefList struct {
	method    *syntax.Node
	parameter string
	length    int
}

// configuration tells apart the ports whose lists need not agree.
type configuration struct {
	object  string
	filling int
	block   *syntax.Node
}

func checkOpDefs(pass *inspect.Pass) {
	for _, name := range pass.Sources {
		if !project.IsCpp(name) {
			continue
		}
		if text, _ := pass.Project.Text(name); !strings.Contains(text, "Format") || len(pass.Project.OpDefsIn(name)) == 0 {
			continue
		}
		for function := range pass.Project.Syntax(name).Root.All("function_definition") {
			if function.Broken {
				pass.Unchecked(name, function.Line, message.New(kernel.DoesNotParse))
			}
		}
		for _, def := range pass.Project.OpDefsIn(name) {
			for _, lists := range configurations(def) {
				reportLengths(pass, name, lists)
			}
		}
	}
}

// configurations groups the lists that are spelled out by the object that they configure and the block or #if branch that holds them.
func configurations(def *opdef.Def) map[configuration][]opDefList {
	groups := map[configuration][]opDefList{}
	for _, port := range def.Ports {
		statement := port.Node.Enclosing("expression_statement")
		if function := statement.Enclosing("function_definition"); function == nil || function.Broken {
			continue
		}
		key := configuration{port.Config, port.Filling, statement.Parent}
		for _, list := range []opdef.List{port.Dtypes, port.Formats, port.UnknownShapeFormats} {
			if list.Literal && !list.Free {
				groups[key] = append(groups[key], opDefList{list.Method, port.Name, len(list.Items)})
			}
		}
	}
	return groups
}

// usualLength returns the commonest length. UnknownShapeFormat lists decide only where there are no others.
func usualLength(lists []opDefList) (usual int) {
	if deciding := slices.DeleteFunc(slices.Clone(lists), func(l opDefList) bool { return l.method.Text() == unknownShapeFormat }); len(deciding) > 0 {
		lists = deciding
	}
	votes := map[int]int{}
	for _, list := range lists {
		if votes[list.length]++; votes[list.length] > votes[usual] {
			usual = list.length
		}
	}
	return usual
}

func reportLengths(pass *inspect.Pass, name string, lists []opDefList) {
	usual := usualLength(lists)
	for _, list := range lists {
		if list.length == usual {
			continue
		}
		method, harm, doubt := list.method.Text(), message.New("CANN cannot pair them up"), inspect.Certain
		if method == unknownShapeFormat {
			harm, doubt = message.New("CANN logs errors when it loads the operator"), inspect.AtMostWarning
		}
		pass.Report(inspect.Issue{
			Path: name, Line: list.method.Line, Column: list.method.Column(), Key: list.parameter + " " + method, Doubt: doubt,
			Message: message.New("the %s list of %q has length %d where the others have %d, so %s", method, list.parameter, list.length, usual, harm),
			Help:    message.New("give it %d entries, one for each supported combination, repeating a value that does not vary", usual),
		})
	}
}
