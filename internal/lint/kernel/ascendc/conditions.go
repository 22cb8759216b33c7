package ascendc

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// deviceMacros are defined only while the compiler builds the device's side of a file.
var deviceMacros = []string{"__CCE_AICORE__", "__NPU_ARCH__", "__DAV_"}

// hostConditions is the #if stack as the host's side of the compilation sees it.
type hostConditions struct {
	open []branch
	// own are the macros that the file defines itself.
	own map[string]bool
}

type branch struct {
	// guard hides this branch or one around it; taken is the directive of an earlier branch that is sure to hold.
	guard, taken syntax.Token
	// disabled is code under #if 0, which nobody expects to run.
	disabled bool
}

func (c *hostConditions) top() branch {
	if len(c.open) == 0 {
		return branch{}
	}
	return c.open[len(c.open)-1]
}

// guard returns the directive that keeps the host compiler from the current place, or the zero token.
func (c *hostConditions) guard() syntax.Token {
	if c.top().disabled {
		return syntax.Token{}
	}
	return c.top().guard
}

func (c *hostConditions) see(directive syntax.Token) {
	keyword, rest := syntax.SplitDirective(directive.Text)
	var previous branch
	switch keyword {
	case "define":
		c.own[firstToken(rest)] = true
		return
	case "elif", "else", "endif":
		previous, c.open = c.top(), c.open[:max(0, len(c.open)-1)]
		if keyword == "endif" {
			return
		}
	case "ifdef":
		rest = "defined " + rest
	case "ifndef":
		rest = "!defined " + rest
	case "if":
	default:
		return
	}
	next := c.top()
	next.taken, next.disabled = previous.taken, next.disabled || isOff(strings.Trim(rest, " \t()"))
	switch holds := c.evaluate(rest); {
	case next.guard.Line > 0:
	case next.taken.Line > 0:
		next.guard = next.taken
	case holds.IsFalse():
		next.guard = directive
	case holds.IsTrue():
		next.taken = directive
	}
	c.open = append(c.open, next)
}

// isOff reports whether it is the condition of an #if that comments code out.
func isOff(condition string) bool { return condition == "0" || condition == "false" }

// evaluate returns what a condition that tests a device macro comes to on the host. Any other macro is unknown.
func (c *hostConditions) evaluate(condition string) integer.Value {
	if !containsAny(condition, deviceMacros...) {
		return integer.Value{}
	}
	file, err := syntax.ParseCpp("#if " + condition + "\n#endif\n")
	if err != nil || file.Root.Broken {
		return integer.Value{}
	}
	var operand func(*syntax.Node) integer.Value
	operand = func(node *syntax.Node) integer.Value {
		if node.Is("preproc_defined") {
			node = node.First()
		}
		if node.Is("identifier") && HasPrefix(node.Text(), deviceMacros...) && !c.own[node.Text()] {
			return integer.Exactly(0)
		}
		return integer.Fold(node, operand)
	}
	return operand(file.Root.First().Field("condition"))
}
