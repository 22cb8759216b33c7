package syntax

import (
	"iter"
	"strings"
)

// CMakeCommand is a command of a CMake file, such as set(SOURCES a.cpp).
type CMakeCommand struct {
	// Name is in lower case.
	Name string
	// Args leave out the parentheses that group a condition.
	Args []CMakeArgument
	// Open and Close are the offsets of its parentheses. Close is zero if the file ends first.
	Open, Close int
}

// CMakeArgument is an argument without its quotes or brackets, or one item of an argument that is a list.
type CMakeArgument struct {
	// Text has its escapes and variables as they are written.
	Text        string
	Start, Line int
	// Bracket marks [[text]], in which CMake expands nothing.
	Bracket bool
}

// CMakeCommands yields the commands of a CMake file.
func CMakeCommands(text string) iter.Seq[CMakeCommand] {
	return func(yield func(CMakeCommand) bool) {
		var command CMakeCommand
		depth := 0
		for token := range cmakeTokens(text) {
			switch {
			case token.Kind == Comment:
			case token.Text == "(":
				if depth++; depth == 1 {
					command.Open = token.Start
				}
			case depth == 0:
				command.Name = strings.ToLower(token.Text)
			case token.Text != ")":
				command.Args = appendItems(command.Args, token)
			case depth > 1:
				depth--
			default:
				if command.Close = token.Start; !yield(command) {
					return
				}
				command, depth = CMakeCommand{}, 0
			}
		}
		if depth > 0 {
			yield(command)
		}
	}
}

// CMakeCode returns a CMake file with spaces in place of its comments, so that offsets and lines stay as they are.
func CMakeCode(text string) string {
	code := []byte(text)
	for token := range cmakeTokens(text) {
		for i := token.Start; token.Kind == Comment && i < token.End(); i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return string(code)
}

func appendItems(args []CMakeArgument, token Token) []CMakeArgument {
	item := CMakeArgument{Start: token.Start, Line: token.Line}
	opener, closer := "", ""
	if token.Kind == Literal {
		if opener, closer = brackets(token.Text); opener == "" {
			opener, closer = `"`, `"`
		}
		item.Start, item.Bracket = item.Start+len(opener), opener != `"`
	}
	for item.Text = range strings.SplitSeq(strings.TrimSuffix(token.Text[len(opener):], closer), ";") {
		if item.Text != "" {
			args = append(args, item)
		}
		item.Start += len(item.Text) + 1
		item.Line += strings.Count(item.Text, "\n")
	}
	return args
}

// cmakeTokens follows cmake-language(7). A quoted or bracket argument is a Literal, and any other a Word.
func cmakeTokens(text string) iter.Seq[Token] { return tokens(text, scanCMakeToken) }

func scanCMakeToken(s string) (TokenKind, int) {
	switch s[0] {
	case '(', ')':
		return Symbol, 1
	case '"':
		return Literal, quotedLength(s)
	case '#':
		if opener, closer := brackets(s[1:]); opener != "" {
			return Comment, through(s, 1+len(opener), closer)
		}
		line, _, _ := strings.Cut(s, "\n")
		return Comment, len(line)
	}
	if opener, closer := brackets(s); opener != "" {
		return Literal, through(s, len(opener), closer)
	}
	return Word, unquotedLength(s)
}

// brackets returns "[==[" and "]==]" for a text that starts with the former, with any number of equals signs.
func brackets(s string) (opener, closer string) {
	if !strings.HasPrefix(s, "[") {
		return "", ""
	}
	rest := strings.TrimLeft(s[1:], "=")
	if !strings.HasPrefix(rest, "[") {
		return "", ""
	}
	equals := s[1 : len(s)-len(rest)]
	return "[" + equals + "[", "]" + equals + "]"
}

func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(s)
}

// unquotedLength takes in quoted parts on the same line, as in -DNAME="a b".
func unquotedLength(s string) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case ' ', '\t', '\r', '\n', '(', ')', '#':
			return i
		case '\\':
			if !strings.HasPrefix(s[i+1:], "\n") {
				i++
			}
		case '"':
			size := quotedLength(s[i:])
			if strings.ContainsAny(s[i:i+size], "\n()#") {
				return i
			}
			i += size - 1
		}
	}
	return len(s)
}
