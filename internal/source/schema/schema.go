// Package schema parses the operator schemas that m.def takes.
package schema

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Schema is an operator's name, arguments and results.
type Schema struct {
	// Namespace and Overload are empty unless the schema spells them out.
	Namespace, Name, Overload string
	Arguments, Returns        []Argument
	// Variadic marks a list of arguments that ends in "...".
	Variadic bool
}

// Argument is an argument or a result. A result need not have a name.
type Argument struct {
	Name string
	// Type is as written, without spaces and alias marks: "Tensor", "Tensor?", "int[3]".
	Type string
	// Default is as written, and empty for a required argument.
	Default string
	// Mutable marks a tensor that the operator writes, as in Tensor(a!).
	Mutable     bool
	KeywordOnly bool
}

// IsTensor reports whether the argument is one tensor, optional or not.
func (a Argument) IsTensor() bool { return strings.TrimSuffix(a.Type, "?") == "Tensor" }

// IsOptional reports whether the argument may be None.
func (a Argument) IsOptional() bool { return strings.HasSuffix(a.Type, "?") }

// Argument returns the argument with this name.
func (s *Schema) Argument(name string) (Argument, bool) {
	i := slices.IndexFunc(s.Arguments, func(a Argument) bool { return a.Name == name })
	if i < 0 {
		return Argument{}, false
	}
	return s.Arguments[i], true
}

// Names returns the names of the arguments.
func (s *Schema) Names() []string {
	names := make([]string, len(s.Arguments))
	for i, a := range s.Arguments {
		names[i] = a.Name
	}
	return names
}

// Parameters returns the items of the list of arguments as Python's documentation writes them: "x", "*", "by=1.0".
func (s *Schema) Parameters() []string {
	var parts []string
	for i, a := range s.Arguments {
		if a.KeywordOnly && (i == 0 || !s.Arguments[i-1].KeywordOnly) {
			parts = append(parts, "*")
		}
		parts = append(parts, strings.TrimSuffix(a.Name+"="+a.Default, "="))
	}
	return parts
}

// Parse reads a schema such as "scale(Tensor x, float by=1.0) -> Tensor".
func Parse(text string) (*Schema, error) {
	s, err := parse(text)
	if err != nil {
		return nil, message.Errorf("schema %q: %w", text, err)
	}
	return s, nil
}

func parse(text string) (*Schema, error) {
	name, rest, ok := strings.Cut(text, "(")
	if !ok {
		return nil, message.Errorf("no list of arguments")
	}
	s := &Schema{}
	if namespace, local, ok := strings.Cut(name, "::"); ok {
		s.Namespace, name = strings.TrimSpace(namespace), local
	}
	if s.Name, s.Overload, _ = strings.Cut(strings.TrimSpace(name), "."); !isName(s.Name) {
		return nil, message.Errorf("no operator name")
	}
	arguments, rest, err := split(rest)
	if err != nil {
		return nil, err
	}
	keywordOnly := false
	for _, text := range arguments {
		switch text {
		case "*":
			keywordOnly = true
		case "...":
			s.Variadic = true
		default:
			argument, err := parseArgument(text)
			if err != nil {
				return nil, err
			}
			if argument.Name == "" {
				return nil, message.Errorf("the argument %q needs a type and a name", text)
			}
			argument.KeywordOnly = keywordOnly
			s.Arguments = append(s.Arguments, argument)
		}
	}
	s.Returns, err = parseReturns(rest)
	return s, err
}

func parseReturns(text string) ([]Argument, error) {
	text, ok := strings.CutPrefix(strings.TrimSpace(text), "->")
	if !ok {
		return nil, message.Errorf(`no "->" after the arguments`)
	}
	parts := []string{strings.TrimSpace(text)}
	if inner, ok := strings.CutPrefix(parts[0], "("); ok {
		elements, rest, err := split(inner)
		if err != nil {
			return nil, err
		}
		if rest == "" { // else a list of tuples, which is one result
			parts = elements
		}
	}
	var returns []Argument
	for _, part := range parts {
		result, err := parseArgument(part)
		if err != nil {
			return nil, err
		}
		returns = append(returns, result)
	}
	return returns, nil
}

// split cuts a list at its commas, up to the bracket that closes it, and returns what follows that.
func split(text string) (parts []string, rest string, err error) {
	depth, start := 0, 0
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case depth > 0 && (c == ')' || c == ']'):
			depth--
		case depth == 0 && (c == ',' || c == ')'):
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			if start = i + 1; c == ')' {
				return parts, text[start:], nil
			}
		}
	}
	return nil, "", message.Errorf("a bracket or quote is not closed")
}

func parseArgument(text string) (Argument, error) {
	declaration, value, _ := strings.Cut(text, "=")
	declaration = strings.TrimSpace(declaration)
	a := Argument{Default: strings.TrimSpace(value), Mutable: strings.Contains(declaration, "!")}
	if i := strings.LastIndexAny(declaration, " \t\n)]?!"); i > 0 && isName(declaration[i+1:]) {
		declaration, a.Name = declaration[:i+1], declaration[i+1:]
	}
	a.Type = strings.Join(strings.Fields(strings.ReplaceAll(declaration, "!", "")), "")
	if base, alias, ok := strings.Cut(a.Type, "("); ok && strings.HasPrefix(base, "Tensor") {
		_, suffix, _ := strings.Cut(alias, ")")
		a.Type = base + suffix
	}
	if a.Type == "" {
		return a, message.Errorf("%q has no type", text)
	}
	return a, nil
}

func isName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
}
