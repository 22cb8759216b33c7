package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// Host is how the host prepares a launch.
type Host struct {
	// Platform are its questions about the chip.
	Platform []Fact
	// Fields are those of the tiling data, and Stores the statements that fill them.
	Fields, Stores []Fact
	// Launches start a kernel, or set its number of cores and its tiling key.
	Launches []Fact
	// Workspace are the statements that name the workspace.
	Workspace []Fact
	// Steps are the assignments on which the checks, the stores, the launches and the workspace depend, and Constants the fixed values among them.
	Steps, Constants []Fact
	// Outputs allocate the results, or infer their shapes and types.
	Outputs []Fact
}

// HostOf reads the host of any workflow.
func HostOf(op *project.Operator) Host {
	var host Host
	sources := hostCode(op)
	var results []*syntax.Node
	type item struct {
		list *[]Fact
		node *syntax.Node
	}
	listed := map[item]bool{}
	for _, s := range sources {
		for node := range s.root.All(checkKinds...) {
			if test, _, _ := checkIn(node); test != nil && !isPlumbing(test) {
				results = append(results, test)
			}
		}
		for node := range s.root.All("call_expression", "call", "assignment_expression", "init_declarator") {
			list := host.listFor(node)
			if list == nil {
				continue
			}
			if list == &host.Platform || list == &host.Outputs {
				node = cmp.Or(node.Enclosing("declaration", "expression_statement", "return_statement"), node)
			} else {
				results = append(results, node)
			}
			if !node.Broken && !listed[item{list, node}] {
				*list, listed[item{list, node}] = append(*list, s.fact(node)), true
			}
		}
	}
	files := parse(op.Project, op.HostFiles()...)
	if op.IsTriton() {
		files = parse(op.Project, op.ModulePath())
	}
	shown := placesOf(slices.Concat(host.Platform, host.Workspace, host.Stores))
	for _, step := range derivation(files, results) {
		switch fact := step.fact(step.root); {
		case shown[fact.Place]:
		case step.root.Enclosing("function_definition") == nil || strings.Contains(step.root.Enclosing("declaration").Text(), "constexpr"):
			host.Constants = append(host.Constants, fact)
		default:
			host.Steps = append(host.Steps, fact)
		}
	}
	host.Fields = tilingFields(op)
	return host
}

// listFor returns the list in which a call or an assignment belongs, or nil.
func (h *Host) listFor(node *syntax.Node) *[]Fact {
	if node.Is("assignment_expression", "init_declarator") {
		switch target := strings.ToLower(cmp.Or(node.Field("left"), node.Field("declarator")).Code()); {
		case strings.Contains(target, "workspace"):
			return &h.Workspace
		case node.Field("left").Is("pointer_expression") && strings.Contains(target, "shape"):
			return &h.Outputs
		case node.Field("left").Is("field_expression") && strings.Contains(strings.ToLower(node.Field("left").Field("argument").Code()), "tiling"):
			return &h.Stores
		}
		return nil
	}
	callee := node.Field("function").Code()
	name := callee[strings.LastIndexAny(callee, ".:>")+1:]
	switch {
	case node.Is("call") && node.Field("function").Is("subscript") && project.LooksLikeLaunch(node),
		naming.HasPrefix(callee, launch.Kernels...) && node.FieldName != "function",
		strings.Contains(callee, launch.Chevrons),
		name == "SetBlockDim", name == "SetTilingKey":
		return &h.Launches
	case naming.HasPrefix(name, "GetCoreNum", "GetCoreMemSize", "GetSocVersion", "GetCurNpuArch", "get_device_properties", "get_vectorcore_num"):
		return &h.Platform
	case strings.HasPrefix(name, "set_") && node.Is("call_expression") && node.Field("function").Is("field_expression"):
		return &h.Stores
	case naming.HasPrefix(callee, "at::empty", "at::zeros", "torch::empty", "torch::zeros", "torch.empty", "torch.zeros"),
		slices.Contains([]string{"new_empty", "SetOutputDataType", "SetDim", "SetDimNum"}, name),
		name == "GetOutputShape" && strings.Contains(ascendc.FunctionName(node), "Infer"):
		return &h.Outputs
	}
	return nil
}
