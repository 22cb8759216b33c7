package performance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/ascend-opdev/opdev/internal/capture"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// tritonNameLength is how much of the end of a function's name Triton-Ascend gives to its kernel.
const tritonNameLength = 49

// ownKernels tells an operator's kernels from CANN's.
type ownKernels struct {
	// names are kernel functions. One that ends in * is the start of names that a macro or a template library makes.
	names []string
	// types are the operator types that it registers with CANN.
	types []string
	// exempt says why it owes no kernel of its own.
	exempt string
}

func ownKernelsOf(op *project.Operator) ownKernels {
	var own ownKernels
	for _, path := range slices.Concat(op.Sources(), op.Dependencies()) {
		if project.IsPython(path) {
			own.names = append(own.names, jitFunctions(op.Project.Syntax(path))...)
		} else if text, ok := op.Project.Text(path); ok && project.IsCpp(path) {
			own.scan(text)
		}
	}
	if op.Workflow() == project.Catlass {
		own.names = append(own.names, "Catlass::*")
	}
	switch design := op.Design(); {
	case design != nil && !design.HasOwnKernel():
		own.exempt = "its design has no kernel of its own"
	case design == nil && op.Module == "" && len(op.KernelFiles()) == 0 && len(own.names) == 0:
		own.exempt = "it has no kernel source"
	}
	return own
}

func jitFunctions(file *syntax.File) (names []string) {
	if file == nil {
		return nil
	}
	for decorator := range file.Root.All("decorator") {
		if name := decorator.Parent.Field("definition").Field("name").Text(); strings.Contains(decorator.Text(), "jit") {
			names = append(names, name, name[max(0, len(name)-tritonNameLength):])
		}
	}
	return names
}

// scan finds the functions marked __global__, in macros too, and the arguments of OP_ADD.
func (own *ownKernels) scan(text string) {
	var (
		recent   [2]syntax.Token
		declared bool
	)
	for token := range syntax.CppTokens(text) {
		last := recent[1]
		switch {
		case token.Kind == syntax.Comment:
			continue
		case token.Kind == syntax.Directive:
			if body := strings.TrimLeft(token.Text, "# \t"); strings.HasPrefix(body, "define") {
				// @ marks where a macro pastes a name together, and without # the body holds no directive in its turn.
				own.scan(strings.NewReplacer("##", "@", "#", " ").Replace(body))
			}
		case token.Text == "__global__" || token.Text == "CATLASS_GLOBAL":
			declared = true
		case recent[0].Text == "OP_ADD" && last.Text == "(":
			own.types = append(own.types, token.Text)
		case declared && last.Kind == syntax.Word && !strings.HasPrefix(last.Text, "__") && (token.Text == "(" || token.Text == "@"):
			own.names, declared = append(own.names, last.Text+strings.NewReplacer("(", "", "@", "*").Replace(token.Text)), false
		}
		recent = [2]syntax.Token{last, token}
	}
}

// named reports whether the launch bears the name of one of the operator's kernels.
func (own ownKernels) named(l capture.Launch) bool {
	if slices.ContainsFunc(own.types, func(t string) bool { return l.Type == t || variantOf(l.Name, t) }) {
		return true
	}
	if isBuiltIn(l) {
		return false
	}
	// The compiler may put its suffix on a mangled name too.
	symbol := strings.TrimSuffix(strings.TrimSuffix(l.Name, "_mix_aic"), "_mix_aiv")
	full := demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams)
	function := full[strings.LastIndex(full, ":")+1:]
	return slices.ContainsFunc(own.names, func(name string) bool {
		if start, open := strings.CutSuffix(name, "*"); open {
			return strings.HasPrefix(full, start) || strings.HasPrefix(function, start)
		}
		return variantOf(function, name) || strings.HasPrefix(full, "_Z") && strings.Contains(full, strconv.Itoa(len(name))+name)
	})
}

// variantOf reports whether a kernel's name is the function's, with nothing after it but a tiling key, a hash or a kind of core.
func variantOf(kernel, function string) bool {
	rest, ok := strings.CutPrefix(kernel, function)
	if !ok || rest != "" && rest[0] != '_' {
		return false
	}
	return !slices.ContainsFunc(strings.Split(rest, "_"), func(part string) bool {
		isKey := strings.Trim(part, "0123456789") == "" || len(part) >= 16 && strings.Trim(part, "0123456789abcdef") == ""
		return !isKey && !slices.Contains([]string{"mix", "aic", "aiv"}, part)
	})
}

func isBuiltIn(l capture.Launch) bool {
	return strings.HasPrefix(l.Name, "aclnn") || strings.HasPrefix(l.Name, "trans_") || strings.HasPrefix(l.Name, "hcom_")
}

// has reports whether the launch counts as the operator's own. Where its sources name no kernel, any that is not CANN's does.
func (own ownKernels) has(l capture.Launch) bool {
	if len(own.names)+len(own.types) == 0 {
		return !isBuiltIn(l)
	}
	return own.named(l)
}
