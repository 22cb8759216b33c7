package worked

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// index has what some files define, by name.
type index struct {
	paths                         map[*syntax.File]string
	functions, constants, records map[string][]*syntax.Node
	kernels                       []*syntax.Node
}

func indexOf(p *project.Project, paths []string) *index {
	x := &index{paths: map[*syntax.File]string{}, functions: map[string][]*syntax.Node{}, constants: map[string][]*syntax.Node{}, records: map[string][]*syntax.Node{}}
	for _, path := range xslices.Distinct(paths) {
		file := p.Syntax(path)
		if file == nil {
			continue
		}
		x.paths[file] = path
		file.Root.Walk(func(node *syntax.Node) bool {
			switch name := nameOf(cmp.Or(node.Field("name"), node.Field("declarator"), node.Field("left"))); {
			case node.Is("function_definition"):
				x.functions[name] = append(x.functions[name], node)
				if project.IsPython(path) && python.IsJitted(node) || !project.IsPython(path) && cpp.IsKernel(node) {
					x.kernels = append(x.kernels, node)
				}
				return false
			case node.Is("class_specifier", "struct_specifier") && node.Field("body") != nil:
				x.records[name] = append(x.records[name], node)
			case node.Is("init_declarator", "preproc_def", "field_declaration", "assignment", "enumerator"):
				if value := cmp.Or(node.Field("value"), node.Field("default_value"), node.Field("right")); value != nil {
					x.constants[name] = append(x.constants[name], value)
				}
			}
			return true
		})
	}
	return x
}

func (x *index) place(node *syntax.Node) project.Place {
	return project.Place{Path: x.paths[node.File()], Line: node.Line}
}

// nameOf returns the bare name in a declarator, a callee or a type.
func nameOf(node *syntax.Node) string {
	if node.Is("parameter_declaration", "type_descriptor") {
		node = cmp.Or(node.Field("declarator"), node.Field("type"))
	}
	for node != nil && !node.Is("identifier", "field_identifier", "type_identifier", "primitive_type", "namespace_identifier") {
		node = cmp.Or(node.Field("declarator"), node.Field("field"), node.Field("attribute"), node.Field("name"), node.First())
	}
	return node.Text()
}

func classOf(function *syntax.Node) string {
	if scope := function.Field("declarator").Field("declarator").Field("scope"); scope != nil {
		return nameOf(scope)
	}
	return nameOf(function.Enclosing("class_specifier", "struct_specifier").Field("name"))
}

func parametersOf(function *syntax.Node) []*syntax.Node {
	declarator := function
	for declarator != nil && declarator.Field("parameters") == nil {
		declarator = cmp.Or(declarator.Field("declarator"), declarator.First())
	}
	return declarator.Field("parameters").Operands()
}

// function returns the one that a call means, or nil. class is that of the object or of the caller, if that is known.
func (x *index) function(name, class string, arguments int, caller *syntax.Node) *syntax.Node {
	found := xslices.Filter(x.functions[name], func(f *syntax.Node) bool { return len(parametersOf(f)) >= arguments })
	for _, closer := range []func(*syntax.Node) bool{
		func(f *syntax.Node) bool { return classOf(f) == class },
		func(f *syntax.Node) bool { return len(parametersOf(f)) == arguments },
		func(f *syntax.Node) bool { return f.File() == caller.File() },
	} {
		if closest := xslices.Filter(found, closer); len(closest) > 0 {
			found = closest
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// kernel returns the one of a name, or else the only one.
func (x *index) kernel(name string) *syntax.Node {
	if named := xslices.Filter(x.kernels, func(k *syntax.Node) bool { return slices.Contains(x.functions[name], k) }); len(named) > 0 {
		return named[0]
	}
	if len(x.kernels) != 1 {
		return nil
	}
	return x.kernels[0]
}

// isHelper reports whether a function only works out a number from its arguments, as one that rounds up does.
func (x *index) isHelper(function *syntax.Node) bool {
	return function != nil && naming.Contains(strings.ToLower(nameOf(cmp.Or(function.Field("name"), function.Field("declarator")))), "ceil", "align", "floor")
}

// hostEntry returns the function in which the host starts: the OpDef's tiling, or the one that Python calls.
func (w *walker) hostEntry(op *project.Operator) *syntax.Node {
	names := []string{op.Name}
	for _, entry := range op.Entries() {
		if entry.Function != "" && entry.Dispatch != "Meta" {
			names = slices.Insert(names, 0, entry.Function[strings.LastIndex(entry.Function, ":")+1:])
		}
	}
	if op.Kind() == project.KindOpDef || op.OpDef() != nil {
		names = nil
		for name, tilings := range w.functions {
			for _, path := range op.HostFiles() {
				if text, _ := op.Project.Text(path); isRegistered(text, name) && len(tilings) == 1 {
					names = append(names, name)
				}
			}
		}
		slices.Sort(names)
	}
	isOnHost := func(f *syntax.Node) bool { return !slices.Contains(w.kernels, f) && !ascendc.OnDevice(f.Field("body")) }
	return xslices.Find(xslices.FlatMap(names, func(name string) []*syntax.Node { return w.functions[name] }), isOnHost)
}

func isRegistered(text, name string) bool {
	return naming.Contains(text, ".Tiling("+name+")", "SetTiling("+name+")", "SetTiling(optiling::"+name+")", ".Tiling(optiling::"+name+")")
}
