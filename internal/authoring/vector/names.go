package vector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// bufferNamed returns the buffer that a name of the pseudocode stands for, or nil.
func (t *translation) bufferNamed(name string) *Buffer {
	if b := t.aliases[name]; b != nil || !markdown.IsIdentifier(name) {
		return b
	}
	return cmp.Or(t.byName[name], t.byKey[key(name)])
}

// indexBuffers notes the names that stand for each buffer. Where two claim a name, the closer reading wins, and then the earlier row.
func (t *translation) indexBuffers() {
	t.byName, t.byKey = map[string]*Buffer{}, map[string]*Buffer{}
	claim := func(index map[string]*Buffer, b *Buffer, names ...string) {
		for _, name := range names {
			if name != "" && index[name] == nil {
				index[name] = b
			}
		}
	}
	for _, b := range t.rows {
		claim(t.byName, b, b.Name, b.Local())
		claim(t.byKey, b, key(b.Name))
	}
	for _, b := range slices.Concat(t.Inputs, t.Outputs) {
		claim(t.byKey, b, key(b.Tensor.Name))
	}
	for _, b := range t.rows {
		claim(t.byKey, b, key(b.Name)+"1")
	}
	if len(t.Outputs) == 1 {
		claim(t.byKey, t.Outputs[0], "out", "output", "dst")
	}
	claim(t.byKey, t.Inputs[0], "x", "in", "input", "src")
}

const lengthWords = "count calcount n len length size tilelength tilelen curtilelength curlength rowlength hiddendim hiddensize cols"

// isLength reports whether a name stands for the elements of a tile or a row.
func (t *translation) isLength(name string) bool {
	if shape := t.op.First().Shape(); len(shape) > 0 && name != shape[len(shape)-1] && name == design.DimensionOf(shape[len(shape)-1]).Name {
		return false // the d of 2*d
	}
	own := t.symbols
	if shape := t.op.First().Shape(); t.op.RowWise && len(shape) > 0 {
		own = append(slices.Clip(own), shape[len(shape)-1])
	}
	name = markdown.Squeeze(name)
	return slices.Contains(strings.Fields(lengthWords), name) || slices.ContainsFunc(own, func(word string) bool { return markdown.Squeeze(word) == name })
}

// rename gives buffers and the length of the data the kernel's names, and marks the names that nothing defines.
func (t *translation) rename(statement *syntax.Node) {
	shape := t.op.First().Shape()
	row := design.DimensionOf(xslices.At(shape, len(shape)-1))
	for node := range statement.All("identifier") {
		name, b := node.Text(), t.bufferNamed(node.Text())
		switch {
		case node.FieldName == "function" || node.Parent.Is("qualified_identifier", "template_function"):
		case t.settled[name]:
		case b != nil:
			b.Used = true
			t.body.last[b] = statement
			if t.body.first[b] == nil {
				t.body.first[b] = statement
			}
			if !strings.HasPrefix(t.file.Text[node.End:], ".Get<") && !strings.HasPrefix(t.file.Text[node.End:], ".GetWithOffset<") {
				t.replace(node.Start, node.End, b.Local())
			}
		case name == "tileLength" && node.Enclosing("subscript_expression") != nil: // an offset into a buffer must stay aligned
		case t.isLength(name):
			t.replace(node.Start, node.End, "count")
		case t.op.RowWise && name == row.Name:
			t.replace(node.Start, node.End, "("+spec.Scaled("count", row.Over, row.Times, "/")+")")
		case strings.HasPrefix(name, "PIPE_") || strings.HasPrefix(name, "EVENT_"):
		default:
			t.settled[name] = true
			t.mark("define %s, which is no argument and no buffer of the UB table", name)
		}
	}
}
