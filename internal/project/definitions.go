package project

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// definition is a statement outside any function or class, with the names that tie it to others.
type definition struct {
	Place
	names, uses []string
	// spelling is its code without layout and comments.
	spelling string
	// kernels are those that it declares, and hasBody says whether it also defines them.
	kernels              []string
	hasBody, conditional bool
}

func (p *Project) definitionsOf(name string) []*definition {
	return Cached(p, name+"/", "definitions", func() []*definition {
		if IsPython(name) {
			return pythonDefinitions(name, p.Syntax(name))
		}
		text, _ := p.Text(name)
		return cppDefinitions(name, text)
	})
}

func pythonDefinitions(path string, file *syntax.File) []*definition {
	if file == nil {
		return nil
	}
	var all []*definition
	for node := range file.Root.All("function_definition", "class_definition", "assignment") {
		statement, name := node, node.Field("name")
		if node.Parent.Is("decorated_definition") {
			statement = node.Parent
		}
		if node.Is("assignment") {
			name = node.Field("left")
		}
		jitted := strings.Contains(file.Text[statement.Start:node.Start], "jit")
		if !jitted && node.Enclosing("function_definition", "class_definition") != nil {
			continue
		}
		d := &definition{
			Place: Place{path, node.Line}, names: []string{name.Text()}, uses: globalsOf(statement), spelling: statement.Spelling(),
			hasBody: true, conditional: node.Enclosing("if_statement", "try_statement") != nil,
		}
		if docstring := node.Field("body").First(); docstring.First().Is("string") {
			d.spelling = strings.Replace(d.spelling, docstring.Spelling(), "", 1)
		}
		if d.spelling = strings.Join(strings.Fields(d.spelling), " "); jitted {
			d.kernels = d.names
		}
		all = append(all, d)
	}
	return all
}

// globalsOf returns the names that a Python statement may take from a module. tl.softmax is not the module's softmax.
func globalsOf(statement *syntax.Node) []string {
	var used []string
	own := map[string]bool{}
	for word := range statement.All("identifier") {
		switch parent := word.Parent; {
		case word.FieldName == "name", word.FieldName == "left" && parent.Is("assignment", "for_statement"), parent.Is("parameters", "typed_parameter"):
			own[word.Text()] = own[word.Text()] || !parent.Is("keyword_argument")
		case word.FieldName != "attribute" || !slices.Contains([]string{"tl", "triton", "torch"}, parent.Field("object").Text()):
			used = append(used, word.Text())
		}
	}
	return slices.DeleteFunc(used, func(name string) bool { return own[name] })
}

// cppDefinitions cuts a source into its macros and its statements at namespace level.
func cppDefinitions(path, text string) []*definition {
	var (
		all       []*definition
		open      conditions
		statement []syntax.Token
		depth     int
	)
	finish := func(tokens []syntax.Token, names, parameters []string) {
		d := &definition{Place: Place{path, tokens[0].Line}, names: names, kernels: kernelsIn(tokens, parameters), conditional: open.active()}
		var spelling strings.Builder
		for _, token := range tokens {
			spelling.WriteString(token.Text + " ")
			d.hasBody = d.hasBody || token.Text == "{"
			if token.Kind == syntax.Word {
				d.uses = append(d.uses, token.Text)
			}
		}
		d.spelling = spelling.String()
		all = append(all, d)
	}
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Kind == syntax.Comment:
			continue
		case token.Kind == syntax.Directive:
			open.see(token.Text)
			if body, parameters := macroOf(token); len(body) > 0 {
				finish(body, []string{body[0].Text}, parameters)
			}
			if len(statement) > 0 {
				statement = append(statement, token)
			}
			continue
		case depth == 0 && (token.Text == "}" || token.Text == "{" && opensScope(statement)):
			statement = nil
			continue
		case depth == 0 && token.Kind == syntax.Word && isMacroCall(statement):
			finish(statement, namesDefinedBy(statement), nil)
			statement = nil
		}
		statement = append(statement, token)
		switch token.Text {
		case "{", "(":
			depth++
		case "}", ")":
			depth = max(0, depth-1)
		}
		if depth == 0 && (token.Text == ";" || token.Text == "}") {
			finish(statement, namesDefinedBy(statement), nil)
			statement = nil
		}
	}
	return all
}

// macroOf returns the tokens of a #define from its name on, with @ for ##, and the names of its parameters.
func macroOf(directive syntax.Token) (body []syntax.Token, parameters []string) {
	keyword, rest := syntax.SplitDirective(directive.Text)
	if keyword != "define" {
		return nil, nil
	}
	for token := range syntax.CppTokens(strings.NewReplacer("##", "@", "#", " ").Replace(rest)) {
		token.Line = directive.Line
		body = append(body, token)
	}
	if len(body) > 1 && body[1].Text == "(" && body[1].Start == body[0].End() {
		for i := 2; i < len(body) && body[i].Text != ")"; i++ {
			parameters = append(parameters, body[i].Text)
		}
	}
	return body, parameters
}

func opensScope(head []syntax.Token) bool {
	return slices.ContainsFunc(head, func(token syntax.Token) bool { return token.Text == "namespace" }) || len(head) == 2 && head[0].Text == "extern"
}

// isMacroCall reports whether the tokens are NAME(...), which needs no semicolon.
func isMacroCall(tokens []syntax.Token) bool {
	return len(tokens) > 2 && tokens[1].Text == "(" && tokens[len(tokens)-1].Text == ")" &&
		tokens[0].Text == strings.ToUpper(tokens[0].Text) && !strings.HasPrefix(tokens[0].Text, "__")
}

// namesDefinedBy returns what a statement defines. A member that is defined outside its class stands under the
// name of the class, since every kernel's class has an Init and a Process. A call of a macro stands under the macro's.
func namesDefinedBy(tokens []syntax.Token) []string {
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

// kernelsIn returns the functions that are marked __global__. A * stands for the part of a name that a macro supplies.
func kernelsIn(tokens []syntax.Token, parameters []string) []string {
	var names []string
	declared := false
	for i, token := range tokens {
		if token.Text == "__global__" || token.Text == "CATLASS_GLOBAL" {
			declared = true
		}
		if !declared || token.Text != "(" && token.Text != "@" {
			continue
		}
		switch last := tokens[i-1]; {
		case last.Kind != syntax.Word || strings.HasPrefix(last.Text, "__"):
			continue
		case slices.Contains(parameters, last.Text):
			names = append(names, "*")
		case token.Text == "@":
			names = append(names, last.Text+"*")
		default:
			names = append(names, last.Text)
		}
		declared = false
	}
	return names
}
