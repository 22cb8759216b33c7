// Package syntax parses C++ and Python with tree-sitter, into trees that are plain Go values.
package syntax

import (
	"fmt"
	"sync"

	sitter "github.com/tree-sitter/go-tree-sitter"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
)

// MaxDepth is the deepest nesting that is accepted.
const MaxDepth = 2000

// ErrTooDeep is the error for code that is nested past MaxDepth.
var ErrTooDeep = fmt.Errorf("nested deeper than the limit of %d levels; simplify it or exclude it", MaxDepth)

// ParseCpp parses C++, AscendC's dialect included.
func ParseCpp(text string) (*File, error) { return cppGrammar().parse(text, plainCpp(text)) }

// ParsePython parses Python.
func ParsePython(text string) (*File, error) { return pythonGrammar().parse(text, []byte(text)) }

var (
	cppGrammar    = sync.OnceValue(func() *grammar { return newGrammar(sitter.NewLanguage(cpp.Language())) })
	pythonGrammar = sync.OnceValue(func() *grammar { return newGrammar(sitter.NewLanguage(python.Language())) })
)

// grammar keeps a language's names on the Go side, since every call into C costs.
type grammar struct {
	language *sitter.Language
	kinds    []string
	named    []bool
	fields   []string
}

func newGrammar(language *sitter.Language) *grammar {
	g := &grammar{language: language, fields: []string{""}}
	for id := range uint16(language.NodeKindCount()) {
		g.kinds = append(g.kinds, language.NodeKindForId(id))
		g.named = append(g.named, language.NodeKindIsNamed(id))
	}
	for id := range uint16(language.FieldCount()) {
		g.fields = append(g.fields, language.FieldNameForId(id+1))
	}
	return g
}

func (g *grammar) parse(text string, shown []byte) (*File, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(g.language); err != nil {
		return nil, err
	}
	tree := parser.Parse(shown, nil)
	defer tree.Close()
	cursor := tree.Walk()
	defer cursor.Close()

	c := copier{grammar: g, cursor: cursor, file: &File{Text: text}, line: 1}
	root, err := c.copy(nil, 0)
	if err != nil {
		return nil, err
	}
	c.file.Root = root
	return c.file, nil
}

// copier turns tree-sitter's tree into Nodes.
type copier struct {
	*grammar
	cursor *sitter.TreeCursor
	file   *File
	// line is the line at offset; nodes arrive in the order of their starts.
	offset, line int
}

func (c *copier) copy(parent *Node, depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	source := c.cursor.Node()
	node := &Node{
		Kind: "ERROR", Named: true, FieldName: c.fields[c.cursor.FieldId()],
		Start: int(source.StartByte()), End: int(source.EndByte()),
		Parent: parent, file: c.file,
	}
	if id := int(source.KindId()); id < len(c.kinds) {
		node.Kind, node.Named = c.kinds[id], c.named[id]
	}
	node.Broken = (parent == nil || parent.Broken) && source.HasError()
	for ; c.offset < node.Start; c.offset++ {
		if c.file.Text[c.offset] == '\n' {
			c.line++
		}
	}
	node.Line = c.line

	if !c.cursor.GotoFirstChild() {
		return node, nil
	}
	for more := true; more; more = c.cursor.GotoNextSibling() {
		child, err := c.copy(node, depth+1)
		if err != nil {
			return nil, err
		}
		node.Children = append(node.Children, child)
	}
	c.cursor.GotoParent()
	return node, nil
}
