package syntax

import (
	"iter"
	"strings"
)

// TokenKind classifies a token.
type TokenKind int

// The kinds of token.
const (
	// Word is an identifier, a keyword or a number.
	Word TokenKind = iota
	// Literal is a string or character literal, with its quotes.
	Literal
	// Directive is a whole preprocessor line, continuations included.
	Directive
	Comment
	// Symbol is one character of punctuation.
	Symbol
)

// Token is a piece of source.
type Token struct {
	Kind        TokenKind
	Text        string
	Start, Line int
}

// End returns the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// CppTokens splits C++ into tokens. It is far faster than parsing, and serves where only words,
// literals and directives matter, as in a list of registrations.
func CppTokens(text string) iter.Seq[Token] { return Tokens(text, scanToken) }

// Tokens splits a text by a function that measures the token at the start of what it is given.
func Tokens(text string, scan func(string) (TokenKind, int)) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		line := 1
		for i := 0; i < len(text); {
			switch text[i] {
			case '\n':
				line++
				fallthrough
			case ' ', '\t', '\r', '\f', '\v':
				i++
				continue
			}
			kind, size := scan(text[i:])
			token := Token{Kind: kind, Text: text[i : i+size], Start: i, Line: line}
			if !yield(token) {
				return
			}
			if kind != Word && kind != Symbol {
				line += strings.Count(token.Text, "\n")
			}
			i += size
		}
	}
}

func scanToken(s string) (TokenKind, int) {
	switch c := s[0]; {
	case strings.HasPrefix(s, `R"`):
		if delimiter, _, ok := strings.Cut(s[2:min(len(s), 20)], "("); ok {
			return Literal, Through(s, 2, ")"+delimiter+`"`)
		}
		return Word, 1
	case isWordByte(c):
		n := 1
		// An apostrophe inside a number separates digits.
		for n < len(s) && (isWordByte(s[n]) || s[n] == '\'' && c >= '0' && c <= '9') {
			n++
		}
		return Word, n
	case c == '"' || c == '\'':
		return Literal, min(len(s), until(s, c)+1)
	case c == '#':
		return Directive, directiveLength(s)
	case strings.HasPrefix(s, "//"):
		return Comment, until(s, '\n')
	case strings.HasPrefix(s, "/*"):
		return Comment, Through(s, 2, "*/")
	}
	return Symbol, 1
}

// directiveLength returns the length of a directive, which a block comment can carry over a line's end.
func directiveLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\n':
			return i
		case '\\':
			i++
		case '"', '/':
			if kind, size := scanToken(s[i:]); kind != Symbol && s[i+size-1] != '\n' {
				i += size - 1
			}
		}
	}
	return len(s)
}

// until returns the offset of the next stop or line end that no backslash escapes.
func until(s string, stop byte) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case stop, '\n':
			return i
		}
	}
	return len(s)
}

// Through returns the offset after the first closer from an offset on, or the end of the text.
func Through(s string, from int, closer string) int {
	if i := strings.Index(s[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(s)
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}
