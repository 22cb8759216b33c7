package translations

import (
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// source is a file of the worker, the bridges or the emulator.
type source struct {
	path string
	root *syntax.Node
}

func parseAll(t *testing.T, parse func(string) (*syntax.File, error), extensions ...string) (all []source) {
	err := filepath.WalkDir(testrig.Source("internal/device"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains(extensions, filepath.Ext(path)) || strings.Contains(path, "testdata") {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		file, err := parse(string(text))
		if err == nil {
			all = append(all, source{path, file.Root})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

var unescape = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\n`, "\n", `\\`, `\`)

// literals returns the texts in an expression, but for those in a call or a condition.
func (s source) literals(expr *syntax.Node) (found []phrase) {
	expr.Walk(func(node *syntax.Node) bool {
		isCondition := node != expr && node.Is("binary_expression", "comparison_operator")
		if !node.Is("concatenated_string", "string_literal", "string") {
			return !node.Is("call", "call_expression") && !isCondition
		}
		var text strings.Builder
		for part := range node.All("string_literal", "string") {
			quoted := strings.TrimLeft(part.Text(), "f")
			text.WriteString(unescape.Replace(quoted[1 : len(quoted)-1]))
		}
		found = append(found, phrase{text.String(), token.Position{Filename: s.path, Line: node.Line}})
		return false
	})
	return found
}

// given returns the texts that an argument can be, if it is one or names one.
func (s source) given(argument *syntax.Node) []phrase {
	if argument == nil {
		return nil
	}
	found := s.literals(argument)
	for name := range argument.All("identifier") {
		if name.Enclosing("call", "call_expression") != argument.Enclosing("call", "call_expression") {
			continue
		}
		for definition := range s.root.All("assignment", "init_declarator") {
			if strings.Trim(definition.Field("left").Text()+definition.Field("declarator").Text(), "*[] ") == name.Text() {
				found = append(found, s.literals(definition.Field("right"))...)
				found = append(found, s.literals(definition.Field("value"))...)
			}
		}
	}
	return found
}

var lastName = regexp.MustCompile(`(\w+)(<.*>)?$`)

func calleeOf(call *syntax.Node, field string) string {
	if match := lastName.FindStringSubmatch(call.Field(field).Text()); match != nil {
		return match[1]
	}
	return ""
}

// place is that of an ID among so many parameters, which tells overloads apart.
type place struct{ index, of int }

// inCalls returns the texts at the given places among the arguments of the named functions, and those at the other places of a say.
func inCalls(sources []source, places map[string][]place) (ids, arguments []phrase) {
	for _, s := range sources {
		for call := range s.root.All("call", "call_expression") {
			name := calleeOf(call, "function")
			given := call.Field("arguments").Operands()
			for i, argument := range given {
				if slices.ContainsFunc(places[name], func(p place) bool { return p.index == i && (name == "say" || len(given) <= p.of) }) {
					ids = append(ids, s.given(argument)...)
				} else if name == "say" {
					arguments = append(arguments, s.literals(argument)...)
				}
			}
		}
	}
	return ids, arguments
}

func inPython(t *testing.T) (ids, arguments []phrase) {
	return inCalls(parseAll(t, syntax.ParsePython, ".py"), map[string][]place{"say": {{0, 1}}, "joined": {{0, 2}}})
}

var idType = regexp.MustCompile(`\bId<|const char\* id\b`)

// inCpp goes by the type Id: in parameters, in variables and by its own name.
func inCpp(t *testing.T) (ids, arguments []phrase) {
	sources, places := parseAll(t, syntax.ParseCpp, ".h", ".cpp"), map[string][]place{"Id": {{0, 1}}}
	for _, s := range sources {
		for function := range s.root.All("function_declarator") {
			parameters := function.Field("parameters").Operands()
			for i, parameter := range parameters {
				if name := calleeOf(function, "declarator"); idType.MatchString(parameter.Text()) && name != "Message" {
					places[name] = append(places[name], place{i, len(parameters)})
				}
			}
		}
		for declaration := range s.root.All("declaration") {
			if idType.MatchString(declaration.Field("type").Text()) {
				ids = append(ids, s.literals(declaration)...)
			}
		}
	}
	called, arguments := inCalls(sources, places)
	return append(ids, called...), arguments
}
