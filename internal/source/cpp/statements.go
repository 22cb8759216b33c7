package cpp

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Statement is a macro's definition, or a statement outside any function or class.
type Statement struct {
	// Tokens hold until the next statement is read. A macro's start at its name, and have @ for ##.
	Tokens               []syntax.Token
	IsMacro, Conditional bool
	// HasBody tells a definition from a declaration.
	HasBody         bool
	macroParameters []string
}

// Statements cuts a source into its statements.
func Statements(text string) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		var (
			open           Conditions
			tokens         []syntax.Token
			hasBody        bool
			parens, braces int // those of namespaces are not counted, nor are parentheses in a body
		)
		finish := func() bool {
			whole := Statement{Tokens: tokens, Conditional: open.Active(), HasBody: hasBody}
			tokens, hasBody = tokens[:0], false
			return yield(whole)
		}
		for token := range Code(text) {
			switch atTop := parens+braces == 0; {
			case token.Kind == syntax.Directive:
				open.See(token)
				if Defines(token) != "" && !yield(macroOf(token, open.Active())) {
					return
				}
				if len(tokens) == 0 {
					continue
				}
			case atTop && (token.Text == "}" || token.Text == "{" && opensScope(tokens)):
				tokens = tokens[:0]
				continue
			case atTop && token.Kind == syntax.Word && isMacroCall(tokens) && !finish():
				return
			case token.Text == "{":
				braces++
				hasBody = hasBody || parens == 0
			case token.Text == "}":
				braces = max(0, braces-1)
			case token.Text == "(" && braces == 0:
				parens++
			case token.Text == ")" && braces == 0:
				parens = max(0, parens-1)
			}
			tokens = append(tokens, token)
			if parens+braces == 0 && (token.Text == ";" || token.Text == "}") && !finish() {
				return
			}
		}
		// A body never closes where both branches of an #if open it.
		if hasBody {
			finish()
		}
	}
}

func macroOf(directive syntax.Token, conditional bool) Statement {
	s := Statement{IsMacro: true, Conditional: conditional}
	_, rest := syntax.SplitDirective(directive.Text)
	for token := range syntax.CppTokens(strings.NewReplacer("##", "@", "#", " ").Replace(rest)) {
		token.Line = directive.Line
		s.Tokens = append(s.Tokens, token)
	}
	s.HasBody = s.Has("{")
	if At(s.Tokens, 1) == "(" && s.Tokens[1].Start == s.Tokens[0].End() {
		for _, parameter := range s.Tokens[2:Closing(s.Tokens, 1)] {
			s.macroParameters = append(s.macroParameters, parameter.Text)
		}
	}
	return s
}

func opensScope(head []syntax.Token) bool {
	return Statement{Tokens: head}.Has("namespace") || len(head) == 2 && head[0].Text == "extern"
}

// isMacroCall reports whether the tokens are NAME(...), which needs no semicolon.
func isMacroCall(tokens []syntax.Token) bool {
	return At(tokens, 1) == "(" && At(tokens, len(tokens)-1) == ")" && isCapitals(tokens[0].Text) && !strings.HasPrefix(tokens[0].Text, "__")
}

func isCapitals(word string) bool { return word == strings.ToUpper(word) }

// Has reports whether one of the tokens is the word.
func (s Statement) Has(word string) bool {
	return slices.ContainsFunc(s.Tokens, func(token syntax.Token) bool { return token.Text == word })
}

// IsTemplate reports whether the statement declares or defines one. A call such as q.template DeQue<T>() in its body does not count.
func (s Statement) IsTemplate() bool {
	first := slices.IndexFunc(s.Tokens, func(token syntax.Token) bool { return token.Text == "template" || token.Text == "{" })
	return At(s.Tokens, first) == "template"
}

// Function returns the name of the function that the statement declares or defines, if it does.
func (s Statement) Function() (syntax.Token, bool) {
	for i := 0; !s.IsMacro && i < len(s.Tokens) && s.Tokens[i].Text != "{"; i++ {
		if s.Tokens[i].Text != "(" {
			continue
		}
		// A name in capitals is a macro, and one with nothing before it has no return type.
		if name := s.Tokens[max(0, i-1)]; i > 1 && name.Kind == syntax.Word && !isCapitals(name.Text) && !strings.HasPrefix(name.Text, "__") {
			return name, true
		}
		i = Closing(s.Tokens, i)
	}
	return syntax.Token{}, false
}

// Names returns what the statement defines. A member that is defined outside its class stands under the
// name of the class, since every kernel's class has an Init and a Process. A call of a macro stands under the macro's.
func (s Statement) Names() []string {
	tokens := s.Tokens
	if s.IsMacro {
		return []string{At(tokens, 0)}
	}
	var name, owner string
	aside, isType := 0, false // within a template's arguments or an attribute
	for i, token := range tokens {
		switch {
		case token.Text == "<", token.Text == "(" && i > 0 && (aside > 0 || isAttribute(tokens[i-1].Text)):
			aside++
		case token.Text == ">", token.Text == ")":
			aside = max(0, aside-1)
		case aside > 0, isAttribute(token.Text):
		case token.Text == "enum":
			return enumerators(tokens[i+1:])
		case token.Text == "class" || token.Text == "struct" || token.Text == "union":
			isType = true
		case token.Kind == syntax.Word:
			if name = token.Text; isType {
				return []string{name}
			}
			if i < 2 || tokens[i-1].Text != ":" && tokens[i-1].Text != "~" {
				owner = ""
			}
		case token.Text == ":":
			owner = name
		case token.Text == "(" && At(tokens, i+1) == "*" && At(tokens, i+3) == ")": // a pointer to a function
			return []string{At(tokens, i+2)}
		case strings.ContainsAny(token.Text, "({=;[") && token.Kind == syntax.Symbol && name != "":
			return []string{cmp.Or(owner, name)}
		}
	}
	return nil
}

func isAttribute(word string) bool {
	return strings.HasPrefix(word, "__") || word == "alignas" || word == "decltype" || word == "template"
}

func enumerators(tokens []syntax.Token) []string {
	var words []string
	for i, token := range tokens {
		// Neither the underlying type nor a value is a name of the enumeration.
		if token.Kind == syntax.Word && token.Text != "class" && (i == 0 || slices.Contains([]string{"class", "{", ","}, tokens[i-1].Text)) {
			words = append(words, token.Text)
		}
	}
	return words
}

// TypeParameters tells for each parameter of a template whether it is a type. It is empty for a statement that is no template.
func (s Statement) TypeParameters() []bool {
	if !s.IsTemplate() {
		return nil
	}
	var isType []bool
	depth := 0
	for i := slices.IndexFunc(s.Tokens, func(token syntax.Token) bool { return token.Text == "template" }) + 1; i < len(s.Tokens); i++ {
		word := s.Tokens[i].Text
		switch word {
		case "<", "(":
			depth++
		case ">", ")":
			depth--
		}
		if depth == 0 {
			break
		}
		if depth == 1 && (word == "," || word == "<") {
			isType = append(isType, At(s.Tokens, i+1) == "typename" || At(s.Tokens, i+1) == "class")
		}
	}
	return isType
}
