package syntax

import (
	"iter"
	"slices"
)

// File is a parsed source file.
type File struct {
	// Text is the source as written; positions refer to it even where the parser was shown a rewrite.
	Text string
	Root *Node
}

// Node is a node of a syntax tree, with tree-sitter's names for kinds and fields.
// Its methods, but for File and Column, accept a nil receiver, so that lookups can be chained.
type Node struct {
	Kind string
	// FieldName is the node's role in its parent, if it has one.
	FieldName string
	// Named is false for punctuation and keywords.
	Named bool
	// Broken means that the node is or holds a syntax error.
	Broken bool
	column int32
	// Start and End are byte offsets. Line counts from 1.
	Start, End, Line int
	Parent           *Node
	Children         []*Node
	file             *File
}

// Is reports whether the node has one of the kinds.
func (n *Node) Is(kinds ...string) bool {
	for _, kind := range kinds {
		if n != nil && n.Kind == kind {
			return true
		}
	}
	return false
}

// File returns the file that the node is in.
func (n *Node) File() *File { return n.file }

// Column returns the node's column in characters, counting from 1.
func (n *Node) Column() int { return int(n.column) }

// Field returns the first child with the given role.
func (n *Node) Field(name string) *Node {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if child.FieldName == name {
			return child
		}
	}
	return nil
}

// Operands returns the named children, without comments and the backslashes that continue a line.
func (n *Node) Operands() []*Node {
	if n == nil {
		return nil
	}
	var operands []*Node
	for _, child := range n.Children {
		if child.IsOperand() {
			operands = append(operands, child)
		}
	}
	return operands
}

// IsOperand reports whether the node is among its parent's Operands.
func (n *Node) IsOperand() bool { return n != nil && n.Named && !n.isLayout() }

func (n *Node) isLayout() bool { return n.Kind == "comment" || n.Kind == "line_continuation" }

// First returns the first of the Operands, or nil.
func (n *Node) First() *Node {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if child.IsOperand() {
			return child
		}
	}
	return nil
}

// Bare returns an expression without the parentheses around it.
func (n *Node) Bare() *Node {
	for n.Is("parenthesized_expression") {
		n = n.First()
	}
	return n
}

// Has reports whether the node or one of its descendants has one of the kinds.
func (n *Node) Has(kinds ...string) bool {
	for range n.All(kinds...) {
		return true
	}
	return false
}

// Enclosing returns the nearest ancestor that has one of the kinds.
func (n *Node) Enclosing(kinds ...string) *Node {
	for n != nil {
		if n = n.Parent; n.Is(kinds...) {
			return n
		}
	}
	return nil
}

// Walk visits the node and its descendants in source order, and skips the children of a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// All yields the node and its descendants that have one of the kinds, in source order.
func (n *Node) All(kinds ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more := true
		n.Walk(func(node *Node) bool {
			if more && node.Is(kinds...) {
				more = yield(node)
			}
			return more
		})
	}
}

// FirstError returns the innermost node of the first syntax error under a broken node.
func (n *Node) FirstError() *Node {
	if i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Broken }); i >= 0 {
		return n.Children[i].FirstError()
	}
	return n
}
