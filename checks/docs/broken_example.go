package docs

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/pycode"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var brokenExample = &checks.Rule{
	ID:       "docs/broken-example",
	Severity: checks.Error,
	Summary:  "The README's example cannot run",
	Why:      "The example is the first thing that a user copies. The NPU job runs it; a syntax error or a call that does not fit the schema shows without a chip.",
	Bad:      exampleRegistered + "## 使用示例\n\n```python\ny = torch.ops.npu.scale(x, factor=2.0)\n```\n",
	Good:     exampleRegistered + "## 使用示例\n\n```python\ny = torch.ops.npu.scale(x, by=2.0)\n```\n",
	Check:    inspect.ForOperators(checkExample),
}

func checkExample(pass *inspect.Pass) {
	op := pass.Operator
	if op.Readme() == nil || len(op.Readme().Examples) == 0 {
		return
	}
	code, err := pycode.Parse(op.Readme().Example())
	if err != nil {
		pass.Project.Refuse(op.ReadmePath(), err)
		return
	}
	issue := inspect.Issue{Path: op.ReadmePath(), Line: code.ErrorLine, Key: "syntax", Doubt: inspect.AtMostWarning}
	switch {
	case !code.Valid:
		issue.Message, issue.Help = message.New("the example is not valid Python"), message.New("correct it, and move shell commands and printed output to fences of their own")
		pass.Report(issue)
		return
	case code.ErrorLine > 0:
		issue.Message, issue.Help = message.New("the example has full-width punctuation, curly quotes or spaces that Python rejects when a user copies it"), message.New("type it again in ASCII")
		pass.Report(issue)
	}
	checkCalls(pass, code.Root)
}

func checkCalls(pass *inspect.Pass, example *syntax.Node) {
	op := pass.Operator
	all := callables(op)
	for call := range example.All("call") {
		callee := call.Field("function").Text()
		candidates := named(all, callee[strings.LastIndexByte(callee, '.')+1:])
		if len(candidates) == 0 || !op.IsTriton() && !strings.HasPrefix(callee, "torch.ops.") || op.IsTriton() && callee != op.Name {
			continue
		}
		problem := unregistered(callee, candidates)
		if !problem.IsZero() && markdown.Mentions(callee, "aten") {
			continue // PyTorch's own operator of that name, for comparison
		}
		if problem.IsZero() && !slices.ContainsFunc(candidates, func(c callable) bool { return misfit(call, c).IsZero() }) {
			problem = message.New("call %s", misfit(call, candidates[0]))
		}
		if !problem.IsZero() {
			pass.Report(inspect.Issue{
				Path: op.ReadmePath(), Line: call.Line, Key: "call",
				Message: message.New("the example's %s", problem),
				Help:    message.New("call it as %s", candidates[0].String()),
			})
		}
	}
}

// misfit says why a call does not fit, or returns "".
func misfit(call *syntax.Node, c callable) message.Message {
	positional, given := 0, map[string]bool{}
	for _, argument := range call.Field("arguments").Operands() {
		switch name := argument.Field("name").Text(); {
		case c.Variadic || argument.Is("list_splat", "dictionary_splat", "ellipsis", "for_in_clause"):
			return message.None
		case !argument.Is("keyword_argument"):
			if positional >= len(c.Arguments) || c.Arguments[positional].KeywordOnly {
				return message.New("passes too many arguments by position")
			}
			given[c.Arguments[positional].Name] = true
			positional++
		case !c.has(name):
			return message.New("passes %q, which is no argument of the operator", name)
		default:
			given[name] = true
		}
	}
	for _, p := range c.Arguments {
		if p.Default == "" && !given[p.Name] {
			return message.New("lacks the required argument %q", p.Name)
		}
	}
	return message.None
}
