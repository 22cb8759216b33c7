// Package cmake is the one reader of CMake files.
package cmake

import (
	"iter"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

const (
	// KernelLibrary is CANN's command that builds kernels.
	KernelLibrary = "ascendc_library"
	// RecursiveGlob makes file() find sources in all folders below.
	RecursiveGlob = "GLOB_RECURSE"
)

// Command is a command of a CMake file, such as set(SOURCES a.cpp).
type Command struct {
	// Name is in lower case.
	Name string
	// Args leave out the parentheses that group a condition.
	Args []Argument
	// Open and Close are the offsets of its parentheses. Close is zero if the file ends first.
	Open, Close int
	branch      *branch
}

// branch is one arm of an if(). Outside any it is nil.
type branch struct{ outer *branch }

// Arg returns the text of an argument, or "".
func (c Command) Arg(i int) string {
	if i >= len(c.Args) {
		return ""
	}
	return c.Args[i].Text
}

// IsConditional reports whether the command is an if(), or lies inside one.
func (c Command) IsConditional() bool { return c.branch != nil }

// OnlyMentions reports whether the command names a file only to speak of it, or to leave it out.
func (c Command) OnlyMentions() bool {
	return c.Name == "message" || c.Name == "list" && (c.Arg(0) == "REMOVE_ITEM" || c.Arg(0) == "FILTER")
}

// AddsFolder reports whether the command builds what is in the folder of its first argument.
func (c Command) AddsFolder() bool {
	return c.Name == "add_subdirectory" || c.Name == "aux_source_directory"
}

// after returns the branch that holds from a command on.
func (b *branch) after(command string) *branch {
	switch {
	case command == "if":
		return &branch{outer: b}
	case b != nil && (command == "else" || command == "elseif"):
		return &branch{outer: b.outer}
	case b != nil && command == "endif":
		return b.outer
	}
	return b
}

// Argument is an argument without its quotes or brackets, or one item of an argument that is a list.
type Argument struct {
	// Text has its escapes and variables as they are written.
	Text        string
	Start, Line int
	// Bracket marks [[text]], in which CMake expands nothing.
	Bracket bool
}

// Commands yields the commands of a CMake file.
func Commands(text string) iter.Seq[Command] {
	return func(yield func(Command) bool) {
		var command Command
		depth := 0
		for token := range syntax.Tokens(text, scanToken) {
			switch {
			case token.Kind == syntax.Comment:
			case token.Text == "(" && depth == 0:
				command.Open, command.branch = token.Start, command.branch.after(command.Name)
				depth++
			case token.Text == "(":
				depth++
			case depth == 0:
				command.Name = strings.ToLower(token.Text)
			case token.Text != ")":
				command.Args = appendItems(command.Args, token)
			case depth > 1:
				depth--
			default:
				command.Close = token.Start
				if !yield(command) {
					return
				}
				command, depth = Command{branch: command.branch}, 0
			}
		}
		if depth > 0 {
			yield(command)
		}
	}
}

// Code returns a CMake file with spaces in place of its comments, so that offsets and lines stay as they are.
func Code(text string) string {
	code := []byte(text)
	for token := range syntax.Tokens(text, scanToken) {
		for i := token.Start; token.Kind == syntax.Comment && i < token.End(); i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return string(code)
}

func appendItems(args []Argument, token syntax.Token) []Argument {
	item := Argument{Start: token.Start, Line: token.Line}
	opener, closer := "", ""
	if token.Kind == syntax.Literal {
		opener, closer = brackets(token.Text)
		if opener == "" {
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

// scanToken follows cmake-language(7). A quoted or bracket argument is a Literal, and any other a Word.
func scanToken(s string) (syntax.TokenKind, int) {
	switch s[0] {
	case '(', ')':
		return syntax.Symbol, 1
	case '"':
		return syntax.Literal, quotedLength(s)
	case '#':
		if opener, closer := brackets(s[1:]); opener != "" {
			return syntax.Comment, syntax.Through(s, 1+len(opener), closer)
		}
		line, _, _ := strings.Cut(s, "\n")
		return syntax.Comment, len(line)
	}
	if opener, closer := brackets(s); opener != "" {
		return syntax.Literal, syntax.Through(s, len(opener), closer)
	}
	return syntax.Word, unquotedLength(s)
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
