package triton

import (
	"maps"
	"slices"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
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

// merge takes over what alternative paths have assigned. A nil path leaves the function; merge reports whether any goes on.
func (r *reader) merge(paths ...*scope) (goesOn bool) {
	paths = slices.DeleteFunc(paths, func(path *scope) bool { return path == nil })
	assigned := map[string][]*Value{}
	for _, path := range paths {
		for name, v := range path.values {
			assigned[name] = append(assigned[name], v)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(assigned)) {
		values := assigned[name]
		if before := r.scope.lookup(name); before != nil && len(values) < len(paths) {
			values = append(values, before)
		}
		joined := values[len(values)-1]
		for _, v := range slices.Backward(values[:len(values)-1]) {
			joined = r.either(v, joined)
		}
		r.bind(name, joined)
	}
	return len(paths) > 0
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
