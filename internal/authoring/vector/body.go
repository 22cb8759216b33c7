package vector

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// body is the design's pseudocode as C++ that the kernel can run.
type body struct {
	text string
	// first and last are the outermost statements that name each buffer.
	first, last map[*Buffer]*syntax.Node
}

// inPlace are the instructions whose result may lie on an operand.
const inPlace = "Abs Add Adds Div Exp LeakyRelu Ln Max Maxs Min Mins Mul Muls Reciprocal Relu Rsqrt Sqrt Sub"

// canOverwrite reports whether the body is done with an input by the time that it writes an output.
func (b body) canOverwrite(input, output *Buffer) bool {
	read, written := b.last[input], b.first[output]
	if read == nil || written == nil {
		return false
	}
	name, arguments := callOf(read)
	return read.Start < written.Start || read == written && slices.Contains(strings.Fields(inPlace), name) && !strings.Contains(strings.Join(arguments, ""), "[")
}

// callOf returns the function, without its namespace, and the arguments of a statement that is one call.
func callOf(statement *syntax.Node) (name string, arguments []string) {
	if !statement.Is("expression_statement") || len(statement.Operands()) != 1 || !statement.First().Is("call_expression") {
		return "", nil
	}
	call := statement.First()
	for _, argument := range call.Field("arguments").Operands() {
		arguments = append(arguments, argument.Text())
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(call.Field("function").Text(), "AscendC::"), "<")
	return name, arguments
}

type translation struct {
	*Plan
	file *syntax.File
	body body
	// aliases are the pseudocode's own names for the queues' tensors. byName and byKey have those that follow from the UB table.
	aliases, byName, byKey map[string]*Buffer
	// settled are the names that stay as they are: the pseudocode's variables, the operator's numbers, and those that are marked.
	settled map[string]bool
	widens  bool
	edits   []textfile.Edit
	marks   []string
}

func (p *Plan) translate() body {
	const opening, closing = "void Compute() {\n", "\n}"
	code := p.pseudocode()
	if code == "" {
		return body{text: "// " + p.Gaps.Add("compute %s; the design has no fence of AscendC calls", spec.List(p.op.Outputs))}
	}
	file, err := syntax.ParseCpp(opening + foldCode(code) + closing)
	if err != nil || file.Root.Broken || len(file.Root.Operands()) != 1 || len(slices.Collect(file.Root.All("function_definition"))) != 1 {
		return body{text: "// " + p.Gaps.Add("turn the design's pseudocode into C++ statements, each ending in a semicolon") + "\n" + authoring.Indent("// ", code)}
	}
	t := translation{Plan: p, file: file, aliases: map[string]*Buffer{}, settled: map[string]bool{}, body: body{first: map[*Buffer]*syntax.Node{}, last: map[*Buffer]*syntax.Node{}}}
	t.indexBuffers()
	for _, number := range p.op.Numbers() {
		t.settled[number.Name] = true
	}
	statements := slices.DeleteFunc(file.Root.First().Field("body").Operands(), t.dropPlumbing)
	for _, statement := range statements {
		for node := range statement.All("identifier") {
			if node.FieldName == "declarator" || node.Parent.Is("reference_declarator") {
				t.settled[node.Text()] = true
			}
		}
	}
	for _, statement := range statements {
		t.rename(statement)
		t.noteCalls(statement)
		t.synchronise(statement)
	}
	for _, output := range p.Outputs {
		if t.body.first[output] == nil {
			t.mark("write the result to %s, which the design's pseudocode never does", output.Local())
		}
	}
	text := textfile.Apply(file.Text, t.edits)
	t.body.text = strings.Join(append(t.marks, strings.TrimSpace(text[len(opening):len(text)-len(closing)])), "\n")
	return t.body
}

// dropPlumbing removes a statement that the kernel has anyway: a copy, a step of a queue, or a cast of an input or output. It reports whether it did.
func (t *translation) dropPlumbing(statement *syntax.Node) bool {
	name, arguments := callOf(statement)
	words := slices.Collect(markdown.Words(statement.Text()))
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	var target, source *Buffer
	if len(arguments) >= 2 {
		target, source = t.bufferNamed(arguments[0]), t.bufferNamed(arguments[1])
	}
	switch {
	case statement.Is("declaration") && has("DeQue", "AllocTensor", "Get"):
		declarator := statement.Field("declarator")
		owner := t.bufferNamed(declarator.Field("value").Field("function").Field("argument").Text())
		if owner == nil || owner.Tensor == nil && !has("float", "T") {
			return false
		}
		t.aliases[declarator.Field("declarator").Text()] = owner
	case name != "" && has("EnQue", "FreeTensor"), strings.HasPrefix(name, "DataCopy") && strings.Contains(strings.ToLower(statement.Text()), "gm"):
	case name == "Cast" && has("CAST_NONE") && source != nil && slices.Contains(t.Inputs, source) && source.Tensor.Dtype == "" && markdown.IsIdentifier(arguments[0]):
		t.aliases[arguments[0]] = source
		t.widens = true
	case name == "Cast" && t.widens && target != nil && target.Output && target.Tensor.Dtype == "" && len(arguments) == 4:
		if source == nil && markdown.IsIdentifier(arguments[1]) {
			t.aliases[arguments[1]] = target
			break
		}
		// The result is in another buffer, so it is copied; the rounding follows the body.
		call := statement.First()
		mode := call.Field("arguments").Operands()[2]
		t.replace(call.Start, call.Field("function").End, "Muls")
		t.replace(mode.Start, mode.End, "1.0f")
		t.replace(statement.End, t.lineEnd(statement), "")
		return false
	default:
		return false
	}
	end := t.lineEnd(statement)
	if t.file.Text[end] == '\n' && t.file.Text[statement.Start-1] == '\n' && end+2 < len(t.file.Text) {
		end++
	}
	t.replace(statement.Start, end, "")
	return true
}

// noteCalls finds out which buffers a statement casts, and which must hold a whole row.
func (t *translation) noteCalls(outermost *syntax.Node) {
	// Only beside a narrower tensor can a buffer be meant for less.
	hasParts := slices.ContainsFunc(t.op.Tensors(), func(v spec.Value) bool { return !v.IsSingle() && v.Share() < 1 })
	for node := range outermost.All("identifier") {
		b := t.bufferNamed(node.Text())
		if b == nil || t.settled[node.Text()] {
			continue
		}
		name, arguments := callOf(node.Enclosing("expression_statement"))
		b.spansRow = b.spansRow || !hasParts || slices.ContainsFunc(arguments, t.isLength)
		other := xslices.Find(xslices.Map(arguments, t.bufferNamed), func(each *Buffer) bool { return each != nil && each.Output && each.Tensor.Dtype == "" })
		b.isCast = b.isCast || name == "Cast" && (other == nil || !t.widens)
		if strings.HasPrefix(name, "Compare") && b.Output && arguments[0] == node.Text() {
			t.mark("let %s write to a mask buffer, and Select 1 or 0 into %s; a comparison gives one bit for each element", name, b.Local())
		}
	}
}

// lineEnd returns where a statement ends, with any comment on its line.
func (t *translation) lineEnd(statement *syntax.Node) int {
	end, _ := authoring.LineEnd(t.file.Text, statement.End, "//")
	return end
}

func (t *translation) replace(start, end int, text string) {
	t.edits = append(t.edits, textfile.Replace(start, end, text))
}

// mark puts a gap before the body.
func (t *translation) mark(format string, args ...any) {
	t.marks = append(t.marks, "// "+t.Gaps.Add(format, args...))
}

// synchronise makes each vector call wait for the one before, and the scalar unit and the vector unit for each other.
func (t *translation) synchronise(outermost *syntax.Node) {
	outermost.Walk(func(statement *syntax.Node) bool {
		if !statement.Named || !statement.Parent.Is("compound_statement") || statement.Is("comment", "compound_statement") {
			return true
		}
		// What lies in an inner block is seen to there.
		var scalar, vector bool
		statement.Walk(func(node *syntax.Node) bool {
			name, _ := callOf(node)
			scalar = scalar || node.Is("field_identifier") && (node.Text() == "GetValue" || node.Text() == "SetValue")
			vector = vector || markdown.IsIdentifier(name) && unicode.IsUpper(rune(name[0])) && !slices.Contains([]string{"PipeBarrier", "SetFlag", "WaitFlag"}, name)
			return !node.Is("compound_statement")
		})
		newline, end := "\n"+authoring.IndentAt(t.file.Text, statement.Start), t.lineEnd(statement)
		if scalar {
			t.replace(statement.Start, statement.Start, "Synchronise<HardEvent::V_S>();"+newline)
			t.replace(end, end, newline+"Synchronise<HardEvent::S_V>();")
		}
		if vector && !strings.HasPrefix(strings.TrimPrefix(strings.TrimSpace(t.file.Text[end:]), "AscendC::"), "PipeBarrier") {
			t.replace(end, end, newline+"PipeBarrier<PIPE_V>();")
		}
		return true
	})
}
