package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Launch is a place where host code starts a kernel.
type Launch struct {
	// Kernel is the launched function, or the macro that launches it.
	Kernel string
	Line   int
	// Guard is the directive that hides the launch from the host compiler; its Line is 0 if none does.
	Guard syntax.Token
}

var launchMacros = []string{"ACLRT_LAUNCH_KERNEL", "EXEC_KERNEL_CMD"}

// Launches returns the launches of a C++ file. It follows the #if stack, and needs no syntax tree.
func Launches(p *project.Project, name string) []Launch {
	text, _ := p.Text(name)
	if !strings.Contains(text, "<<<") && !containsAny(text, launchMacros...) {
		return nil
	}
	var (
		launches []Launch
		stack    = hostConditions{own: map[string]bool{}}
		macros   = slices.Clone(launchMacros)
		kernel   syntax.Token // the latest word outside template arguments
		angles   int
	)
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Kind == syntax.Directive:
			stack.see(token)
			keyword, rest := syntax.SplitDirective(token.Text)
			if keyword == "define" && len(macros) < maxFollowed && (strings.Contains(rest, "<<<") || containsAny(rest, macros...)) {
				macros = append(macros, firstToken(rest))
			}
		case token.Kind == syntax.Word && slices.Contains(macros, token.Text):
			launches = append(launches, Launch{token.Text, token.Line, stack.guard()})
		case token.Kind == syntax.Word && angles == 0:
			kernel = token
		case token.Text == "<" && strings.HasPrefix(text[token.Start:], "<<<"):
			launches = append(launches, Launch{kernel.Text, kernel.Line, stack.guard()})
		case token.Text == "<":
			angles++
		case token.Text == ">":
			angles = max(0, angles-1)
		case token.Text == ";" || token.Text == "{" || token.Text == ")":
			angles = 0 // it was a comparison
		}
	}
	return launches
}
