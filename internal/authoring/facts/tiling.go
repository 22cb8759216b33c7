package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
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
			if fact := s.fact(node); !node.Broken && !slices.ContainsFunc(*list, fact.equal) {
				*list = append(*list, fact)
			}
		}
	}
	files := parse(op.Project, op.HostFiles()...)
	if op.Module != "" {
		files = parse(op.Project, op.Module)
	}
	for _, step := range derivation(files, results) {
		switch fact := step.fact(step.root); {
		case slices.ContainsFunc(slices.Concat(host.Platform, host.Workspace, host.Stores), func(other Fact) bool { return other.Place == fact.Place }):
		case step.root.Enclosing("function_definition") == nil || strings.Contains(step.root.Enclosing("declaration").Text(), "constexpr"):
			host.Constants = append(host.Constants, fact)
		default:
			host.Steps = append(host.Steps, fact)
		}
	}
	host.Fields = tilingFields(op)
	return host
}

func (f Fact) equal(other Fact) bool { return f.Place == other.Place && f.Code == other.Code }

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
		ascendc.HasPrefix(callee, "EXEC_KERNEL_CMD", "EXEC_NPU_CMD", "ACLRT_LAUNCH_KERNEL", "aclrtlaunch_") && node.FieldName != "function",
		strings.Contains(callee, "<<<"),
		name == "SetBlockDim", name == "SetTilingKey":
		return &h.Launches
	case ascendc.HasPrefix(name, "GetCoreNum", "GetCoreMemSize", "GetSocVersion", "GetCurNpuArch", "get_device_properties", "get_vectorcore_num"):
		return &h.Platform
	case strings.HasPrefix(name, "set_") && node.Is("call_expression") && node.Field("function").Is("field_expression"):
		return &h.Stores
	case ascendc.HasPrefix(callee, "at::empty", "at::zeros", "torch::empty", "torch::zeros", "torch.empty", "torch.zeros"),
		slices.Contains([]string{"new_empty", "SetOutputDataType", "SetDim", "SetDimNum"}, name),
		name == "GetOutputShape" && strings.Contains(ascendc.FunctionName(node), "Infer"):
		return &h.Outputs
	}
	return nil
}

// derivation returns, in source order, the assignments on which the results depend.
// It follows names: within a function for its own variables, and across the host for the others.
func derivation(files []source, results []*syntax.Node) []source {
	type variable struct {
		function *syntax.Node
		name     string
	}
	local := map[variable]bool{}
	variableOf := func(word *syntax.Node) variable {
		if v := (variable{word.Enclosing("function_definition"), word.Text()}); local[v] {
			return v
		}
		return variable{name: word.Text()}
	}
	var all []source
	writes := map[variable][]*syntax.Node{}
	for _, s := range files {
		for node := range s.root.All("parameter_declaration", "declaration", "assignment", "parameters") {
			for _, child := range node.Children {
				if node.Is("parameters") || child.FieldName == "declarator" || child.FieldName == "left" {
					for word := range cmp.Or(child.Field("declarator"), child.Field("name"), child).All("identifier") {
						local[variable{node.Enclosing("function_definition"), word.Text()}] = true
					}
				}
			}
		}
		for node := range s.root.All("init_declarator", "assignment_expression", "assignment", "augmented_assignment") {
			if node.Broken || node.Parent.Is("for_statement") || node.Parent.FieldName == "initializer" {
				continue
			}
			all = append(all, source{s.path, node})
			target := cmp.Or(node.Field("left"), node.Field("declarator"))
			for word := range cmp.Or(target.Field("field"), target.Field("argument"), target).All("identifier", "field_identifier") {
				writes[variableOf(word)] = append(writes[variableOf(word)], node)
			}
		}
	}
	needed := map[*syntax.Node]bool{}
	for queue := slices.Clone(results); len(queue) > 0; queue = queue[1:] {
		for word := range queue[0].All("identifier", "field_identifier") {
			for _, write := range writes[variableOf(word)] {
				needed[write], queue = true, append(queue, write)
				// A value also depends on what decides whether it is assigned.
				for branch := write.Enclosing("if_statement", "while_statement"); branch != nil; branch = branch.Enclosing("if_statement", "while_statement") {
					queue = append(queue, branch.Field("condition"))
				}
			}
			delete(writes, variableOf(word))
		}
	}
	return slices.DeleteFunc(all, func(s source) bool { return !needed[s.root] })
}

// tilingFields reads CANN's macros from tokens, since they do not parse as C++, and a plain struct from the tree.
func tilingFields(op *project.Operator) []Fact {
	var fields []Fact
	for _, name := range slices.Concat(op.HostFiles(), op.KernelFiles()) {
		text, _ := op.Project.Text(name)
		var owner string
		var macro syntax.Token
		for token := range syntax.CppTokens(text) {
			if token.Kind == syntax.Word && ascendc.HasPrefix(token.Text, "BEGIN_TILING_DATA_DEF", "TILING_DATA_FIELD_DEF") {
				macro = token
			}
			if macro.Text == "" || token.Text != ")" {
				continue
			}
			_, inside, _ := strings.Cut(text[macro.Start:token.Start], "(")
			switch parts := strings.Fields(strings.ReplaceAll(inside, ",", " ")); {
			case len(parts) == 1:
				owner = parts[0]
			case len(parts) == 3 && strings.HasSuffix(macro.Text, "_ARR"):
				fields = append(fields, field(name, macro.Line, parts[0], owner, parts[2]+"["+parts[1]+"]"))
			case len(parts) > 1:
				fields = append(fields, field(name, macro.Line, strings.Join(parts[:len(parts)-1], " "), owner, parts[len(parts)-1]))
			}
			macro = syntax.Token{}
		}
		for _, s := range parse(op.Project, name) {
			for member := range s.root.All("field_declaration") {
				if owner := member.Parent.Parent; owner.Is("struct_specifier") && strings.HasSuffix(owner.Field("name").Text(), "TilingData") && !member.Broken {
					fields = append(fields, field(name, member.Line, member.Field("type").Code(), owner.Field("name").Text(), member.Field("declarator").Code()))
				}
			}
		}
	}
	return fields
}

func field(path string, line int, kind, owner, name string) Fact {
	return Fact{Place: project.Place{Path: path, Line: line}, Code: kind + " " + owner + "::" + name}
}
