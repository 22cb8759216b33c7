package cpu

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// codeTokens returns the tokens of C++ without its comments, and with those inside directives.
func codeTokens(text string) []syntax.Token {
	var tokens []syntax.Token
	for token := range syntax.CppTokens(text) {
		switch token.Kind {
		case syntax.Comment:
		case syntax.Directive:
			// Inside a macro, # is an operator.
			for inner := range syntax.CppTokens(strings.ReplaceAll(token.Text, "#", " ")) {
				inner.Start, inner.Line = inner.Start+token.Start, inner.Line+token.Line-1
				if inner.Kind != syntax.Comment {
					tokens = append(tokens, inner)
				}
			}
		default:
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// textAt returns the text of a token, or "" where there is none.
func textAt(tokens []syntax.Token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].Text
}

// closing returns the position of the token that closes the bracket at open, or len(tokens).
func closing(tokens []syntax.Token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].Text {
		case "(", "{", "[":
			depth++
		case ")", "}", "]":
			depth--
		}
		if depth <= 0 {
			return i
		}
	}
	return len(tokens)
}

// placeOfWord returns the first word in the files' code that fits, and its place.
func placeOfWord(p *project.Project, names []string, fits func(word string) bool) (string, project.Place) {
	for _, name := range names {
		text, _ := p.Text(name)
		for token := range syntax.CppTokens(text) {
			if token.Kind == syntax.Word && fits(token.Text) {
				return token.Text, project.Place{Path: name, Line: token.Line}
			}
		}
	}
	return "", project.Place{}
}

func joinTokens(tokens []syntax.Token, separator string) string {
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return strings.Join(texts, separator)
}
