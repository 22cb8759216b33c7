package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
	"github.com/ascend-opdev/opdev/result"
)

// caseNotices says what a change does to the cases and the reference that grade an operator. It runs nothing.
func caseNotices(base, head *project.Operator) []result.Notice {
	before, _ := base.Project.Text(base.CasesPath())
	after, _ := head.Project.Text(head.CasesPath())
	if before == after || base.Cases() == nil {
		return nil
	}
	messages := []string{"the test-case document is removed, or can no longer be read"}
	if head.Cases() != nil {
		was, now := definitionsOf(base.Cases()), definitionsOf(head.Cases())
		messages = slices.Concat(removedCases(base.Cases(), head.Cases(), was, now), changedRoles(was, now))
	}
	var notices []result.Notice
	for _, message := range messages {
		notices = append(notices, result.Notice{Path: head.CasesPath(), Operator: head.Name, Message: message})
	}
	return notices
}

var caseLists = []string{testcases.TestShapes, testcases.GeneralShapes, testcases.BoundaryValues}

func removedCases(base, head *testcases.Document, was, now definitions) []string {
	var messages []string
	removed := func(what string, before, after []string) {
		if gone := missingFrom(after, before); len(gone) > 0 {
			messages = append(messages, what+": "+some(gone))
		}
	}
	before, beforeKnown := base.DtypeNames()
	after, afterKnown := head.DtypeNames()
	if beforeKnown && afterKnown {
		removed("dtypes are no longer tested", before, after)
	} else if was.meaning(testcases.SupportedDtypes) != now.meaning(testcases.SupportedDtypes) {
		messages = append(messages, "SUPPORTED_DTYPES changes")
	}

	before, beforeKnown = entriesOf(base)
	after, afterKnown = entriesOf(head)
	switch {
	case beforeKnown && afterKnown:
		removed("cases are removed", before, after)
		removed("parameters of cases are changed or removed", was.dictionaries(caseLists...), now.dictionaries(caseLists...))
	case was.meaning(caseLists...) != now.meaning(caseLists...):
		messages = append(messages, "the lists of cases change, in a way that only running them can tell")
	}
	return messages
}

// entriesOf names the entries that can be run, and says whether all of them could be worked out.
func entriesOf(d *testcases.Document) (names []string, known bool) {
	known = d.Test.Known && d.General.Known && d.Boundary.Known
	for _, entry := range d.Entries() {
		switch {
		case entry.Form != testcases.Runnable:
			known = known && entry.Form == testcases.Unrunnable
		case entry.Fill != nil:
			names = append(names, fmt.Sprint("the boundary value ", *entry.Fill))
		case len(entry.Params) > 0:
			names = append(names, fmt.Sprint(entry.Shape, " with ", strings.Join(slices.Sorted(slices.Values(entry.Params)), " and ")))
		case entry.Shape != nil:
			names = append(names, fmt.Sprint(entry.Shape))
		default:
			names = append(names, "a boundary value")
		}
	}
	return names, known
}

func missingFrom(have, wanted []string) []string {
	seen := map[string]bool{}
	for _, name := range have {
		seen[name] = true
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(name string) bool {
		found := seen[name]
		seen[name] = true
		return found
	})
}

func changedRoles(was, now definitions) []string {
	var messages []string
	if before, after := was.meaning(was.reference), now.meaning(now.reference); before != "" && before != after {
		messages = append(messages, "the reference changes, and with it what counts as right")
	}
	for _, role := range []struct {
		names  []string
		effect string
	}{
		{[]string{"MAKE_INPUTS", "INPUT_LOW", "INPUT_HIGH"}, "the inputs of the cases change"},
		{[]string{"NPU_CALL"}, "NPU_CALL changes, and with it what is tested"},
		{[]string{"NPU_BASELINE"}, "NPU_BASELINE changes, and with it what the speed is compared with"},
		{[]string{"MUTATES"}, "MUTATES changes, and with it which arguments are compared"},
	} {
		if was.meaning(role.names...) != now.meaning(role.names...) {
			messages = append(messages, role.effect)
		}
	}
	return messages
}

// definitions are the statements of a document's fences, by the names that they define.
type definitions struct {
	statements map[string][]*syntax.Node
	reference  string
}

func definitionsOf(d *testcases.Document) definitions {
	all := definitions{statements: map[string][]*syntax.Node{}, reference: "CPU_REF"}
	if d.Defined["CPU_REF"] == 0 && len(d.BaselineFunctions) == 1 {
		all.reference = d.BaselineFunctions[0]
	}
	for _, fence := range d.Fences {
		file, err := syntax.ParsePython(fence.Code)
		if err != nil {
			continue // a usage snippet; the document would be unreadable if it defined anything
		}
		for _, statement := range file.Root.Operands() {
			for _, name := range namesDefined(statement) {
				all.statements[name] = append(all.statements[name], statement)
			}
		}
	}
	return all
}

func namesDefined(statement *syntax.Node) []string {
	var names []string
	switch statement.Kind {
	case "decorated_definition":
		return namesDefined(statement.Field("definition"))
	case "function_definition", "class_definition":
		return []string{statement.Field("name").Text()}
	case "import_statement", "import_from_statement":
		for _, part := range statement.Operands() {
			if alias := part.Field("alias"); alias != nil {
				names = append(names, alias.Text())
			} else if part.FieldName == "name" && statement.Is("import_from_statement") {
				names = append(names, part.Text())
			}
		}
	case "expression_statement":
		for name := range statement.Operands()[0].Field("left").All("identifier") {
			if name.Text() == strings.ToUpper(name.Text()) {
				names = append(names, name.Text())
			}
		}
	}
	return names
}

// reach returns the statements that define the names, and those that they use.
func (d definitions) reach(names ...string) []*syntax.Node {
	seen := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			for _, statement := range d.statements[name] {
				for used := range statement.All("identifier") {
					queue = append(queue, used.Text())
				}
			}
		}
	}
	var statements []*syntax.Node
	for _, name := range slices.Sorted(maps.Keys(seen)) {
		statements = append(statements, d.statements[name]...)
	}
	return statements
}

// meaning is equal for two documents whose definitions of the names differ only in comments and layout.
func (d definitions) meaning(names ...string) string {
	var text strings.Builder
	var write func(*syntax.Node)
	write = func(node *syntax.Node) {
		switch {
		case node.Is("comment", ",", "line_continuation"), node.Is("expression_statement") && node.Operands()[0].Is("string"):
		case len(node.Children) == 0 || node.Is("string"):
			text.WriteString(node.Text() + " ")
		default:
			text.WriteString("<") // indentation is no token, but the nesting shows it
			for _, child := range node.Children {
				write(child)
			}
			text.WriteString(">")
		}
	}
	for _, statement := range d.reach(names...) {
		write(statement)
	}
	return text.String()
}

// dictionaries returns each "key: value" and key=value in the definitions of the names.
func (d definitions) dictionaries(names ...string) []string {
	var pairs []string
	for _, statement := range d.reach(names...) {
		for pair := range statement.All("pair", "keyword_argument") {
			key := pair.Operands()[0].Text()
			pairs = append(pairs, strings.Trim(key, `"'`)+"="+strings.Join(strings.Fields(pair.Field("value").Text()), ""))
		}
	}
	return pairs
}
