// Package cpp reads C++ from its tokens: words, includes, #if, namespaces, statements and kernel entries.
// That is far faster than parsing, and also serves for code that does not parse.
package cpp

import (
	"iter"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// Code yields the tokens that are no comments. A directive is one token.
func Code(text string) iter.Seq[syntax.Token] {
	return func(yield func(syntax.Token) bool) {
		for token := range syntax.CppTokens(text) {
			if token.Kind != syntax.Comment && !yield(token) {
				return
			}
		}
	}
}

// Tokens yields the tokens of code, those in the bodies of macros too, without comments and other directives.
func Tokens(text string) iter.Seq[syntax.Token] {
	return func(yield func(syntax.Token) bool) {
		for token := range Code(text) {
			switch {
			case token.Kind != syntax.Directive:
				if !yield(token) {
					return
				}
			case Defines(token) != "":
				// Inside a macro, # is an operator.
				for inner := range Code(strings.ReplaceAll(token.Text, "#", " ")) {
					inner.Start, inner.Line = inner.Start+token.Start, inner.Line+token.Line-1
					if inner.Text != `\` && !yield(inner) {
						return
					}
				}
			}
		}
	}
}

// Defines returns the macro that a directive defines, or "".
func Defines(directive syntax.Token) string {
	if keyword, rest := syntax.SplitDirective(directive.Text); keyword == "define" {
		for name := range syntax.CppTokens(strings.ReplaceAll(rest, "#", " ")) {
			return name.Text
		}
	}
	return ""
}

// At returns the text of a token, or "" where there is none.
func At(tokens []syntax.Token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].Text
}

// Join returns the tokens with a space between each two.
func Join(tokens []syntax.Token) string {
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return strings.Join(texts, " ")
}

// Closing returns the position of the token that closes the bracket at open, or len(tokens).
func Closing(tokens []syntax.Token, open int) int {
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

// Calls yields each name that a parenthesis follows, with the token after that.
func Calls(tokens iter.Seq[syntax.Token]) iter.Seq2[syntax.Token, syntax.Token] {
	return func(yield func(name, argument syntax.Token) bool) {
		var before [2]syntax.Token
		for token := range tokens {
			if before[0].Kind == syntax.Word && before[1].Text == "(" && !yield(before[0], token) {
				return
			}
			before = [2]syntax.Token{before[1], token}
		}
	}
}

// Mentions reports whether the code has a word that starts with one of the prefixes.
func Mentions(text string, prefixes ...string) bool {
	if naming.Contains(text, prefixes...) {
		for token := range Tokens(text) {
			if token.Kind == syntax.Word && naming.HasPrefix(token.Text, prefixes...) {
				return true
			}
		}
	}
	return false
}

// Include is an #include directive.
type Include struct {
	syntax.Token
	Header string
	Quoted bool
}

// Includes returns the includes that spell out their header.
func Includes(text string) []Include {
	var includes []Include
	for token := range syntax.CppTokens(text) {
		if token.Kind != syntax.Directive {
			continue
		}
		keyword, rest := syntax.SplitDirective(token.Text)
		if rest = strings.TrimSpace(rest); keyword != "include" || !naming.HasPrefix(rest, `"`, "<") {
			continue
		}
		if end := strings.IndexAny(rest[1:], `">`); end > 0 {
			includes = append(includes, Include{token, rest[1 : end+1], rest[0] == '"'})
		}
	}
	return includes
}
