package cpp

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// DeviceMacros start the macros that are defined only while the compiler builds the device's side of a file.
var DeviceMacros = []string{"__CCE_AICORE__", "__NPU_ARCH__", "__DAV_"}

// Conditions follows the #if directives of a file, and says what holds at the latest one.
type Conditions struct {
	open []branch
	// own are the device macros that the file defines itself.
	own map[string]bool
}

type branch struct {
	// test is the condition as an #if would spell it.
	test string
	// hider hides this branch or one around it from the host; taken is the directive of an earlier branch that the host is sure to take.
	hider, taken syntax.Token
	// conditional is false under include guards alone, and disabled is true under #if 0.
	conditional, disabled bool
}

// IsOff reports whether it is the condition of an #if that comments code out.
func IsOff(condition string) bool {
	condition = strings.Trim(condition, " \t()")
	return condition == "0" || condition == "false"
}

// IsIncludeGuard reports whether a macro is named like one.
func IsIncludeGuard(macro string) bool {
	return naming.HasSuffix(strings.TrimRight(macro, "_ \t"), "_H", "_HPP")
}

// See takes in the next directive.
func (c *Conditions) See(directive syntax.Token) {
	keyword, test := syntax.SplitDirective(directive.Text)
	var previous branch
	switch keyword {
	case "define":
		if c.own == nil {
			c.own = map[string]bool{}
		}
		c.own[Defines(directive)] = true
		return
	case "elif", "else", "endif":
		previous = c.top()
		c.open = c.open[:max(0, len(c.open)-1)]
		if keyword == "endif" {
			return
		}
	case "ifdef":
		test = "defined " + test
	case "ifndef":
		test = "!defined " + test
	case "if":
	default:
		return
	}
	next := c.top()
	next.test, next.taken = test, previous.taken
	next.conditional = next.conditional || keyword != "ifndef" || !IsIncludeGuard(test)
	next.disabled = next.disabled || IsOff(test)
	switch holds := c.onHost(test); {
	case next.hider.Line > 0:
	case next.taken.Line > 0:
		next.hider = next.taken
	case holds.IsFalse():
		next.hider = directive
	case holds.IsTrue():
		next.taken = directive
	}
	c.open = append(c.open, next)
}

func (c *Conditions) top() branch {
	if len(c.open) == 0 {
		return branch{}
	}
	return c.open[len(c.open)-1]
}

// Active reports whether the code depends on a condition. An include guard is none.
func (c *Conditions) Active() bool { return c.top().conditional }

// HiddenFromHost returns the directive that keeps the host compiler from the code, or the zero token. Nobody expects code under #if 0 to run.
func (c *Conditions) HiddenFromHost() syntax.Token {
	if c.top().disabled {
		return syntax.Token{}
	}
	return c.top().hider
}

// onHost returns what a condition that tests a device macro comes to on the host. Any other macro is unknown.
func (c *Conditions) onHost(test string) integer.Value {
	if !naming.Contains(test, DeviceMacros...) {
		return integer.Value{}
	}
	file, err := syntax.ParseCpp("#if " + test + "\n#endif\n")
	if err != nil || file.Root.Broken {
		return integer.Value{}
	}
	var operand func(*syntax.Node) integer.Value
	operand = func(node *syntax.Node) integer.Value {
		if node.Is("preproc_defined") {
			node = node.First()
		}
		if node.Is("identifier") && naming.HasPrefix(node.Text(), DeviceMacros...) && !c.own[node.Text()] {
			return integer.Exactly(0)
		}
		return integer.Fold(node, operand)
	}
	return operand(file.Root.First().Field("condition"))
}

// Enabling returns the macros to define so that the end of a text is compiled. Only conditions that ask for no more than that count.
func Enabling(text string) []string {
	var c Conditions
	for token := range syntax.CppTokens(text) {
		if token.Kind == syntax.Directive {
			c.See(token)
		}
	}
	var macros []string
	for _, b := range c.open {
		var wanted []string
		for token := range syntax.CppTokens(b.test) {
			if token.Kind == syntax.Symbol && !strings.ContainsAny(token.Text, "()&|") || token.Text[0] >= '0' && token.Text[0] <= '9' {
				wanted = nil
				break
			}
			if token.Kind == syntax.Word && token.Text != "defined" {
				wanted = append(wanted, token.Text)
			}
		}
		macros = append(macros, wanted...)
	}
	return macros
}
