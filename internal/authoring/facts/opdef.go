package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// OpDef is an operator's registration with CANN.
type OpDef struct {
	project.Place
	Name  string
	Ports []Port
	// Chips are the names that AddConfig is given.
	Chips []Fact
}

// Port is an input, an output or an attribute.
type Port struct {
	project.Place
	// Role is "Input", "Output" or "Attr".
	Role, Name string
	// Presence is REQUIRED, OPTIONAL or DYNAMIC, where the code says.
	Presence string
	// Types are a tensor's dtypes, by PyTorch's names where it has them, or an attribute's type.
	Types, Formats []string
	Default        string
	// Config is the variable that holds one chip's own ports, and is empty for those of the operator itself.
	Config string
}

// OpDefOf returns the first OpDef class of the host, or nil.
func OpDefOf(op *project.Operator) *OpDef {
	if !ascendc.UsesOpDef(op) {
		return nil
	}
	for _, s := range parse(op.Project, op.HostFiles()...) {
		for base := range s.root.All("base_class_clause") {
			if slices.ContainsFunc(base.Operands(), func(name *syntax.Node) bool { return ascendc.LastName(name).Text() == "OpDef" }) {
				return readOpDef(s, base.Parent)
			}
		}
	}
	return nil
}

func readOpDef(s source, class *syntax.Node) *OpDef {
	def := &OpDef{Place: s.at(class), Name: class.Field("name").Text()}
	for node := range class.All("call_expression") {
		switch call := ascendc.CallOf(node); {
		case call == nil || len(call.Args) == 0:
		case call.Name == "AddConfig":
			def.Chips = append(def.Chips, Fact{s.at(node), strings.Trim(call.Arg(0).Code(), `"`), conditions(node)})
		case call.Name == "Input" || call.Name == "Output" || call.Name == "Attr":
			def.Ports = append(def.Ports, readPort(s, call))
		}
	}
	return def
}

func readPort(s source, call *ascendc.Call) Port {
	port := Port{Place: s.at(call.Node), Role: call.Name, Name: strings.Trim(call.Arg(0).Code(), `"`)}
	if receiver := call.Receiver.Code(); receiver != "this" {
		port.Config = receiver
	}
	for {
		next := ascendc.CallAround(call.Node)
		if next == nil || next.Receiver != call.Node {
			return port
		}
		switch call = next; call.Name {
		case "ParamType", "AttrType":
			port.Presence = ascendc.LastName(call.Arg(0)).Text()
		case "DataType", "DataTypeList":
			port.Types = items(s, call.Arg(0), func(name string) string {
				if name == "DT_FLOAT" {
					return "float32"
				}
				return cmp.Or(dtype.Name(strings.TrimPrefix(name, "DT_")), name)
			})
		case "Format", "FormatList":
			port.Formats = items(s, call.Arg(0), func(name string) string { return strings.TrimPrefix(name, "FORMAT_") })
		case "Int", "Float", "Bool", "String", "ListInt", "ListFloat", "ListBool", "ListListInt":
			port.Types, port.Default = []string{call.Name}, call.Arg(0).Code()
		}
	}
}

// items returns the distinct names in a list, which may be a variable of the same file.
func items(s source, list *syntax.Node, spell func(string) string) []string {
	if list.Is("identifier") {
		for declarator := range s.root.All("init_declarator") {
			if declarator.Field("declarator").Text() == list.Text() {
				list = declarator.Field("value")
				break
			}
		}
	}
	if !list.Is("initializer_list") {
		return []string{list.Code()}
	}
	var names []string
	for _, item := range list.Operands() {
		if name := spell(strings.TrimPrefix(item.Code(), "ge::")); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
