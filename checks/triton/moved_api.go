package triton

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
	front "github.com/ascend-opdev/opdev/internal/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

var movedAPI = &checks.Rule{
	ID:       "triton/moved-api",
	Severity: checks.Error,
	Summary:  "An Ascend extension is reached by its old name",
	Why: "Since triton-ascend 3.2.1, `insert_slice`, `extract_slice`, `get_element`, `parallel`, `compile_hint` and `multibuffer` are in " +
		"`triton.language.extra.cann.extension`, and `extra.ascend` is `extra.cann`. The old names raise an exception when the kernel is compiled. " +
		"Fallbacks under `try` or `if` are left alone, and so is a repository whose requirements name only an older release or FlagTree; " +
		"where they name a newer release too, this is a warning.",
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
	name, ok := strings.CutPrefix(dotted, language)
	if rest, old := strings.CutPrefix(name+".", "extra.ascend."); ok && old {
		return strings.TrimSuffix(language+"extra.cann."+rest, ".")
	}
	if ok && slices.Contains([]string{"insert_slice", "extract_slice", "get_element", "parallel", "compile_hint", "multibuffer"}, name) {
		return extension + name
	}
	return ""
}

func checkMoved(s subject) {
	patched := map[string]bool{}
	s.Module.Root.Walk(func(n *syntax.Node) bool {
		switch {
		case n.Broken && n.Is("ERROR"):
			return false
		case n.Is("import_statement", "import_from_statement"):
			for _, imported := range n.Children {
				if imported.FieldName == "name" {
					name := front.DottedName(cmp.Or(imported.Field("name"), imported))
					reportMoved(s, imported, strings.TrimPrefix(front.DottedName(n.Field("module_name"))+"."+name, "."))
				}
			}
		case n.Is("attribute") && n.FieldName == "left":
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
	toolchain := front.ToolchainOf(s.Project, s.Path)
	isOld := func(v front.Version) bool { return v.Before(front.Version{3, 2, 1}) }
	doubt := inspect.Certain
	if toolchain.Forked || slices.ContainsFunc(toolchain.Versions, isOld) {
		if len(slices.DeleteFunc(toolchain.Versions, isOld)) == 0 {
			return
		}
		doubt = inspect.AtMostWarning
	}
	s.report(at, inspect.Issue{
		Key: dotted, Doubt: doubt,
		Message: fmt.Sprintf("%q does not exist in triton-ascend 3.2.1 or later", strings.Replace(dotted, language, "tl.", 1)),
		Help:    "use " + home,
	})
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
