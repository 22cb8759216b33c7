package ascendc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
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

func checkOpDefs(pass *inspect.Pass) {
	for _, name := range pass.Sources {
		if !project.IsCpp(name) {
			continue
		}
		if text, _ := pass.Project.Text(name); !strings.Contains(text, "OpDef") || !strings.Contains(text, "Format") {
			continue
		}
		file := pass.Project.Syntax(name)
		if file == nil {
			continue
		}
		for function := range file.Root.All("function_definition") {
			if function.Broken {
				pass.Unchecked(name, function.Line, message.New(kernel.DoesNotParse))
				continue
			}
			for _, lists := range configurations(function) {
				reportLengths(pass, name, lists)
			}
		}
	}
}

// configurations groups a function's lists by the object that they configure and the block or #if branch that holds them.
func configurations(function *syntax.Node) [][]opDefList {
	type owner struct {
		object string
		block  *syntax.Node
	}
	var groups [][]opDefList
	positions := map[owner]int{}
	for statement := range function.All("expression_statement") {
		var lists []opDefList
		call := kernel.CallOf(statement.First())
		if call != nil && call.Name == "AddConfig" && len(call.Args) > 1 {
			// The object may be filled anew for the next chip.
			delete(positions, owner{call.Args[1].Spelling(), statement.Parent})
		}
		for ; call != nil && call.Name != "Input" && call.Name != "Output"; call = kernel.CallOf(call.Receiver) {
			if slices.Contains([]string{"DataType", "Format", unknownShapeFormat}, call.Name) && isSpelledOut(call.Arg(0)) {
				lists = append(lists, opDefList{method: kernel.LastName(call.Node.Field("function")), length: len(call.Args[0].Operands())})
			}
		}
		if call == nil {
			continue
		}
		key := owner{cmp.Or(call.Receiver.Spelling(), "this"), statement.Parent}
		if _, ok := positions[key]; !ok {
			positions[key], groups = len(groups), append(groups, nil)
		}
		for _, list := range slices.Backward(lists) {
			list.parameter = strings.Trim(call.Arg(0).Text(), `"`)
			groups[positions[key]] = append(groups[positions[key]], list)
		}
	}
	return groups
}

// isSpelledOut reports whether each entry of a brace list is one constant. A variable or a macro may stand for many.
func isSpelledOut(list *syntax.Node) bool {
	return list.Is("initializer_list") && !slices.ContainsFunc(list.Operands(), func(entry *syntax.Node) bool {
		return !kernel.HasPrefix(kernel.LastName(entry).Text(), "DT_", "FORMAT_")
	})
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
