package cpp

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Parameter is one of a function's. Its type has a space between each two tokens.
type Parameter struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Parameters reads what stands between the parentheses of a function.
func Parameters(tokens []syntax.Token) []Parameter {
	var parameters []Parameter
	start, depth := 0, 0
	for i := 0; i <= len(tokens); i++ {
		switch At(tokens, i) {
		case "<", "(":
			depth++
		case ">", ")":
			depth--
		case ",", "":
			if depth > 0 {
				continue
			}
			declaration := tokens[start:i]
			if equals := slices.IndexFunc(declaration, func(token syntax.Token) bool { return token.Text == "=" }); equals >= 0 {
				declaration = declaration[:equals]
			}
			var name string
			if last := len(declaration) - 1; last > 0 && declaration[last].Kind == syntax.Word && !IsScalarType(declaration[last].Text) {
				name, declaration = declaration[last].Text, declaration[:last]
			}
			if kind := strings.ReplaceAll(Join(declaration), ": :", "::"); kind != "" && kind != "void" {
				parameters = append(parameters, Parameter{Name: name, Type: kind})
			}
			start = i + 1
		}
	}
	return parameters
}

// IsScalarType reports whether a type, as a Parameter has it, is a number.
func IsScalarType(kind string) bool {
	scalars := strings.Fields(`const std :: signed unsigned bool char short int long float double size_t
		int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t`)
	return !slices.ContainsFunc(strings.Fields(kind), func(word string) bool { return !slices.Contains(scalars, word) })
}

// Parameters returns those of the function that the statement declares or defines.
func (s Statement) Parameters() []Parameter {
	name, ok := s.Function()
	if !ok {
		return nil
	}
	open := slices.Index(s.Tokens, name) + 1
	return Parameters(s.Tokens[open+1 : Closing(s.Tokens, open)])
}
