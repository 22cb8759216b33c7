// Package testcases reads an operator's test-case document without running any of it.
package testcases

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/pycode"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// The names of the four lists.
const (
	SupportedDtypes = "SUPPORTED_DTYPES"
	TestShapes      = "TEST_SHAPES"
	GeneralShapes   = "GENERAL_SHAPES"
	BoundaryValues  = "BOUNDARY_VALUES"
)

// maxCandidates bounds BaselineFunctions. More than one is too many to tell the reference.
const maxCandidates = 16

// Document is a test-case document.
type Document struct {
	Markdown *markdown.Document
	// Fences are the Python fences, in order.
	Fences []Fence
	// The four lists. One that the document lacks has no Line.
	Dtypes, Test, General, Boundary List
	// Defined gives the line of each UPPER_CASE name that a fence assigns or defines.
	Defined map[string]int
	// BaselineFunctions are the functions that the baseline section defines.
	BaselineFunctions []string
	// BaselineLine is where the baseline section starts, if it has any content.
	BaselineLine int
	// InputLow and InputHigh are nil where they are absent or cannot be worked out.
	InputLow, InputHigh *float64
	// NoBaseline marks NPU_BASELINE = None: there is no native operator to compare speed with.
	NoBaseline bool
	// Axes name the numbers of each shape, where the document does so.
	Axes []string
	// Broken are the lines of syntax errors in fences that define one of the names.
	Broken []int

	// brokenBaseline are those in other fences of the baseline section, which matter only if the reference is to be found there.
	brokenBaseline []int
	// stubs gives the line of each name that stands for a function which computes nothing.
	stubs map[string]int
}

// Fence is a block of Python.
type Fence struct {
	// Code is dedented. Full-width punctuation and curly quotes are replaced where that mends a syntax error.
	Code string `json:"code"`
	// Line is the document's line of the first line of code.
	Line int `json:"line"`
	// Baseline marks a fence in the baseline section.
	Baseline bool `json:"baseline"`
}

var (
	baselineWords = []string{"标杆", "参考实现", "基准实现", "baseline", "reference", "golden", "benchmark", "cpu_ref"}
	knownNames    = []string{
		SupportedDtypes, TestShapes, GeneralShapes, BoundaryValues,
		"INPUT_LOW", "INPUT_HIGH", "MAKE_INPUTS", "CPU_REF", "NPU_CALL", "NPU_BASELINE", "MUTATES", "QUANTISED",
	}
)

// Parse reads a document.
func Parse(text string) (*Document, error) {
	source, err := markdown.Parse(text)
	if err != nil {
		return nil, err
	}
	d := &Document{Markdown: source, Defined: map[string]int{}, stubs: map[string]int{}}
	if section := source.Find(baselineWords...); section != nil {
		d.BaselineLine = section.Line
	}
	e := &evaluator{names: map[string]value{}}
	for _, block := range source.Blocks {
		if !isPython(block) {
			continue
		}
		fence := Fence{Code: block.Text, Line: block.Line, Baseline: block.Section.About(baselineWords...)}
		if folded := markdown.Fold(fence.Code); fence.Baseline && strings.Contains(folded, "def ") || definesUpperCase(folded) {
			if err := d.read(&fence, e); err != nil {
				return nil, err
			}
		}
		d.Fences = append(d.Fences, fence)
	}
	if d.Defined["CPU_REF"] == 0 {
		d.Broken = append(d.Broken, d.brokenBaseline...)
	}
	d.Dtypes = d.list(SupportedDtypes, e, dtypeEntry)
	d.Test = d.list(TestShapes, e, shapeEntry)
	d.General = d.list(GeneralShapes, e, shapeEntry)
	d.Boundary = d.list(BoundaryValues, e, boundaryEntry)
	if low, ok := number(e.names["INPUT_LOW"]); ok {
		d.InputLow = &low
	}
	if high, ok := number(e.names["INPUT_HIGH"]); ok {
		d.InputHigh = &high
	}
	_, d.NoBaseline = e.names["NPU_BASELINE"].(none)
	d.Axes = d.axes()
	return d, nil
}

// isPython also accepts a fence without a language that plainly holds definitions.
func isPython(block *markdown.Block) bool {
	if block.Kind != markdown.Code || block.Language != "" {
		return block.IsPython()
	}
	for line := range strings.Lines(block.Text) {
		line = markdown.Fold(line)
		name, _, assigns := strings.Cut(line, "=")
		if strings.HasPrefix(line, "def ") || assigns && slices.Contains(knownNames, strings.TrimSpace(name)) {
			return true
		}
	}
	return false
}

// definesUpperCase spares parsing the usage snippets.
func definesUpperCase(code string) bool {
	for line := range strings.Lines(code) {
		line = strings.TrimPrefix(line, "def ")
		if end := strings.IndexFunc(line, func(r rune) bool { return !markdown.IsWordRune(r) }); end > 0 && isUpperCase(line[:end]) {
			return true
		}
	}
	return namesKnown(code)
}

func namesKnown(code string) bool {
	return naming.Contains(code, knownNames...)
}

func isUpperCase(name string) bool {
	return markdown.IsIdentifier(name) && name == strings.ToUpper(name) && name != strings.ToLower(name)
}

func (d *Document) read(fence *Fence, e *evaluator) error {
	code, err := pycode.Parse(fence.Code)
	if err != nil {
		return message.Errorf("the fence on line %d: %w", fence.Line-1, err)
	}
	fence.Code, e.offset = code.Text, fence.Line-1
	for _, statement := range code.Root.Operands() {
		d.statement(statement, fence, e)
	}
	if !code.Valid {
		d.readBroken(code.ErrorLine, fence, e)
	}
	return nil
}

func (d *Document) statement(node *syntax.Node, fence *Fence, e *evaluator) {
	define := func(name string) {
		if isUpperCase(name) {
			d.Defined[name] = node.Line + e.offset
		}
	}
	switch node.Kind {
	case "expression_statement":
		d.statement(node.Operands()[0], fence, e)
	case "decorated_definition":
		d.statement(node.Field("definition"), fence, e)
	case "function_definition":
		name := node.Field("name").Text()
		define(name)
		delete(e.names, name)
		if delete(d.stubs, name); isStub(node) {
			d.stubs[name] = node.Line + e.offset
		}
		if fence.Baseline && !isUpperCase(name) && len(d.BaselineFunctions) < maxCandidates && !slices.Contains(d.BaselineFunctions, name) {
			d.BaselineFunctions = append(d.BaselineFunctions, name)
		}
	case "import_from_statement":
		for _, imported := range python.Imports(node) {
			define(imported.Local())
		}
	case "assignment":
		if left := node.Field("left"); node.Field("right") != nil {
			e.bind(left, e.eval(node.Field("right")))
			d.noteAlias(left.Text(), node.Field("right"), node.Line+e.offset)
			for name := range left.All("identifier") {
				define(name.Text())
			}
		}
	case "augmented_assignment":
		left := node.Field("left")
		e.bind(left, e.binary(strings.TrimSuffix(node.Field("operator").Text(), "="), e.eval(left), e.eval(node.Field("right"))))
	default:
		for call := range node.All("call") {
			if method := call.Field("function"); slices.Contains([]string{"append", "extend", "insert"}, method.Field("attribute").Text()) {
				e.forget(method.Field("object"))
			}
		}
	}
}

// noteAlias follows CPU_REF = other, and CPU_REF = None.
func (d *Document) noteAlias(name string, value *syntax.Node, line int) {
	if value.Is("lambda") {
		value = value.Field("body")
	}
	if value.Is("none", "ellipsis", "string") || d.stubs[value.Text()] > 0 {
		d.stubs[name] = line
	} else {
		delete(d.stubs, name)
	}
}

// readBroken notes what a fence with a syntax error meant to define, since the error may have swallowed it.
func (d *Document) readBroken(errorLine int, fence *Fence, e *evaluator) {
	meant, line := false, fence.Line
	for text := range strings.Lines(fence.Code) {
		text = strings.TrimPrefix(markdown.Fold(text), "def ")
		if end := strings.IndexAny(text, "=:("); end > 0 && slices.Contains(knownNames, strings.TrimSpace(text[:end])) {
			name := strings.TrimSpace(text[:end])
			meant = true
			if d.Defined[name] != line {
				d.Defined[name], e.names[name] = line, nil
			}
		}
		line++
	}
	if meant {
		d.Broken = append(d.Broken, errorLine+e.offset)
	} else if fence.Baseline && strings.Contains(fence.Code, "def ") {
		d.brokenBaseline = append(d.brokenBaseline, errorLine+e.offset)
	}
}

// HasReference reports whether there is a function to take the golden results from.
func (d *Document) HasReference() bool {
	return d.Defined["CPU_REF"] > 0 || len(d.BaselineFunctions) == 1
}

// Runnable is false where it is certain that no case of the document can be run.
func (d *Document) Runnable() bool {
	return d.HasReference() && d.MayRunDtype() && d.MayRunShape()
}

// MayRunDtype is false where it is certain that no entry of SUPPORTED_DTYPES can be run.
func (d *Document) MayRunDtype() bool { return d.Dtypes.mayRun() }

// MayRunShape is false where it is certain that no entry of the three lists of cases can be run.
func (d *Document) MayRunShape() bool {
	return d.Test.givesShape() || d.General.givesShape() || d.Boundary.givesShape()
}

// StubLine returns the line of a reference that computes nothing, or zero.
func (d *Document) StubLine() int {
	if d.Defined["CPU_REF"] == 0 && len(d.BaselineFunctions) == 1 {
		return d.stubs[d.BaselineFunctions[0]]
	}
	return d.stubs["CPU_REF"]
}

// isStub reports whether a function only has pass, "...", a docstring, a raise, or a return of nothing.
func isStub(function *syntax.Node) bool {
	return !function.Broken && !slices.ContainsFunc(function.Field("body").Operands(), func(statement *syntax.Node) bool {
		if statement.Is("expression_statement", "return_statement") {
			return slices.ContainsFunc(statement.Operands(), func(value *syntax.Node) bool { return !value.Is("ellipsis", "string", "none") })
		}
		return !statement.Is("pass_statement", "raise_statement")
	})
}
