package triton

import (
	"maps"
	"slices"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// readLoop reads a loop's body once, for any of its turns.
func (r *reader) readLoop(n *syntax.Node) {
	loop := &Loop{Node: n, Outer: r.loop}
	r.into.Loops = append(r.into.Loops, loop)
	var counter *Value
	if n.Is("for_statement") {
		counter = r.counter(loop, r.value(n.Field("right")))
	}
	drifts := r.carry(loop)
	r.loop = loop
	body := r.aside(func() bool {
		if counter != nil {
			r.assign(n.Field("left"), counter)
		} else {
			r.condition(n.Field("condition"))
		}
		r.block(n.Field("body"))
		return false
	})
	r.loop = loop.Outer
	for name, drift := range drifts {
		drift.step = body.lookup(name).sum.Minus(r.scope.lookup(name).sum)
	}
	r.merge(body, r.scope.child())
}

func (r *reader) counter(loop *Loop, over *Value) *Value {
	if !over.Calls("range", "static_range", "parallel") || len(over.Args) == 0 {
		return r.unknown()
	}
	loop.Start, loop.Stop, loop.Step = r.integer(0), over.Args[0], r.integer(1)
	if len(over.Args) > 1 {
		loop.Start, loop.Stop = over.Args[0], over.Args[1]
	}
	if step := over.Arg(2, "step"); step != nil {
		loop.Step = step
	}
	loop.Unrolled = over.Calls("static_range")
	v := Value{Kind: Counter, Loop: loop, Args: []*Value{loop.Start}, Type: Weak}
	if !loop.Unrolled {
		v.From, v.Type = FromLoop, promote(promote(Int32, loop.Start.Type), promote(loop.Stop.Type, loop.Step.Type))
	}
	return r.fresh(v)
}

// carry gives each variable that the loop changes a value that holds in every turn.
// One that is only ever added to keeps its first value, plus a Drift; these are returned.
func (r *reader) carry(loop *Loop) map[string]*Value {
	additive := map[string]bool{}
	for n := range loop.Node.Field("body").All("assignment", "augmented_assignment", "for_statement") {
		for _, name := range targetNames(n.Field("left")) {
			so, seen := additive[name]
			additive[name] = (so || !seen) && addsTo(n, name)
		}
	}
	drifts := map[string]*Value{}
	for _, name := range slices.Sorted(maps.Keys(additive)) {
		first := r.scope.lookup(name)
		if first == nil {
			continue
		}
		later := r.fresh(Value{Kind: Drift, Loop: loop, Type: first.Type, From: FromLoop})
		if loop.Unrolled {
			later.From = FromUnknown
		}
		if additive[name] {
			drifts[name] = later
			r.bind(name, r.operation("+", first, later))
			continue
		}
		// Triton makes a variable keep its shape and type from turn to turn.
		later.Kind, later.Form, later.Shape = Unknown, first.Form, first.Shape
		r.bind(name, r.either(first, later))
	}
	return drifts
}

// addsTo reports whether a statement is name += x or name = name + x.
func addsTo(n *syntax.Node, name string) bool {
	if n.Is("augmented_assignment") {
		return n.Field("operator").Is("+=", "-=")
	}
	right := n.Field("right").Bare()
	return n.Is("assignment") && right.Is("binary_operator") && right.Field("operator").Is("+", "-") && right.Field("left").Bare().Text() == name
}
