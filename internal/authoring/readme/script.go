package readme

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// script is what an example can take from the test-case document: one small case, and the definitions that a run would use.
type script struct {
	statements []*syntax.Node
	// defined gives the statements that define each name.
	defined map[string][]*syntax.Node
	// entry has no Line where there is no case. params are the values of its dictionary, as written.
	entry  testcases.Entry
	params map[string]string
}

func newScript(op *project.Operator) *script {
	s := &script{defined: map[string][]*syntax.Node{}}
	cases := op.CaseDocument()
	if cases == nil {
		return s
	}
	dictionaries := map[int]*syntax.Node{} // by the line of the entry that holds each
	for _, fence := range cases.Fences {
		file, err := syntax.ParsePython(fence.Code)
		if err != nil || file.Root.Broken {
			continue
		}
		for _, statement := range file.Root.Operands() {
			s.statements = append(s.statements, statement)
			for _, name := range testcases.NamesDefined(statement) {
				s.defined[name] = append(s.defined[name], statement)
			}
		}
		for dictionary := range file.Root.All("dictionary") {
			if dictionary.Parent.Is("tuple", "list") && dictionary.Enclosing("list_comprehension") == nil {
				line := dictionary.Parent.Line + fence.Line - 1
				dictionaries[line] = cmp.Or(dictionaries[line], dictionary)
			}
		}
	}
	// A regular case makes a better example than a boundary case, however small that is.
	for _, list := range []testcases.List{cases.Test, cases.General, cases.Boundary} {
		for _, entry := range list.Entries {
			usable := entry.Form == testcases.Runnable && entry.Shape != nil && design.Count(entry.Shape) > 0
			if usable && (s.entry.Line == 0 || design.Count(entry.Shape) < design.Count(s.entry.Shape)) && isFirstOnLine(list, entry) {
				if params := pairs(dictionaries[entry.Line]); entry.Params == nil {
					s.entry, s.params = entry, nil
				} else if len(params) == len(entry.Params) {
					s.entry, s.params = entry, params
				}
			}
		}
		if s.entry.Line > 0 {
			break
		}
	}
	return s
}

// isFirstOnLine is false for an entry whose dictionary cannot be told from that of an earlier one.
func isFirstOnLine(list testcases.List, entry testcases.Entry) bool {
	first := slices.IndexFunc(list.Entries, func(other testcases.Entry) bool { return other.Line == entry.Line && other.Params != nil })
	return entry.Params == nil || slices.Equal(list.Entries[first].Shape, entry.Shape)
}

func pairs(dictionary *syntax.Node) map[string]string {
	values := map[string]string{}
	for _, pair := range dictionary.Operands() {
		if pair.Field("key").Is("string") {
			values[strings.Trim(pair.Field("key").Text(), `"'`)] = pair.Field("value").Text()
		}
	}
	return values
}

func (s *script) defines(name string) bool { return s.defined[name] != nil }

// function returns the def or the lambda that a name last stands for, or nil.
func (s *script) function(name string) *syntax.Node {
	for range 2 { // it may be another name for a function
		definitions := s.defined[name]
		if definitions == nil {
			return nil
		}
		last := definitions[len(definitions)-1]
		if last.Is("function_definition") {
			return last
		}
		value := last.First().Field("right")
		if value.Is("lambda") {
			return value
		}
		name = value.Text()
	}
	return nil
}

// callParameters returns those of NPU_CALL, or nil if it is absent, takes *args or cannot be read.
func (s *script) callParameters() []schema.Argument {
	if call := s.function("NPU_CALL"); !call.Field("parameters").Has("list_splat_pattern") {
		return python.Schema(call).Arguments
	}
	return nil
}

// tupleReturnedBy returns the length of the tuple that a function plainly returns, or zero.
func (s *script) tupleReturnedBy(name string) int {
	function := s.function(name)
	value := function.Field("body")
	if !function.Is("lambda") {
		returns := slices.Collect(value.All("return_statement"))
		if len(returns) != 1 || len(returns[0].Operands()) != 1 {
			return 0
		}
		value = returns[0].Operands()[0]
	}
	if !value.Is("tuple", "expression_list", "list") || slices.ContainsFunc(value.Operands(), func(item *syntax.Node) bool { return item.Is("list_splat") }) {
		return 0
	}
	return len(value.Operands())
}

// around returns the whole example: the imports, the definitions that the body needs, and the body.
func (s *script) around(imports, body []string) string {
	main := strings.Join(body, "\n")
	needed := map[*syntax.Node]bool{}
	wanted := slices.Collect(markdown.Words(main))
	for i := 0; i < len(wanted); i++ {
		for _, statement := range s.defined[wanted[i]] {
			if !needed[statement] {
				needed[statement] = true
				for word := range statement.All("identifier") {
					if word.FieldName != "attribute" {
						wanted = append(wanted, word.Text())
					}
				}
			}
		}
	}
	var definitions []string
	for _, statement := range s.statements {
		switch {
		case !needed[statement]:
		case !statement.Is("import_statement", "import_from_statement"):
			definitions = append(definitions, statement.Text())
		case !slices.Contains(imports, statement.Text()):
			imports = append(imports, statement.Text())
		}
	}
	gap := "\n\n"
	if definitions != nil || strings.HasPrefix(main, "def ") {
		gap += "\n"
	}
	return strings.Join(slices.Concat([]string{strings.Join(imports, "\n")}, definitions, []string{main}), gap)
}
