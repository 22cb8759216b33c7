package triton

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// scope holds what a function, or one branch of it, has assigned.
type scope struct {
	values map[string]*Value
	outer  *scope
}

func (s *scope) child() *scope { return &scope{values: map[string]*Value{}, outer: s} }

func (s *scope) lookup(name string) *Value {
	for ; s != nil; s = s.outer {
		if v := s.values[name]; v != nil {
			return v
		}
	}
	return nil
}

// function is a def or a lambda with the scope that it closes over.
type function struct {
	node  *syntax.Node
	scope *scope
}

// frame is where in the code a reader is.
type frame struct {
	names *outline
	scope *scope
	// into collects what is seen. It is nil while another function is read for its result alone.
	into     *Function
	inKernel bool
	guard    *Guard
	loop     *Loop
	// depth counts the functions that are being read for their results.
	depth int
}

// reader runs through a module's code in order.
type reader struct {
	builder
	frame
	project *project.Project
	module  *Module
	// pending functions are read after the code around them, whose names they may use.
	pending  []*function
	resolved map[string]*Signature
	// called holds the names that the module calls without a grid, and launched those that it calls with one.
	called, launched map[string]bool
	// hosts are the functions that hold a launch.
	hosts map[*syntax.Node]bool
}

func newReader(p *project.Project, m *Module) *reader {
	return &reader{
		builder: builder{known: map[string]*Value{}}, project: p, module: m,
		resolved: map[string]*Signature{}, called: map[string]bool{}, launched: map[string]bool{}, hosts: map[*syntax.Node]bool{},
	}
}

func (r *reader) readModule() {
	for call := range r.module.Root.All("call") {
		switch callee := call.Field("function"); {
		case callee.Is("identifier"):
			r.called[callee.Text()] = true
		case callee.Is("subscript"):
			r.launched[callee.Field("value").Text()] = true
			for host := call.Enclosing("function_definition"); host != nil && !r.hosts[host]; host = host.Enclosing("function_definition") {
				r.hosts[host] = true
			}
		}
	}
	r.frame = frame{names: r.module.outline, scope: (*scope)(nil).child(), into: &Function{}}
	r.block(r.module.Root)
	for name := range r.names.rebound {
		r.scope.values[name] = r.fresh(Value{Aliases: []string{name}, From: FromUnknown})
	}
	for i := 0; i < len(r.pending); i++ {
		r.readFunction(r.pending[i])
	}
}

// maxKernel bounds a kernel's source, since some rules compare each of its accesses with the others.
const maxKernel = 128 << 10

func (r *reader) readFunction(f *function) {
	signature := r.names.kernels[f.node]
	switch {
	case f.node.Broken:
		r.module.Broken = append(r.module.Broken, f.node)
		return
	case signature == nil && !r.hosts[f.node]:
		return
	case signature != nil && f.node.End-f.node.Start > maxKernel:
		r.project.Refuse(r.module.Path, fmt.Errorf("the kernel %q is longer than the limit of %d KiB; split it or exclude the file", signature.Name, maxKernel>>10))
		return
	}
	r.frame = frame{names: r.names, scope: f.scope.child(), into: &Function{}, inKernel: signature != nil}
	entry := false
	if signature != nil {
		kernel := &Kernel{Signature: signature}
		r.module.Kernels, r.into = append(r.module.Kernels, kernel), &kernel.Function
		entry = r.launched[kernel.Name] || !r.called[kernel.Name] && !returnsValue(f.node)
	}
	params, _ := parameters(f.node)
	for _, param := range params {
		v := Value{Kind: Parameter, Name: param.Name, Form: Unsure, From: FromUnknown}
		switch annotated := typeCalled(strings.TrimPrefix(DottedName(param.Node.Field("type")), "tl.")); {
		case param.Constexpr:
			v.Form, v.Type, v.From = Scalar, Weak, 0
		case entry: // the host can pass no tile, as the caller of a helper can
			v.Form, v.Type, v.From = Scalar, max(Argument, annotated), FromArgument
		}
		r.scope.values[param.Name] = r.fresh(v)
	}
	r.block(f.node.Field("body"))
}

func returnsValue(function *syntax.Node) bool {
	for statement := range function.All("return_statement") {
		if len(statement.Operands()) > 0 {
			return true
		}
	}
	return false
}

// block reads statements, and reports whether they end by leaving the function.
func (r *reader) block(block *syntax.Node) (leaves bool) {
	for _, statement := range block.Operands() {
		leaves = r.statement(statement)
	}
	return leaves
}

func (r *reader) statement(n *syntax.Node) (leaves bool) {
	if n.Broken && !n.Is("decorated_definition", "function_definition", "class_definition") {
		r.module.Broken = append(r.module.Broken, n)
		r.forget(n)
		return false
	}
	switch n.Kind {
	case "expression_statement":
		for _, expression := range n.Operands() {
			r.value(expression)
		}
	case "return_statement":
		r.values(n.Operands())
		r.see(n, r.literal(Literal, "None"))
		return true
	case "raise_statement":
		return true
	case "assert_statement":
		r.into.Assertions = append(r.into.Assertions, r.condition(n.Operands()[0]))
	case "decorated_definition":
		if definition := n.Field("definition"); definition != nil {
			r.statement(definition)
		}
	case "function_definition":
		f := &function{n, r.scope}
		r.pending = append(r.pending, f)
		r.scope.values[n.Field("name").Text()] = r.fresh(Value{Kind: closure, function: f})
	case "class_definition":
		outer := r.scope
		for _, member := range n.Field("body").Operands() {
			r.scope = outer.child() // a method does not see the other members
			r.statement(member)
		}
		r.scope = outer
	case "if_statement":
		return r.branches(append([]*syntax.Node{n}, slices.DeleteFunc(n.Operands(), func(c *syntax.Node) bool { return c.FieldName != "alternative" })...))
	case "for_statement", "while_statement":
		r.readLoop(n)
	case "with_statement":
		for alias := range n.All("as_pattern_target") {
			r.forget(alias.Parent)
		}
		return r.block(n.Field("body"))
	case "block":
		return r.block(n)
	case "try_statement", "match_statement", "case_clause", "except_clause", "else_clause", "finally_clause":
		for _, part := range n.Operands() {
			r.merge(r.aside(func() bool { return r.statement(part) }), r.scope.child())
		}
	}
	return false
}

// aside reads code in a scope of its own, and returns that, or nil if the code leaves the function.
func (r *reader) aside(read func() (leaves bool)) *scope {
	outer := r.scope
	r.scope = outer.child()
	defer func() { r.scope = outer }()
	if read() {
		return nil
	}
	return r.scope
}

// branches reads the clauses of an if statement.
func (r *reader) branches(clauses []*syntax.Node) (leaves bool) {
	if len(clauses) == 0 {
		return false
	} else if clauses[0].Is("else_clause") {
		return r.block(clauses[0].Field("body"))
	}
	outer := r.guard
	r.guard = &Guard{r.condition(clauses[0].Field("condition")), outer, clauses[0].Field("consequence").End}
	taken := r.aside(func() bool { return r.block(clauses[0].Field("consequence")) })
	other := r.aside(func() bool { return r.branches(clauses[1:]) })
	r.guard = outer
	r.merge(taken, other)
	return taken == nil && other == nil
}

func (r *reader) merge(a, b *scope) {
	if a == nil || b == nil {
		if a == nil {
			a = b
		}
		if a != nil {
			maps.Copy(r.scope.values, a.values)
		}
		return
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(a.values)), maps.Keys(b.values))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch x, y := a.lookup(name), b.lookup(name); {
		case x == nil:
			r.bind(name, y)
		case y == nil:
			r.bind(name, x)
		default:
			r.bind(name, r.either(x, y))
		}
	}
}

func (r *reader) condition(n *syntax.Node) *Value {
	v := r.value(n)
	if r.into != nil {
		r.into.Conditions = append(r.into.Conditions, v)
	}
	return v
}

const maxAliases = 4

func (r *reader) bind(name string, v *Value) {
	if len(v.Aliases) < maxAliases && !slices.Contains(v.Aliases, name) {
		v.Aliases = append(v.Aliases, name)
	}
	r.scope.values[name] = v
}

func (r *reader) assign(target *syntax.Node, v *Value) {
	switch {
	case target.Is("identifier"):
		r.bind(target.Text(), v)
	case target.Is("pattern_list", "tuple_pattern", "list_pattern"):
		targets := target.Operands()
		star := slices.IndexFunc(targets, func(n *syntax.Node) bool { return n.Is("list_splat_pattern") })
		for i, item := range targets {
			if star >= 0 && i > star {
				i -= len(targets)
			}
			r.assign(item, r.element(v, []*Value{r.integer(int64(i))}))
		}
	case target.Is("list_splat_pattern"):
		r.forgetNames(target)
	case target.Is("subscript") && !r.inKernel:
		r.forgetList(target.Field("value"))
	}
}

// forgetList forgets the items of a list that is being changed in place.
func (r *reader) forgetList(name *syntax.Node) {
	if name.Is("identifier") && r.scope.lookup(name.Text()).Is(Tuple) {
		r.bind(name.Text(), r.unknown())
	}
}

// forget makes unknown whatever a piece of code assigns.
func (r *reader) forget(code *syntax.Node) {
	for n := range code.All("assignment", "augmented_assignment", "as_pattern") {
		r.forgetNames(n.Field("left"))
		r.forgetNames(n.Field("alias"))
	}
}

func (r *reader) forgetNames(target *syntax.Node) {
	for _, name := range targetNames(target) {
		r.bind(name, r.unknown())
	}
}

func targetNames(target *syntax.Node) (names []string) {
	target.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier") {
			names = append(names, n.Text())
		}
		return !n.Is("attribute", "subscript")
	})
	return names
}
