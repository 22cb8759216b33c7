// Package syntax parses C++ and Python with tree-sitter, into trees that are plain Go values.
package syntax

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	// maxSize bounds memory, since a tree can take 400 times as much as its text.
	maxSize = 2 << 20
	// maxDepth bounds recursion, and the walks from a node to its ancestors.
	maxDepth = 2000
)

var (
	errTooLong    = message.Errorf("more code than the limit of %d MiB; split it or exclude it", maxSize>>20)
	errTooDeep    = message.Errorf("nested deeper than the limit of %d levels, where each link of a chain such as else-if or a + b counts; simplify it or exclude it", maxDepth)
	errTooTangled = message.Errorf("too ambiguous to parse in reasonable time; mend its syntax or exclude it")
)

// ParseCpp parses C++, AscendC's dialect included.
func ParseCpp(text string) (*File, error) { return cppGrammar().parse(text, plainCpp) }

// ParsePython parses Python.
func ParsePython(text string) (*File, error) { return pythonGrammar().parse(text, asWritten) }

func asWritten(text string) string { return text }

var (
	cppGrammar    = sync.OnceValue(func() *grammar { return newGrammar(cpp.Language()) })
	pythonGrammar = sync.OnceValue(func() *grammar { return newGrammar(python.Language()) })

	// go-tree-sitter sends each malloc of the parser through Go, which takes longer than parsing.
	useSystemAllocator = sync.OnceFunc(func() { C.opdev_use_system_allocator() })
)

// grammar keeps a language's names on the Go side, since every call into C costs.
type grammar struct {
	language unsafe.Pointer
	kinds    []string
	named    []bool
	fields   []string
}

func newGrammar(pointer unsafe.Pointer) *grammar {
	useSystemAllocator()
	language := sitter.NewLanguage(pointer)
	g := &grammar{language: pointer, fields: []string{""}}
	for id := range uint16(language.NodeKindCount()) {
		g.kinds = append(g.kinds, language.NodeKindForId(id))
		g.named = append(g.named, language.NodeKindIsNamed(id))
	}
	for id := range uint16(language.FieldCount()) {
		g.fields = append(g.fields, language.FieldNameForId(id+1))
	}
	return g
}

// parse shows the parser a rewrite of the text, in which positions are the same.
func (g *grammar) parse(text string, rewrite func(string) string) (*File, error) {
	if len(text) > maxSize {
		return nil, errTooLong
	}
	shown := rewrite(text)
	tree := C.opdev_parse(g.language, (*C.char)(unsafe.Pointer(unsafe.StringData(shown))), C.uint32_t(len(shown)), maxDepth)
	defer C.free(unsafe.Pointer(tree.nodes))
	switch tree.status {
	case C.OPDEV_TOO_DEEP:
		return nil, errTooDeep
	case C.OPDEV_TOO_TANGLED:
		return nil, errTooTangled
	case C.OPDEV_NO_MEMORY:
		return nil, message.Errorf("too large for this machine's memory")
	}
	return g.link(text, unsafe.Slice(tree.nodes, tree.count)), nil
}

// link turns nodes in preorder into a tree. All nodes share one allocation, and all lists of children another.
func (g *grammar) link(text string, flat []C.opdev_node) *File {
	nodes, links := make([]Node, len(flat)), make([]*Node, len(flat))
	file := &File{Text: text, Root: &nodes[0]}
	var parent *Node
	// Nodes come in the order of their starts, so lines and columns are counted once.
	line, lineEnd, column, counted := 0, -1, 1, 0
	for i := range flat {
		from, node := &flat[i], &nodes[i]
		node.Start, node.End, node.Broken = min(int(from.start), len(text)), min(int(from.end), len(text)), from.broken != 0
		node.FieldName, node.Parent, node.file = g.fields[from.field], parent, file
		if id := int(from.kind); id < len(g.kinds) {
			node.Kind, node.Named = g.kinds[id], g.named[id]
		} else {
			node.Kind, node.Named, node.Broken = "ERROR", true, true
		}
		for lineEnd < node.Start {
			length := strings.IndexByte(text[lineEnd+1:], '\n')
			if length < 0 {
				length = len(text)
			}
			line++
			column, counted = 1, lineEnd+1
			lineEnd = counted + length
		}
		if counted < node.Start {
			column, counted = column+utf8.RuneCountInString(text[counted:node.Start]), node.Start
		}
		node.Line, node.column = line, int32(column)

		if parent != nil {
			parent.Children = append(parent.Children, node)
		}
		if count := int(from.children); count > 0 {
			node.Children, links, parent = links[:0:count], links[count:], node
		}
		for parent != nil && len(parent.Children) == cap(parent.Children) {
			parent = parent.Parent
		}
	}
	return file
}
