package docs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/readme"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var signatureMismatch = &checks.Rule{
	ID:       "docs/signature-mismatch",
	Severity: checks.Error,
	Summary:  "The README disagrees with `m.def`",
	Why: "Users call the operator as the README shows it. Its name, the names and order of its arguments, their defaults and the number of results must be " +
		"those of the schema, or for Triton those of the function that bears the operator's name. A name such as `package.op` must be one that the repository's Python defines.",
	Bad:   exampleRegistered + "```python\ntorch.ops.npu.scale(x, by=2.0) -> Tensor\n```\n",
	Good:  exampleRegistered + "```python\ntorch.ops.npu.scale(x, by=1.0) -> Tensor\n```\n",
	Check: inspect.ForOperators(checkSignature),
}

const exampleRegistered = `-- csrc/register.cpp --
TORCH_LIBRARY(npu, m) { m.def("scale(Tensor x, float by=1.0) -> Tensor"); }
` + exampleFolder + "# torch.ops.npu.scale\n\n"

func checkSignature(pass *inspect.Pass) {
	op := pass.Operator
	doc := op.Readme()
	if doc == nil {
		return
	}
	all := callables(op)
	if len(all) == 0 {
		return
	}
	reportOn := func(c callable, line int, key string, said message.Message, doubt inspect.Doubt) {
		pass.Report(inspect.Issue{
			Path: op.ReadmePath(), Line: line, Key: key, Message: said, Doubt: doubt,
			Help: message.New("document it as %s, or correct %s", c, c.place()),
		})
	}
	report := func(line int, key string, said message.Message, doubt inspect.Doubt) {
		reportOn(all[0], line, key, said, doubt)
	}
	if problem := unregistered(doc.Title.Text, all); !problem.IsZero() {
		report(doc.Title.Line, "title", message.New("the title's %s", problem), inspect.Certain)
	} else if !op.IsTriton() && lacksWrapper(op, doc.Title.Text, all[0]) {
		report(doc.Title.Line, "title", message.New("the title names %q, which is not registered and which no Python module here defines; %s registers %s",
			doc.Title.Text, all[0].place(), all[0].callee()), inspect.AtMostWarning)
	}
	agrees := false
	for i, s := range doc.Signatures {
		candidates := named(all, s.Name)
		if problem := unregistered(s.Callee, all); !problem.IsZero() && s.Callee != doc.Title.Text && (i == 0 || len(candidates) > 0) {
			report(s.Line, "name", message.New("the signature's %s", problem), inspect.Certain)
		}
		switch {
		case len(candidates) == 0 || s.Cpp: // a C++ function may name its arguments otherwise
		case slices.ContainsFunc(candidates, func(c callable) bool { return len(differences(s, c)) == 0 }):
			agrees = agrees || s.Name == all[0].Name
		case op.IsTriton() || !hasWrapper(op, s):
			doubt := inspect.Certain
			if predatesWorkflow(op) && onlyRenames(s, candidates[0]) {
				doubt = inspect.AtMostWarning
			}
			for _, d := range differences(s, candidates[0]) {
				reportOn(candidates[0], d.line, d.key, d.message, doubt)
			}
		}
	}
	if agrees && len(doc.Parameters) > 0 {
		checkParameters(doc, all, report)
	}
}

// onlyRenames reports whether a signature gives other names to some arguments, and a call by position still works.
func onlyRenames(s *signature.Signature, c callable) bool {
	fitsPlace := func(written, actual string) bool { return written == actual || !c.has(written) }
	return !slices.Equal(s.Names(), c.Names()) && slices.EqualFunc(s.Names(), c.Names(), fitsPlace)
}

type difference struct {
	line    int
	key     string
	message message.Message
}

func differences(s *signature.Signature, c callable) []difference {
	var found []difference
	if count, known := s.Results(); known && c.Function == nil && count != len(c.Returns) {
		found = append(found, difference{s.Line, "results", message.New("the README returns %s, but the schema has %d result(s)", s.Returns, len(c.Returns))})
	}
	if s.Partial || c.Variadic {
		return found
	}
	if !slices.EqualFunc(s.Names(), c.Names(), func(a, b string) bool { return a == b || a == "input" && b == "self" }) {
		return append(found, difference{s.Line, "arguments",
			message.New("the README's arguments are (%s), but the operator takes (%s)", strings.Join(s.Names(), ", "), strings.Join(c.Names(), ", "))})
	}
	for i, p := range s.Parameters {
		switch actual := c.Arguments[i]; {
		case p.Default == "" || p.Default == p.Name: // a default left out misleads nobody, and "by=by" is a call
		case actual.Default == "None": // the README gives the value that the host takes in its place
		case actual.Default == "":
			found = append(found, difference{p.Line, p.Name, message.New("the README gives %q the default %s, but the argument is required", p.Name, p.Default)})
		case !sameValue(p.Default, actual.Default):
			found = append(found, difference{p.Line, p.Name, message.New("the README gives %q the default %s, but it is %s", p.Name, p.Default, actual.Default)})
		}
	}
	return found
}

// sameValue is false only for two plain literals that differ.
func sameValue(a, b string) bool {
	x, xIsLiteral := literal(a)
	y, yIsLiteral := literal(b)
	return !xIsLiteral || !yIsLiteral || x == y
}

func literal(text string) (string, bool) {
	switch lower := strings.ToLower(text); {
	case lower == "true":
		return "1", true
	case lower == "false":
		return "0", true
	case lower == "none":
		return lower, true
	case len(text) > 1 && (text[0] == '"' || text[0] == '\''):
		return "text " + text[1:len(text)-1], true
	}
	value, err := strconv.ParseFloat(text, 64)
	return strconv.FormatFloat(value, 'g', 4, 64), err == nil
}

func checkParameters(doc *readme.Document, all []callable, report func(line int, key string, said message.Message, doubt inspect.Doubt)) {
	described := doc.Described()
	for _, p := range all[0].Arguments {
		if !described[markdown.Squeeze(p.Name)] && (p.Name != "self" || !described["input"]) {
			report(doc.ParametersLine, "undescribed "+p.Name, message.New("the README does not describe the argument %q", p.Name), inspect.Certain)
		}
	}
	for _, p := range doc.Parameters {
		takes := func(c callable) bool { return c.Variadic || c.has(p.Name) || p.Name == "input" && c.has("self") }
		if i := slices.Index(all[0].Names(), p.Name); i >= 0 && len(all) == 1 {
			if problem := misdescribed(p, all[0].Arguments[i]); !problem.IsZero() {
				report(p.Line, "described "+p.Name, problem, inspect.Certain)
			}
		}
		// Results and dimensions are sometimes listed with the arguments.
		if !slices.ContainsFunc(all, takes) && p.Name == strings.ToLower(p.Name) && !markdown.Mentions(p.Name, "out", "output", "result", "return", "y") {
			report(p.Line, "unknown "+p.Name, message.New("the README describes %q, which is no argument of the operator", p.Name), inspect.AtMostWarning)
		}
	}
}

// misdescribed compares the type and the default in a parameter's description with the operator's.
func misdescribed(p signature.Parameter, actual schema.Argument) message.Message {
	kind := func(written string) string {
		switch strings.TrimSuffix(strings.TrimPrefix(written, "torch."), "?") {
		case "Tensor":
			return "a tensor"
		case "int", "float", "bool", "str":
			return "a scalar"
		}
		return ""
	}
	switch {
	case kind(p.Type) != "" && kind(actual.Type) != "" && kind(p.Type) != kind(actual.Type):
		return message.New("the README describes %q as %s, but it is %s", p.Name, p.Type, actual.Type)
	case actual.Default != "None" && !sameValue(p.Default, actual.Default):
		return message.New("the README describes the default of %q as %s, but it is %s", p.Name, p.Default, actual.Default)
	}
	return message.None
}
