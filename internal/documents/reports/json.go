package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// maxDepth is the deepest nesting of JSON that is accepted.
const maxDepth = 100

// ParseJSON reads a precision report in JSON. Any object with a shape,
// a dtype or a named verdict is a row, wherever it is.
func ParseJSON(text string) (*Report, error) {
	text = withoutNonNumbers(text)
	d := &decoder{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	d.UseNumber()
	r := &Report{}
	for {
		top, err := d.value(0)
		if errors.Is(err, io.EOF) {
			return r, nil
		} else if err != nil {
			return nil, message.Errorf("line %d is not valid JSON (%w); correct it, or write the file again", d.advance(), err)
		}
		if digest := top.member(digestKey); digest != nil {
			r.Digest = markdown.Snippet{Text: digest.text, Line: digest.line}
		}
		if status := top.member("status", "result", "verdict"); status != nil && !top.isCase() {
			r.noteStatus(status.text, status.line)
		}
		r.readJSON(top)
	}
}

// withoutNonNumbers replaces the NaN and Infinity that Python writes and JSON lacks. Inside a string that does no harm.
func withoutNonNumbers(text string) string {
	for _, word := range []string{"-Infinity", "Infinity", "NaN"} {
		text = strings.ReplaceAll(text, word, "null")
	}
	return text
}

// node is a JSON value with its line, which encoding/json does not keep.
type node struct {
	key, text string
	line      int
	isObject  bool
	children  []*node
}

func (n *node) member(keys ...string) *node {
	for _, key := range keys {
		for _, child := range n.children {
			if child.key == key {
				return child
			}
		}
	}
	return nil
}

func (n *node) get(keys ...string) string {
	if child := n.member(keys...); child != nil {
		return child.String()
	}
	return ""
}

// String writes a scalar, or a list in brackets.
func (n *node) String() string {
	if n.isObject || n.children == nil {
		return n.text
	}
	return "[" + strings.Join(xslices.Map(n.children, (*node).String), ",") + "]"
}

type decoder struct {
	*json.Decoder
	text         string
	offset, line int
}

func (d *decoder) advance() int {
	end := min(int(d.InputOffset()), len(d.text))
	d.offset, d.line = end, d.line+strings.Count(d.text[d.offset:end], "\n")
	return d.line
}

func (d *decoder) value(depth int) (*node, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	n := &node{line: d.advance(), isObject: token == json.Delim('{')}
	if _, opens := token.(json.Delim); !opens {
		if token != nil {
			n.text = fmt.Sprint(token)
		}
		return n, nil
	}
	if depth >= maxDepth {
		return nil, message.Errorf("nested deeper than the limit of %d levels", maxDepth)
	}
	for err == nil && d.More() {
		var key json.Token
		if n.isObject {
			key, err = d.Token()
		}
		var child *node
		if err == nil {
			child, err = d.value(depth + 1)
		}
		if err == nil {
			name, _ := key.(string)
			child.key = markdown.Squeeze(name)
			n.children = append(n.children, child)
		}
	}
	if err == nil {
		_, err = d.Token()
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

var verdictKeys = []string{"passed", "pass", "result", "status", "verdict", "success", "ok"}

func (r *Report) readJSON(n *node) {
	if n.isCase() {
		r.readCase(n)
		return
	}
	for _, child := range n.children {
		if slices.Contains(failedLabels, child.key) || slices.Contains(passedLabels, child.key) {
			r.noteCount(child.key, child.text, child.line)
		}
		r.readJSON(child)
	}
}

// isCase reports whether the value is one case. A report or a group of cases may have a dtype and a verdict too.
func (n *node) isCase() bool {
	if !n.isObject || n.member("cases", "results") != nil || slices.ContainsFunc(n.children, (*node).listsVerdicts) {
		return false
	}
	inputs := n.member("inputs")
	return inputs != nil && len(inputs.children) > 0 || n.member("shape", "shapes", "case", "caseid", "dtype") != nil ||
		n.member("id", "name") != nil && n.member(verdictKeys...) != nil
}

func (n *node) listsVerdicts() bool {
	return !n.isObject && n.key != "outputs" && slices.ContainsFunc(n.children, func(item *node) bool {
		return item.member(verdictKeys...) != nil && item.member("shape", "shapes", "case", "caseid", "id") != nil
	})
}

func (r *Report) readCase(n *node) {
	outcome := verdictOf(n.get(verdictKeys...))
	if outcome == skipped || outcome == unknown && !saysSomething(n.get(verdictKeys...)) && !n.hasResult() {
		r.unrun++
		return
	}
	row := Row{Line: n.line, Failed: outcome == failed || n.get("passed", "pass") == "0"}
	boundary := n.get("boundary")
	row.Boundary = boundary != "" && boundary != "false" || isBoundary(n.get("category")+n.get("class")+n.get("suite")+n.get("id"))
	tensors := []*node{n}
	if inputs := n.member("inputs"); inputs != nil {
		tensors = append(tensors, inputs.children...)
	}
	for _, tensor := range tensors {
		if tensor.get("type") != "attr" {
			row.Shapes = append(row.Shapes, shapesIn(tensor.get("shape", "shapes"))...)
			row.Dtypes = append(row.Dtypes, dtypetext.In(tensor.get("dtype"))...)
		}
	}
	r.noteMetrics(n)
	r.Rows = append(r.Rows, row)
	r.cases++
}

// hasResult reports whether a case without a known verdict has a measure of error, or a verdict under another key.
func (n *node) hasResult() bool {
	return slices.ContainsFunc(n.children, func(child *node) bool {
		switch {
		case child.key == "inputs" || child.key == "boundary":
			return false
		case isMetric(child.key) || strings.Contains(child.key, "err") || strings.Contains(child.key, "diff"):
			return saysSomething(child.String()) || child.isObject
		}
		return child.text == "true" || child.hasResult()
	})
}

func (r *Report) noteMetrics(n *node) {
	for _, child := range n.children {
		r.noteMetric(child.key)
		r.noteMetrics(child)
	}
}
