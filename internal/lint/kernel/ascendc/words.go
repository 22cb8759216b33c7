package ascendc

import (
	"iter"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Tokens yields the tokens of code, those in the bodies of macros too, without comments and other directives.
func Tokens(text string) iter.Seq[syntax.Token] {
	return func(yield func(syntax.Token) bool) {
		for token := range syntax.CppTokens(text) {
			switch {
			case token.Kind == syntax.Comment:
			case token.Kind != syntax.Directive:
				if !yield(token) {
					return
				}
			case isDefine(token):
				for inner := range syntax.CppTokens(strings.ReplaceAll(token.Text, "#", " ")) {
					inner.Start, inner.Line = inner.Start+token.Start, inner.Line+token.Line-1
					if inner.Kind != syntax.Comment && inner.Text != `\` && !yield(inner) {
						return
					}
				}
			}
		}
	}
}

func isDefine(directive syntax.Token) bool {
	keyword, _ := syntax.SplitDirective(directive.Text)
	return keyword == "define"
}

// firstToken returns the first token of some code, or "".
func firstToken(code string) string {
	for token := range Tokens(code) {
		return token.Text
	}
	return ""
}

// Mentions reports whether the code of any of the files has a word that starts with one of the prefixes.
// It needs no syntax tree, so it also serves for code that does not parse.
func Mentions(p *project.Project, files []string, prefixes ...string) bool {
	for _, name := range files {
		text, _ := p.Text(name)
		if !containsAny(text, prefixes...) {
			continue
		}
		for token := range Tokens(text) {
			if token.Kind == syntax.Word && HasPrefix(token.Text, prefixes...) {
				return true
			}
		}
	}
	return false
}

// HasPrefix reports whether the word starts with one of the prefixes.
func HasPrefix(word string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Declares reports whether the text declares, defines or calls a function of this name.
func Declares(text, function string) bool {
	if !strings.Contains(text, function) {
		return false
	}
	last := ""
	for token := range Tokens(text) {
		if last == function && token.Text == "(" {
			return true
		}
		last = token.Text
	}
	return false
}
