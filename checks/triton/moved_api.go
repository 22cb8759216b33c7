package triton

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var movedAPI = &checks.Rule{
	ID:       "triton/moved-api",
	Severity: checks.Error,
	Summary:  "An Ascend extension is reached by its old name",
	Why: "Since triton-ascend 3.2.1, `insert_slice`, `extract_slice`, `get_element`, `parallel`, `compile_hint` and `multibuffer` are in " +
		"`triton.language.extra.cann.extension`, and `extra.ascend` is `extra.cann`. The old names raise an exception when the kernel is compiled. " +
		"Fallbacks under `try` or `if` are left alone, and so is a repository whose requirements name only an older release or FlagTree; " +
		"where they name a newer release too, this is a warning. Where they name none, it is an error only if the other modules use the new place and not this old name.",
	Bad: imports + `@triton.jit
def head(tile):
    return tl.extract_slice(tile, (0,), (16,), (1,))
`,
	Good: imports + `import triton.language.extra.cann.extension as al
@triton.jit
def head(tile):
    return al.extract_slice(tile, (0,), (16,), (1,))
`,
	Check: eachModule(checkMoved),
}

const (
	language  = "triton.language."
	extension = language + "extra.cann.extension."
)

// newHome returns where a dotted name has moved to, or "".
func newHome(dotted string) string {
	if rest, ok := strings.CutPrefix(dotted+".", language+"extra.ascend."); ok {
		return strings.TrimSuffix(language+"extra.cann."+rest, ".")
	}
	name, ok := strings.CutPrefix(dotted, language)
	if ok && slices.Contains([]string{"insert_slice", "extract_slice", "get_element", "parallel", "compile_hint", "multibuffer"}, name) {
		return extension + name
	}
	return ""
}

func checkMoved(s subject) {
	patched := map[string]bool{}
	s.Module.Root.Walk(func(n *syntax.Node) bool {
		switch {
		case n.Is("ERROR"):
		case n.Is("import_statement", "import_from_statement"):
			for _, imported := range python.Imports(n) {
				if imported.Name != "*" {
					reportMoved(s, imported.Node, imported.Full())
				}
			}
		case n.Is("attribute") && isAssigned(n):
			patched[s.Dotted(n)] = true
		case n.Is("attribute"):
			// A name that was imported from the old place is reported there, once.
			base := n
			for base.Is("attribute") {
				base = base.Field("object")
			}
			if dotted := s.Dotted(n); dotted == "" {
				return true
			} else if newHome(s.Dotted(base)) == "" && !patched[dotted] {
				reportMoved(s, n, dotted)
			}
		default:
			return true
		}
		return false
	})
}

func reportMoved(s subject, at *syntax.Node, dotted string) {
	home := newHome(dotted)
	if home == "" || isFallback(at) {
		return
	}
	doubt, applies := movedDoubt(s, dotted)
	if !applies {
		return
	}
	s.report(at, inspect.Issue{
		Key: dotted, Doubt: doubt,
		Message: message.New("%q does not exist in triton-ascend 3.2.1 or later", strings.Replace(dotted, language, "tl.", 1)),
		Help:    message.New("use %s", home),
	})
}

// movedDoubt weighs the evidence that the module is compiled by a release without the old name.
func movedDoubt(s subject, dotted string) (doubt inspect.Doubt, applies bool) {
	toolchain := front.ToolchainOf(s.Project, s.Path)
	older, newer := toolchain.Split(front.Version{3, 2, 1})
	switch {
	case older || toolchain.Forked:
		return inspect.AtMostWarning, newer
	case newer || hasMovedOn(s, dotted):
		return inspect.Certain, true
	}
	return inspect.AtMostWarning, true
}

// hasMovedOn reports whether the library's other modules use the new place, and none of them this old name.
func hasMovedOn(s subject, dotted string) bool {
	othersSpell := func(spelling string) bool {
		p := s.Project
		modules := project.Cached(p, "", "modules that spell "+spelling, func() []string {
			return slices.DeleteFunc(slices.Clone(p.Files.Paths()), func(name string) bool {
				return !project.IsPython(name) || p.Ignored(name) || !p.IsTritonAscend(name) || !p.Mentions(name, spelling)
			})
		})
		return slices.ContainsFunc(modules, func(name string) bool { return name != s.Path })
	}
	old := "extra.ascend"
	if !strings.Contains(dotted, old) {
		old = "tl." + strings.TrimPrefix(dotted, language)
	}
	return othersSpell("extra.cann") && !othersSpell(old)
}

// isFallback reports whether the host reaches a name only after asking whether it can.
func isFallback(n *syntax.Node) bool {
	if n.Enclosing("try_statement") != nil {
		return true
	}
	branch := n.Enclosing("if_statement", "conditional_expression")
	if call := n.Enclosing("call"); call.Field("function").Text() == "getattr" || call.Field("function").Text() == "hasattr" {
		return true
	}
	if branch == nil {
		return false
	}
	function := n.Enclosing("function_definition")
	inKernel := function != nil && function.Parent.Is("decorated_definition")
	return !inKernel || branch.Start < function.Start || strings.Contains(branch.Field("condition").Spelling(), "hasattr")
}
