package design

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// HostValue is a value that host code gives to its bufferCoefficient.
type HostValue struct {
	Value int64
	// File is an index into the files that were searched.
	File, Line int
}

// HostCoefficients returns the values that the host's bufferCoefficient can end up with for a dtype.
// It returns none if there is no such variable, or if any of them cannot be worked out.
func HostCoefficients(files []*syntax.File, dtypeName string) []HostValue {
	h := host{dtype: dtypeName, writes: map[string][]write{}, functions: map[string]*syntax.Node{}, current: map[string][]HostValue{}}
	var names []string
	for i, file := range files {
		for node := range file.Root.All("init_declarator", "assignment_expression", "preproc_def", "function_definition") {
			target, value := node.Field("declarator"), node.Field("value")
			switch node.Kind {
			case "function_definition":
				h.functions[target.Field("declarator").Text()] = node
				continue
			case "assignment_expression":
				target, value = node.Field("left"), node.Field("right")
			case "preproc_def":
				target = node.Field("name")
			}
			name := target.Text()
			if h.writes[name] == nil && slices.Contains([]string{"buffercoefficient", "buffercoeff", "buffercoef", "kbuffercoefficient"}, markdown.Squeeze(name)) {
				names = append(names, name)
			}
			h.writes[name] = append(h.writes[name], write{node, value, i})
		}
	}
	var values []HostValue
	for _, name := range names {
		found := h.variable(name)
		if found == nil {
			return nil
		}
		values = append(values, found...)
	}
	return values
}

type write struct {
	node, value *syntax.Node
	file        int
}

// host evaluates integer expressions for one dtype. A dtype is a number too, so that it can be compared.
type host struct {
	dtype     string
	writes    map[string][]write
	functions map[string]*syntax.Node
	// current holds the variables that are being worked out, with the value that each has so far.
	current map[string][]HostValue
	steps   int
}

const maxHostSteps = 2000

// variable follows the writes to a name in source order.
func (h *host) variable(name string) []HostValue {
	if sofar, open := h.current[name]; open {
		return sofar
	}
	defer delete(h.current, name)
	var done, values []HostValue
	var function *syntax.Node
	for _, w := range h.writes[name] {
		if enclosing := w.node.Enclosing("function_definition"); enclosing != function {
			done, values, function = append(done, values...), nil, enclosing
		}
		h.current[name] = values
		reached, certain := h.reaches(w.node)
		if certain && !reached {
			continue
		}
		value, ok := h.eval(w.value)
		if operator := strings.TrimSuffix(w.node.Field("operator").Text(), "="); operator != "" {
			if ok = ok && len(values) == 1; ok {
				value, ok = apply(operator, values[0].Value, value)
			}
		}
		if !ok || w.node.Enclosing("for_statement", "while_statement", "for_range_loop") != nil {
			return nil
		}
		if certain {
			values = nil
		}
		values = append(values, HostValue{value, w.file, w.node.Line})
	}
	return append(done, values...)
}

// reaches works out the conditions around a statement.
func (h *host) reaches(node *syntax.Node) (reached, certain bool) {
	certain = true
	for ; node.Parent != nil && !node.Is("function_definition"); node = node.Parent {
		taken, known := true, true
		switch parent := node.Parent; {
		case parent.Is("if_statement") && node.FieldName != "condition":
			var value int64
			value, known = h.eval(parent.Field("condition"))
			taken = (value != 0) == (node.FieldName == "consequence")
		case parent.Is("case_statement"):
			taken, known = h.takesCase(parent)
		case parent.Is("preproc_if", "preproc_else", "preproc_elif") || parent.Is("preproc_ifdef") && parent.Parent.Parent != nil:
			known = false
		}
		if known && !taken {
			return false, true
		}
		certain = certain && known
	}
	return true, certain
}

func (h *host) takesCase(label *syntax.Node) (taken, known bool) {
	subject, known := h.eval(label.Enclosing("switch_statement").Field("condition"))
	cases := label.Parent.Operands()
	start := slices.IndexFunc(cases, func(c *syntax.Node) bool { return c.Field("value") == nil })
	for i, c := range cases {
		if c.Field("value") != nil {
			value, ok := h.eval(c.Field("value"))
			if known = known && ok; value == subject {
				start = i
			}
		}
	}
	// A label without statements falls through to the next.
	for start >= 0 && start < len(cases)-1 && len(cases[start].Operands()) == 1 && cases[start].Field("value") != nil {
		start++
	}
	return start >= 0 && cases[start] == label, known
}

func (h *host) eval(node *syntax.Node) (int64, bool) {
	if h.steps++; node == nil || node.Broken || h.steps > maxHostSteps {
		return 0, false
	}
	switch node.Kind {
	case "number_literal", "preproc_arg":
		text, _, _ := strings.Cut(node.Text(), "//")
		value, err := strconv.ParseInt(strings.Trim(text, " ()uUlL"), 0, 64)
		return value, err == nil
	case "parenthesized_expression", "condition_clause", "initializer_list", "argument_list":
		if operands := node.Operands(); len(operands) == 1 {
			return h.eval(operands[0])
		}
	case "cast_expression":
		return h.eval(node.Field("value"))
	case "sizeof_expression":
		name := dtype.Name(strings.Trim(strings.TrimPrefix(node.Text(), "sizeof"), " ()"))
		return dtype.Size(name), name != ""
	case "unary_expression":
		value, ok := h.eval(node.Field("argument"))
		return truth(value == 0), ok && node.Field("operator").Text() == "!"
	case "binary_expression":
		left, leftOK := h.eval(node.Field("left"))
		right, rightOK := h.eval(node.Field("right"))
		value, ok := apply(node.Field("operator").Text(), left, right)
		return value, ok && leftOK && rightOK
	case "conditional_expression":
		if condition, ok := h.eval(node.Field("condition")); ok && condition != 0 {
			return h.eval(node.Field("consequence"))
		} else if ok {
			return h.eval(node.Field("alternative"))
		}
	case "call_expression":
		return h.call(node)
	case "identifier", "qualified_identifier":
		return h.name(node.Text())
	}
	return 0, false
}

func (h *host) name(name string) (int64, bool) {
	last := name[strings.LastIndexByte(name, ':')+1:]
	if constant := dtype.Name(strings.TrimPrefix(last, "k")); constant != "" && h.writes[name] == nil {
		return dtypeCode(constant), true
	}
	if values := h.variable(name); len(values) == 1 {
		return values[0].Value, true
	}
	if formula.IsElementSize(name) {
		return dtype.Size(h.dtype), true
	}
	return dtypeCode(h.dtype), slices.Contains([]string{"dtype", "datatype", "scalartype"}, markdown.Squeeze(name))
}

func (h *host) call(node *syntax.Node) (int64, bool) {
	function := node.Field("function")
	if strings.HasPrefix(function.Text(), "static_cast<") {
		return h.eval(node.Field("arguments"))
	}
	switch function.Field("field").Text() {
	case "element_size", "itemsize":
		return dtype.Size(h.dtype), true
	case "scalar_type", "dtype", "GetDataType":
		return dtypeCode(h.dtype), true
	}
	for statement := range h.functions[function.Text()].All("return_statement") {
		switch reached, certain := h.reaches(statement); {
		case !certain || len(statement.Operands()) != 1:
			return 0, false
		case reached:
			return h.eval(statement.Operands()[0])
		}
	}
	return 0, false
}

// dtypeCode gives each dtype a number that no size has.
func dtypeCode(name string) int64 {
	var sum int64
	for _, c := range name {
		sum = (sum*131 + int64(c)) % (1 << 40)
	}
	return -sum
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func apply(operator string, a, b int64) (int64, bool) {
	switch operator {
	case "+":
		return a + b, true
	case "-":
		return a - b, true
	case "*":
		return a * b, true
	case "/":
		return a / max(b, 1), b > 0
	case "==", "!=":
		// A dtype cannot be compared with a plain number, such as a code of the host's own.
		return truth((a == b) == (operator == "==")), (a < 0) == (b < 0)
	case "<", ">=":
		return truth((a < b) == (operator == "<")), true
	case ">", "<=":
		return truth((a > b) == (operator == ">")), true
	case "&&":
		return truth(a != 0 && b != 0), true
	case "||":
		return truth(a != 0 || b != 0), true
	}
	return 0, false
}
