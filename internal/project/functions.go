package project

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// function is a C++ function that is declared or defined outside any class or function.
type function struct {
	name             string
	line, start, end int
	hasBody          bool
	conditional      bool
}

// outerFunctions lists the functions at namespace level.
func outerFunctions(text string) []function {
	var (
		functions []function
		open      conditions
		current   function
		first     syntax.Token // of the statement
		last      syntax.Token
		parens    int
		braces    int // of bodies; those of namespaces are not counted
	)
	finish := func(end int, hasBody bool) {
		if current.name != "" {
			current.start, current.end, current.hasBody, current.conditional = first.Start, end, hasBody, open.active()
			functions = append(functions, current)
		}
		current, first = function{}, syntax.Token{}
	}
	for token := range syntax.CppTokens(text) {
		if token.Kind == syntax.Directive {
			open.see(token.Text)
		}
		if token.Kind == syntax.Directive || token.Kind == syntax.Comment {
			continue
		}
		if first.Text == "" && braces == 0 && token.Text != "}" {
			first = token
		}
		switch {
		case braces > 0 && token.Text == "{":
			braces++
		case braces > 0 && token.Text == "}":
			braces--
		case braces > 0:
		case token.Text == "(":
			// A name in capitals is a macro, and one with nothing before it has no return type.
			if parens++; parens == 1 && current.name == "" && last.Kind == syntax.Word && last != first &&
				last.Text != strings.ToUpper(last.Text) && !strings.HasPrefix(last.Text, "__") {
				current = function{name: last.Text, line: last.Line}
			}
		case token.Text == ")":
			parens = max(0, parens-1)
		case parens > 0:
		case token.Text == "{":
			if current.name != "" || first.Text != "namespace" && first.Text != "extern" {
				braces++
			}
			finish(token.Start, true)
		case token.Text == ";":
			finish(token.Start+1, false)
		}
		last = token
	}
	return functions
}

// functionsOf returns the names of the functions that a C++ file defines.
func (p *Project) functionsOf(name string) []string {
	return Cached(p, name+"/", "defined functions", func() []string {
		text, _ := p.Text(name)
		var names []string
		for _, function := range outerFunctions(text) {
			if function.hasBody {
				names = append(names, function.name)
			}
		}
		return names
	})
}
