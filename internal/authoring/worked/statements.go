package worked

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// flow is how a statement ends.
type flow int

const (
	goesOn flow = iota
	continues
	breaks
	returns
)

// enter runs a function, and returns its frame.
func (w *walker) enter(function *syntax.Node, arguments []integer.Value, keywords map[string]integer.Value) *frame {
	outer, inner := w.frame, &frame{locals: map[string]integer.Value{}}
	for i, parameter := range parametersOf(function) {
		name := nameOf(parameter)
		if given, isGiven := keywords[name]; isGiven {
			inner.locals[name] = given
		} else if inner.locals[name] = xslices.At(arguments, i); i >= len(arguments) {
			inner.locals[name] = w.eval(cmp.Or(parameter.Field("default_value"), parameter.Field("value")))
		}
	}
	if len(w.callers) < maxDepth && !slices.Contains(w.callers, function) {
		w.frame, w.callers = inner, append(w.callers, function)
		w.run(function.Field("body"))
		w.frame, w.callers = outer, w.callers[:len(w.callers)-1]
	}
	return inner
}

func (w *walker) run(node *syntax.Node) flow {
	if w.steps++; w.steps > maxSteps || w.refused {
		return returns
	}
	switch {
	case node.Is("compound_statement", "block", "else_clause"):
		return w.runAll(node.Operands())
	case node.Is("declaration"):
		w.declare(node)
	case node.Is("expression_statement"):
		w.eval(node.First())
	case node.Is("preproc_if", "preproc_elif"):
		return w.compiled(node)
	case node.Is("if_statement", "elif_clause"):
		return w.branch(node)
	case node.Is("for_statement", "while_statement"):
		return w.loop(node)
	case node.Is("return_statement"):
		if w.frame.result = w.certain(w.eval(node.First())); w.doubts == 0 {
			w.refused = strings.Contains(node.First().Text(), "FAILED") && !node.Has("conditional_expression")
			return returns
		}
		w.frame.mayHaveReturned = true
	case node.Is("raise_statement", "throw_statement"):
		w.refused = w.doubts == 0
	case node.Is("break_statement") && w.doubts == 0:
		return breaks
	case node.Is("continue_statement") && w.doubts == 0:
		return continues
	case node.Is("switch_statement", "case_statement", "do_statement", "for_range_loop", "preproc_ifdef", "preproc_else", "with_statement", "try_statement"):
		w.perhaps(node.Operands()...)
	}
	return goesOn
}

// certain returns a value, unless the statement that gives it may not run.
func (w *walker) certain(value integer.Value) integer.Value {
	if w.doubts > 0 || w.frame.mayHaveReturned {
		return integer.Value{}
	}
	return value
}

// perhaps runs statements that may or may not run, so that all they assign becomes unknown.
func (w *walker) perhaps(statements ...*syntax.Node) {
	w.doubts++
	for _, statement := range statements {
		w.run(statement)
	}
	w.doubts--
}

func (w *walker) declare(node *syntax.Node) {
	class := nameOf(node.Field("type"))
	if record := xslices.At(w.records[class], 0); record != nil {
		w.bind(record.Parent, node.Field("type"))
	}
	for _, declarator := range node.Children {
		if declarator.FieldName != "declarator" {
			continue
		}
		name, formula := nameOf(declarator), declarator.Field("value")
		value := w.certain(w.eval(formula))
		w.classes[name], w.frame.locals[name] = class, value
		w.note(name, formula, value)
	}
}

func (w *walker) branch(node *syntax.Node) flow {
	taken := node.Field("consequence")
	others := xslices.Filter(node.Children, func(child *syntax.Node) bool { return child.FieldName == "alternative" })
	for {
		condition := w.eval(node.Field("condition"))
		switch {
		case condition.IsTrue():
			return w.run(taken)
		case !condition.IsFalse() && !isCheck(node.Field("condition"), taken):
			w.perhaps(append([]*syntax.Node{taken}, others...)...)
			return goesOn
		case len(others) == 0:
			return goesOn
		case !others[0].Is("elif_clause"):
			return w.run(others[0])
		}
		node, taken, others = others[0], others[0].Field("consequence"), others[1:] // Python lists them side by side
	}
}

// compiled runs the side of an #if that is compiled for the chip.
func (w *walker) compiled(directive *syntax.Node) flow {
	statements := xslices.Filter(directive.Operands(), func(child *syntax.Node) bool { return child.FieldName == "" })
	switch condition, other := w.eval(directive.Field("condition")), directive.Field("alternative"); {
	case condition.IsFalse() && other.Is("preproc_else"):
		return w.runAll(other.Operands())
	case condition.IsFalse():
		return w.run(other)
	case condition.IsTrue():
		return w.runAll(statements)
	default:
		w.perhaps(append(statements, other)...)
		return goesOn
	}
}

func (w *walker) runAll(statements []*syntax.Node) flow {
	for _, statement := range statements {
		if ended := w.run(statement); ended != goesOn {
			return ended
		}
	}
	return goesOn
}

// isCheck reports whether a branch ends in a refusal, or returns early for an empty tensor.
// The example is taken to pass a check that cannot be worked out.
func isCheck(condition, branch *syntax.Node) bool {
	last := branch
	if statements := branch.Operands(); branch.Is("compound_statement", "block") && len(statements) > 0 {
		last = statements[len(statements)-1]
	}
	return last.Is("raise_statement", "throw_statement") ||
		last.Is("return_statement") && (naming.Contains(branch.Text(), "FAILED", "INVALID", "LOGE") || naming.Contains(condition.Code(), "numel() == 0", "nullptr", "SUCCESS"))
}

func (w *walker) loop(node *syntax.Node) flow {
	holds, advance := w.rounds(node)
	copies, rounds, ended := w.copies, int64(0), goesOn
	w.loops++
	for ; ended != breaks && ended != returns; rounds++ {
		condition := w.certain(holds())
		if !condition.IsTrue() {
			if !condition.IsFalse() {
				w.perhaps(node.Field("body"))
				rounds = 0
			}
			break
		}
		ended = w.run(node.Field("body"))
		advance()
	}
	if w.loops--; w.loops == 0 && w.copies > copies && w.core.Loop.Line == 0 {
		w.core.Loop, w.core.Rounds = w.place(node), rounds
	}
	if ended == returns {
		return returns
	}
	return goesOn
}

// rounds starts a loop, and returns its condition and its step.
func (w *walker) rounds(loop *syntax.Node) (holds func() integer.Value, advance func()) {
	over := loop.Field("right")
	if over == nil {
		if first := loop.Field("initializer"); first.Is("declaration") {
			w.declare(first)
		} else {
			w.eval(first)
		}
		return func() integer.Value { return w.eval(loop.Field("condition")) }, func() { w.eval(loop.Field("update")) }
	}
	var ends []integer.Value
	if strings.HasSuffix(nameOf(over.Field("function")), "range") {
		ends = xslices.Map(xslices.Filter(over.Field("arguments").Operands(), func(a *syntax.Node) bool { return !a.Is("keyword_argument") }), w.eval)
	}
	if len(ends) == 1 {
		ends = slices.Insert(ends, 0, integer.Exactly(0))
	}
	ends = append(ends, integer.Exactly(1))
	name, at := loop.Field("left").Text(), ends[0]
	holds = func() integer.Value {
		if len(ends) < 3 || ends[2].N <= 0 {
			at = integer.Value{}
		}
		w.frame.locals[name] = at
		return integer.Combine("<", at, xslices.At(ends, 1))
	}
	return holds, func() { at = integer.Combine("+", at, ends[2]) }
}
