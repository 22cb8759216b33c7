package worked

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

func (w *walker) eval(node *syntax.Node) integer.Value {
	if w.steps++; node == nil || node.Broken || w.steps > maxSteps {
		return integer.Value{}
	}
	switch node.Kind {
	case "identifier", "qualified_identifier", "template_function":
		return w.name(node)
	case "field_expression":
		return w.field(node)
	case "call_expression", "call":
		return w.call(node)
	case "assignment_expression", "assignment", "augmented_assignment":
		return w.assignment(node)
	case "update_expression":
		return w.assign(node.Field("argument"), integer.Combine(node.Field("operator").Text()[:1], w.eval(node.Field("argument")), integer.Exactly(1)))
	case "binary_expression":
		return integer.Fold(node, w.operand)
	case "pointer_expression":
		return w.eval(node.Field("argument"))
	case "cast_expression":
		return w.eval(node.Field("value"))
	case "preproc_defined":
		if _, isDefined := w.macros()[node.First().Text()]; isDefined {
			return integer.Truth(true)
		}
	case "null", "nullptr":
		return integer.Exactly(0)
	case "preproc_arg":
		return integer.Literal(strings.Trim(strings.Split(node.Text(), "//")[0], " ()"))
	case "sizeof_expression":
		if t := w.dtypeOf(strings.Trim(strings.TrimPrefix(node.Text(), "sizeof"), " ()")); t.Bits >= 8 {
			return integer.Exactly(int64(t.Bits / 8))
		}
	case "subscript_expression":
		return w.size(w.eval(node.Field("argument")), w.eval(node.Field("indices").First()))
	}
	if w.op.IsTriton() {
		return w.python(node)
	}
	return integer.Fold(node, w.eval)
}

// operand lets two inputs be equal where their shapes are.
func (w *walker) operand(node *syntax.Node) integer.Value {
	value := w.eval(node)
	if shape := w.shapeOf(value); shape != nil {
		return integer.Enumerator(fmt.Sprint(shape))
	}
	return value
}

func (w *walker) python(node *syntax.Node) integer.Value {
	operands := node.Operands()
	switch operator := cmp.Or(node.Field("operator"), node.Field("operators")).Text(); {
	case node.Is("integer"):
		return integer.Literal(strings.ReplaceAll(node.Text(), "_", ""))
	case node.Is("true", "false"):
		return integer.Truth(node.Is("true"))
	case node.Is("parenthesized_expression", "tuple") && len(operands) == 1:
		return w.eval(operands[0])
	case node.Is("unary_operator") && operator == "-":
		return integer.Combine("-", integer.Exactly(0), w.eval(operands[0]))
	case node.Is("not_operator"):
		return integer.Combine("==", w.eval(operands[0]), integer.Exactly(0))
	case node.Is("binary_operator", "comparison_operator", "boolean_operator") && len(operands) == 2:
		return combinePython(operator, w.operand(operands[0]), w.operand(operands[1]))
	case node.Is("conditional_expression") && len(operands) == 3:
		if condition := w.eval(operands[1]); condition.Exact {
			return w.eval(operands[map[bool]int{true: 0, false: 2}[condition.IsTrue()]])
		}
	case node.Is("attribute") && nameOf(node) == "shape":
		return w.eval(node.Field("object"))
	case node.Is("subscript") && strings.Contains(node.Field("subscript").Text(), "num_vectorcore"):
		return integer.Exactly(int64(w.chip().VectorCores))
	case node.Is("subscript") && strings.Contains(node.Field("subscript").Text(), "num_aicore"):
		return integer.Exactly(int64(w.chip().CubeCores))
	case node.Is("subscript"):
		return w.size(w.eval(node.Field("value")), w.eval(node.Field("subscript")))
	}
	return integer.Value{}
}

func combinePython(operator string, a, b integer.Value) integer.Value {
	if operator == "/" || (operator == "//" || operator == "%") && (a.N < 0 || b.N < 0) { // C++ rounds those otherwise
		return integer.Value{}
	}
	return integer.Combine(cmp.Or(map[string]string{"//": "/", "and": "&&", "or": "||"}[operator], operator), a, b)
}

// size returns an axis of an input. A negative one counts from the end.
func (w *walker) size(tensor, axis integer.Value) integer.Value {
	shape := w.shapeOf(tensor)
	rank := int64(len(shape))
	if !axis.Exact || axis.N < -rank || axis.N >= rank {
		return integer.Value{}
	}
	return integer.Exactly(shape[(axis.N+rank)%rank])
}

func (w *walker) name(node *syntax.Node) integer.Value {
	if naming.Contains(node.Text(), "is_same", "IsSameType") {
		return w.isSameType(node)
	}
	name := nameOf(node)
	if value, isLocal := w.frame.locals[name]; isLocal && node.Is("identifier") {
		return value
	} else if value, isMember := w.members[name]; isMember {
		return value
	}
	if value, isDefined := w.macros()[name]; isDefined {
		return integer.Exactly(value)
	}
	definitions := w.constants[name]
	if own := xslices.Filter(definitions, func(each *syntax.Node) bool { return each.File() == node.File() }); len(own) > 0 {
		definitions = own
	}
	if len(definitions) > 0 && w.depth < maxDepth && !slices.ContainsFunc(definitions, func(each *syntax.Node) bool { return each.Text() != definitions[0].Text() }) {
		w.depth++
		defer func() { w.depth-- }()
		return w.eval(definitions[0])
	}
	byATen := xslices.Find(dtype.All(), func(t dtype.Type) bool { return t.ATen == name })
	if named := cmp.Or(dtype.OfGE(name).Name, byATen.Name); named != "" {
		return integer.Enumerator(named)
	}
	return integer.Value{}
}

// macros are those by which a kernel asks for the A2 and the A3. For other chips they are left unknown.
func (w *walker) macros() map[string]int64 {
	if family := w.chip().Family; w.core == nil || family != chip.A2 && family != chip.A3 {
		return nil
	}
	return map[string]int64{"__CCE_AICORE__": 220, "__NPU_ARCH__": 2201}
}

func (w *walker) field(node *syntax.Node) integer.Value {
	name := nameOf(node)
	if node.Field("argument").Is("this") {
		return w.members[name]
	}
	value, isSet := w.fields[name]
	// An OpDef may have asked the platform when it was compiled.
	switch squeezed := markdown.Squeeze(name); {
	case isSet || !strings.Contains(strings.ToLower(node.Field("argument").Text()), "compileinfo"):
	case slices.Contains([]string{"corenum", "totalcorenum", "aivnum", "vectorcorenum"}, squeezed):
		return integer.Exactly(int64(w.chip().VectorCores))
	case slices.Contains([]string{"ubsize", "ubsizeplatform"}, squeezed):
		return integer.Exactly(w.chip().ReportedUB())
	}
	return value
}

func (w *walker) assignment(node *syntax.Node) integer.Value {
	target, formula := node.Field("left"), node.Field("right")
	value := w.eval(formula)
	if target.Is("pattern_list", "tuple_pattern") {
		shape := w.shapeOf(value)
		w.refused = w.refused || shape != nil && len(shape) != len(target.Operands()) && w.doubts == 0
		for axis, each := range target.Operands() {
			w.assign(each, w.size(value, integer.Exactly(int64(axis))))
		}
		return integer.Value{}
	}
	if operator := strings.TrimSuffix(node.Field("operator").Text(), "="); operator != "" && w.op.IsTriton() {
		value, formula = combinePython(operator, w.eval(target), value), node
	} else if operator != "" {
		value, formula = integer.Combine(operator, w.eval(target), value), node
	}
	if value = w.assign(target, value); node.FieldName != "update" && !target.Is("subscript_expression") {
		w.note(nameOf(target), formula, value)
	}
	return value
}

func (w *walker) assign(target *syntax.Node, value integer.Value) integer.Value {
	if target = target.Bare(); target.Is("pointer_expression") {
		target = target.Field("argument")
	}
	name := nameOf(target)
	_, isLocal := w.frame.locals[name]
	switch value = w.certain(value); {
	case target.Is("field_expression") && !target.Field("argument").Is("this"):
		w.fields[name] = value
	case target.Is("identifier") && (isLocal || w.op.IsTriton()):
		w.frame.locals[name] = value
	case target.Is("identifier", "field_expression"):
		w.members[name] = value
	}
	return value
}

// dtypeOf returns the type with a name in the code. CANN defines DTYPE_X as that of the input x.
func (w *walker) dtypeOf(name string) dtype.Type {
	if def := w.op.OpDef(); def != nil && len(def.Ports) > 0 && name == "DTYPE_"+strings.ToUpper(def.Ports[0].Name) {
		return dtype.Of(w.example.Dtype)
	} else if bound, isBound := w.types[name]; isBound {
		return dtype.Of(bound)
	}
	return dtype.OfCpp(name)
}

func (w *walker) isSameType(node *syntax.Node) integer.Value {
	for list := range node.All("template_argument_list") {
		if types := xslices.Map(list.Operands(), func(t *syntax.Node) string { return w.dtypeOf(t.Text()).Name }); len(types) == 2 && !slices.Contains(types, "") {
			return integer.Truth(types[0] == types[1])
		}
	}
	return integer.Value{}
}

// bind gives the parameters of a template the arguments that a type or a callee has.
func (w *walker) bind(template, use *syntax.Node) {
	var arguments []*syntax.Node
	for list := range use.All("template_argument_list") {
		arguments = list.Operands()
		break
	}
	if !template.Is("template_declaration") || arguments == nil {
		return
	}
	types := xslices.Map(arguments, func(each *syntax.Node) string { return w.dtypeOf(each.Text()).Name })
	for i, parameter := range template.Field("parameters").Operands() {
		if strings.Contains(parameter.Kind, "type_parameter") {
			w.types[nameOf(parameter)] = xslices.At(types, i)
		} else {
			w.members[nameOf(parameter)] = w.eval(cmp.Or(xslices.At(arguments, i), parameter.Field("default_value")))
		}
	}
}
