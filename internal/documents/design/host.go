package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/integer"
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
	h := host{dtype: dtypeName, writes: map[string][]write{}, functions: map[string]*syntax.Node{}, current: map[string][]write{}}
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
			h.writes[name] = append(h.writes[name], write{node: node, source: value, file: i})
		}
	}
	var values []HostValue
	for _, name := range names {
		found := h.variable(name)
		if found == nil || slices.ContainsFunc(found, func(w write) bool { return !w.value.Exact }) {
			return nil
		}
		for _, w := range found {
			values = append(values, HostValue{w.value.N, w.file, w.node.Line})
		}
	}
	return values
}

type write struct {
	node, source *syntax.Node
	file         int
	// value is what the variable holds after it, once that is worked out.
	value integer.Value
}

// host evaluates integer expressions for one dtype. A dtype is an enumerator, known by its name.
type host struct {
	dtype     string
	writes    map[string][]write
	functions map[string]*syntax.Node
	// current holds the variables that are being worked out, with the value that each has so far.
	current map[string][]write
	steps   int
}

const maxHostSteps = 2000

// variable follows the writes to a name in source order.
func (h *host) variable(name string) []write {
	if sofar, open := h.current[name]; open {
		return sofar
	}
	defer delete(h.current, name)
	var done, values []write
	var function *syntax.Node
	for _, w := range h.writes[name] {
		if enclosing := w.node.Enclosing("function_definition"); enclosing != function {
			done = append(done, values...)
			values, function = nil, enclosing
		}
		h.current[name] = values
		reached := h.reaches(w.node)
		if reached.IsFalse() {
			continue
		}
		w.value = h.eval(w.source)
		if operator := strings.TrimSuffix(w.node.Field("operator").Text(), "="); operator != "" {
			w.value = integer.Combine(operator, only(values), w.value)
		}
		if !w.value.IsKnown() || w.node.Enclosing("for_statement", "while_statement", "for_range_loop") != nil {
			return nil
		}
		if reached.IsTrue() {
			values = nil
		}
		values = append(values, w)
	}
	return append(done, values...)
}

// only returns the value of a variable that can have just one.
func only(values []write) integer.Value {
	if len(values) != 1 {
		return integer.Value{}
	}
	return values[0].value
}

// reaches works out the conditions around a statement.
func (h *host) reaches(node *syntax.Node) integer.Value {
	reached := integer.Truth(true)
	for ; node.Parent != nil && !node.Is("function_definition") && !reached.IsFalse(); node = node.Parent {
		taken := integer.Truth(true)
		switch parent := node.Parent; {
		case parent.Is("if_statement") && node.FieldName == "consequence":
			taken = h.eval(parent.Field("condition"))
		case parent.Is("if_statement") && node.FieldName == "alternative":
			taken = integer.Combine("==", h.eval(parent.Field("condition")), integer.Exactly(0))
		case parent.Is("case_statement"):
			taken = h.takesCase(parent)
		case parent.Is("preproc_if", "preproc_else", "preproc_elif") || parent.Is("preproc_ifdef") && parent.Parent.Parent != nil:
			taken = integer.Value{}
		}
		reached = integer.Combine("&&", reached, taken)
	}
	return reached
}

func (h *host) takesCase(label *syntax.Node) integer.Value {
	subject := h.eval(label.Enclosing("switch_statement").Field("condition"))
	cases := label.Parent.Operands()
	start := slices.IndexFunc(cases, func(c *syntax.Node) bool { return c.Field("value") == nil })
	for i, c := range cases {
		if c.Field("value") == nil {
			continue
		}
		if matches := integer.Combine("==", subject, h.eval(c.Field("value"))); !matches.Exact {
			return integer.Value{}
		} else if matches.IsTrue() {
			start = i
		}
	}
	// A label without statements falls through to the next.
	for start >= 0 && start < len(cases)-1 && len(cases[start].Operands()) == 1 && cases[start].Field("value") != nil {
		start++
	}
	return integer.Truth(start >= 0 && cases[start] == label)
}

func (h *host) eval(node *syntax.Node) integer.Value {
	h.steps++
	if node == nil || node.Broken || h.steps > maxHostSteps {
		return integer.Value{}
	}
	switch node.Kind {
	case "preproc_arg":
		text, _, _ := strings.Cut(node.Text(), "//")
		return integer.Literal(strings.Trim(text, " ()"))
	case "cast_expression":
		return h.eval(node.Field("value"))
	case "sizeof_expression":
		if name := dtype.Name(strings.Trim(strings.TrimPrefix(node.Text(), "sizeof"), " ()")); name != "" {
			return integer.Exactly(dtype.Size(name))
		}
	case "call_expression":
		return h.call(node)
	case "identifier", "qualified_identifier":
		return h.name(node.Text())
	}
	return integer.Fold(node, h.eval)
}

func (h *host) name(name string) integer.Value {
	last := name[strings.LastIndexByte(name, ':')+1:]
	if constant := dtype.Name(strings.TrimPrefix(last, "k")); constant != "" && h.writes[name] == nil {
		return integer.Enumerator(constant)
	}
	switch value := only(h.variable(name)); {
	case value.IsKnown():
		return value
	case formula.IsElementSize(name):
		return integer.Exactly(dtype.Size(h.dtype))
	case slices.Contains([]string{"dtype", "datatype", "scalartype"}, markdown.Squeeze(name)):
		return integer.Enumerator(h.dtype)
	}
	return integer.Value{}
}

func (h *host) call(node *syntax.Node) integer.Value {
	function := node.Field("function")
	if strings.HasPrefix(function.Text(), "static_cast<") {
		return h.eval(node.Field("arguments"))
	}
	switch function.Field("field").Text() {
	case "element_size", "itemsize":
		return integer.Exactly(dtype.Size(h.dtype))
	case "scalar_type", "dtype", "GetDataType":
		return integer.Enumerator(h.dtype)
	}
	for statement := range h.functions[function.Text()].All("return_statement") {
		switch reached := h.reaches(statement); {
		case !reached.Exact || len(statement.Operands()) != 1:
			return integer.Value{}
		case reached.IsTrue():
			return h.eval(statement.First())
		}
	}
	return integer.Value{}
}
