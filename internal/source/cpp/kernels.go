package cpp

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// EntryMark is the qualifier of a function that a host can launch.
const EntryMark = "__global__"

// EntryMarks are that qualifier and the macros that stand for it.
var EntryMarks = []string{EntryMark, "CATLASS_GLOBAL"}

// Kernel is a function with one of the EntryMarks.
type Kernel struct {
	// Name has * for the part that a macro supplies.
	Name string
	// Parameters are the tokens between its parentheses.
	Parameters []syntax.Token
}

// Kernels returns those that the statement declares or defines. Only a macro has several.
func (s Statement) Kernels() []Kernel {
	var kernels []Kernel
	marked := false
	for i := 0; i < len(s.Tokens); i++ {
		next := s.Tokens[i].Text
		marked = marked || slices.Contains(EntryMarks, next)
		if !marked || next != "(" && next != "@" || s.Tokens[i-1].Kind != syntax.Word {
			continue
		}
		kernel := Kernel{Name: s.Tokens[i-1].Text}
		if next == "(" {
			end := Closing(s.Tokens, i)
			kernel.Parameters = s.Tokens[i+1 : end]
			i = end
		}
		switch {
		case strings.HasPrefix(kernel.Name, "__"): // an attribute
			continue
		case slices.Contains(s.macroParameters, kernel.Name):
			kernel.Name = "*"
		case next == "@":
			kernel.Name += "*"
		}
		kernels = append(kernels, kernel)
		marked = false
	}
	return kernels
}

// IsKernel reports whether a function's definition is a kernel's. It reads the text, since the parser is not shown qualifiers.
func IsKernel(function *syntax.Node) bool {
	declarator := function.Field("declarator")
	if declarator == nil {
		return false
	}
	before := function.File().Text[:declarator.Start]
	return Mentions(before[strings.LastIndexAny(before, ";{}")+1:], EntryMarks...)
}
