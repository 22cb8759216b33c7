package change

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/launch"
)

// binding is a changed source that calls operators through CANN, by their types. No include leads from them to it.
type binding struct {
	file  string
	types []string
}

func (c *Change) findBindings() []binding {
	var bindings []binding
	for _, name := range c.shared().files {
		if !project.IsCpp(name) || project.IsTest(name) || c.Head.Ignored(name) {
			continue
		}
		if types := slices.Concat(c.Head.CalledTypes(name), c.Base.CalledTypes(name)); len(types) > 0 {
			bindings = append(bindings, binding{name, types})
		}
	}
	return bindings
}

// bindingOf returns a changed source that calls the operator, or that did; or "".
func (c *Change) bindingOf(op *project.Operator) string {
	for _, b := range c.bindings() {
		if slices.ContainsFunc(b.types, op.HasType) {
			return b.file
		}
	}
	return ""
}

// calledTypes returns the types that a changed source calls, or did.
func (c *Change) calledTypes(name string) []string {
	for _, b := range c.bindings() {
		if b.file == name {
			return b.types
		}
	}
	return nil
}

// HasUnboundCode reports whether a changed binding does more than call the repository's operators, so that running them does not test all of it.
func (c *Change) HasUnboundCode(name string) bool {
	isForeign := func(called string) bool {
		return !slices.ContainsFunc(c.Head.NativeOperators(), func(op *project.Operator) bool { return op.HasType(called) })
	}
	types := c.calledTypes(name)
	return types != nil && (c.Head.Mentions(name, "TORCH_LIBRARY") || slices.ContainsFunc(types, isForeign))
}

// BuiltIn returns the kernel root whose build takes in a source that belongs to no operator.
// A folder of bindings can look like a root of its own, while it is built with the operators above it.
func (c *Change) BuiltIn(name string) *project.Root {
	p := c.Head
	root := p.RootOf(name)
	binds := c.calledTypes(name) != nil || p.Mentions(name, launch.NPUCommand)
	if !binds || isBuiltWithOperators(p, name) || p.Files.Has(root.Dir+"/build.sh") {
		return root
	}
	for _, dir := range view.Ancestors(root.Dir) {
		if above := p.RootOf(dir + "/build.sh"); len(above.Operators()) > 0 {
			return above
		}
	}
	return root
}
