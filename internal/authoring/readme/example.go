package readme

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

func (w *writer) example() {
	w.Heading(2, w.Say("Example", "使用示例"))
	script := newScript(w.op)
	body, reason := w.statements(script)
	if reason != nil {
		w.Add(w.gap(message.New("there is no example, since %s", reason), "write an example that runs.", "写一个可以运行的示例。"))
		var sites []string
		for _, site := range facts.CallSites(w.op) {
			sites = append(sites, w.Link(site.Place))
		}
		w.List(w.Say("The repository calls the operator in:", "仓库中调用该算子的位置："), sites)
		return
	}
	imports := append([]string{"import torch", "import torch_npu"}, loaders(w.op)...)
	if len(imports) == 2 {
		imports = append(imports, w.Say("# First load the library that registers the operator.", "# 请先加载注册该算子的库。"))
	}
	w.Add(mdtext.Fence("python", script.around(imports, body)))
	if script.entry.Line > 0 {
		w.Add(w.Say("The inputs are those of the case in %s.", "输入取自 %s 的用例。", w.Link(project.Place{Path: w.op.CaseDocumentPath(), Line: script.entry.Line})))
	} else {
		w.Add(w.Inference("the inputs are chosen to fit the design, since there is no test case to take them from.", "没有可用的用例，输入是按设计文档的约束选取的。"))
	}
}

// statements returns the lines that make the inputs and call the operator, or the reason why there are none.
func (w *writer) statements(s *script) (lines []string, reason error) {
	dtypes, _ := supportedDtypes(w.op)
	if tested, _ := w.op.Cases().Dtypes(); tested != nil {
		dtypes = tested
	}
	switch {
	case w.call == nil || !w.op.IsTriton() && !strings.Contains(w.call.Callee, "."):
		return nil, message.Errorf("the operator's name in Python is not known")
	case len(dtypes) == 0:
		return nil, message.Errorf("no design or test-case document says which inputs are valid")
	case s.defines("MAKE_INPUTS") && s.entry.Line == 0:
		return nil, message.Errorf("no case of %s can be read without running it", w.op.CaseDocumentPath())
	case s.defines("MAKE_INPUTS"):
		return w.madeInputs(s, dtypes[0]), nil
	case s.callParameters() != nil && len(s.callParameters()) != len(w.call.Arguments):
		return w.randomInputs(s, "NPU_CALL", s.callParameters(), dtypes)
	}
	return w.randomInputs(s, w.call.Callee, w.call.Arguments, dtypes)
}

// toNPU moves the tensors of a value whose form only running MAKE_INPUTS would show.
const toNPU = `def to_npu(value):
    if isinstance(value, (list, tuple)):
        return [to_npu(item) for item in value]
    return value.npu() if isinstance(value, torch.Tensor) else value

`

// madeInputs calls MAKE_INPUTS, and unpacks what it returns by name where its one return statement shows the form.
func (w *writer) madeInputs(s *script, dtype string) []string {
	arguments := []string{spec.Tuple(s.entry.Shape), "torch." + dtype}
	for _, name := range s.entry.Params {
		arguments = append(arguments, name+"="+s.params[name])
	}
	made := "MAKE_INPUTS(" + strings.Join(arguments, ", ") + ")"
	callee, taken := w.call.Callee, w.call.Arguments
	if s.defines("NPU_CALL") {
		callee, taken = "NPU_CALL", s.callParameters()
	}
	if count := s.tupleReturnedBy("MAKE_INPUTS"); count > 0 && count <= len(taken) {
		var names, passed []string
		for _, a := range taken[:count] {
			names, passed = append(names, variable(a.Name)), append(passed, pass(a, a.KeywordOnly, moved(a)))
		}
		if count == 1 {
			names[0] = "(" + names[0] + ",)"
		}
		return []string{strings.Join(names, ", ") + " = " + made, w.callLine(callee, passed)}
	}
	lines := []string{toNPU, "inputs = " + made, "if not isinstance(inputs, (list, tuple, dict)):\n    inputs = [inputs]"}
	if taken == nil {
		return append(lines, w.callLine(callee, []string{"*to_npu(inputs)"}))
	}
	var names []string
	for _, a := range taken {
		names = append(names, `"`+a.Name+`"`)
	}
	return append(lines,
		"if not isinstance(inputs, dict):\n    inputs = dict(zip(["+strings.Join(names, ", ")+"], inputs))",
		w.callLine(callee, []string{"**{name: to_npu(value) for name, value in inputs.items()}"}))
}

// moved returns the expression that puts an argument on the device.
func moved(a schema.Argument) string {
	name, hasTensors := variable(a.Name), strings.Contains(a.Type, "Tensor")
	switch {
	case a.Type == "Tensor" && a.Default == "":
		return name + ".npu()"
	case a.Type == "Tensor[]":
		return "[t.npu() for t in " + name + "]"
	case hasTensors && (strings.Contains(strings.ToLower(a.Type), "list") || strings.Contains(a.Type, "[]")):
		return name + " and [t if t is None else t.npu() for t in " + name + "]"
	case hasTensors || a.Type == "" && (a.Default == "" || a.Default == "None"):
		return name + ".npu() if torch.is_tensor(" + name + ") else " + name
	}
	return name
}

func (w *writer) callLine(callee string, passed []string) string {
	call := callee + "(" + strings.Join(passed, ", ") + ")"
	if len(call) > 100 && len(passed) > 1 {
		call = callee + "(\n    " + strings.Join(passed, ",\n    ") + ",\n)"
	}
	if w.call.Result == "None" {
		return call
	}
	return "result = " + call
}

func pass(a schema.Argument, byName bool, value string) string {
	if byName {
		return a.Name + "=" + value
	}
	return value
}

// variable returns a name for an argument that Python allows and the example does not need otherwise.
func variable(name string) string {
	if spec.IsKeyword(name) || name == "torch" {
		return name + "_"
	}
	return name
}

// loaders returns the imports that make the operator available.
func loaders(op *project.Operator) []string {
	if op.IsTriton() {
		return []string{"from " + project.DottedName(op.ImportPath()) + " import " + op.Name}
	}
	var imports []string
	for _, module := range library.Modules(op) {
		imports = append(imports, "import "+module)
	}
	return imports
}
