package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// caseNotices says what a change does to the cases and the reference that grade an operator. It runs nothing.
func caseNotices(base, head *project.Operator) []outcome.Notice {
	before, _ := base.Project.Text(base.CasesPath())
	after, _ := head.Project.Text(head.CasesPath())
	if before == after || base.Cases() == nil {
		return nil
	}
	messages := []message.Message{message.New("the test-case document is removed, or can no longer be read")}
	if head.Cases() != nil {
		was, now := base.CaseDefinitions(), head.CaseDefinitions()
		messages = slices.Concat(removedCases(base.Cases(), head.Cases(), was, now), changedRoles(was, now))
	}
	var notices []outcome.Notice
	for _, said := range messages {
		notices = append(notices, outcome.Notice{Path: head.CasesPath(), Operator: head.Name, Message: said})
	}
	return notices
}

var caseLists = []string{testcases.TestShapes, testcases.GeneralShapes, testcases.BoundaryValues}

func removedCases(base, head *testcases.Document, was, now testcases.Definitions) []message.Message {
	var messages []message.Message
	removed := func(what message.Message, before, after []string) {
		if gone := missingFrom(after, before); len(gone) > 0 {
			messages = append(messages, message.New("%s: %s", what, some(gone)))
		}
	}
	before, beforeKnown := base.DtypeNames()
	after, afterKnown := head.DtypeNames()
	if beforeKnown && afterKnown {
		removed(message.New("dtypes are no longer tested"), before, after)
	} else if was.Meaning(testcases.SupportedDtypes) != now.Meaning(testcases.SupportedDtypes) {
		messages = append(messages, message.New("SUPPORTED_DTYPES changes"))
	}

	before, beforeKnown = entriesOf(base)
	after, afterKnown = entriesOf(head)
	switch {
	case beforeKnown && afterKnown:
		removed(message.New("cases are removed"), before, after)
		removed(message.New("parameters of cases are changed or removed"), was.Dictionaries(caseLists...), now.Dictionaries(caseLists...))
	case was.Meaning(caseLists...) != now.Meaning(caseLists...):
		messages = append(messages, message.New("the lists of cases change, in a way that only running them can tell"))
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

// role is a part of the grading, with the document's names for it.
type role struct {
	names  []string
	effect message.Message
}

const callName = "NPU_CALL"

func rolesOf(d testcases.Definitions) []role {
	return []role{
		{[]string{d.Reference}, message.New("the reference changes, and with it what counts as right")},
		{[]string{"MAKE_INPUTS", "INPUT_LOW", "INPUT_HIGH"}, message.New("the inputs of the cases change")},
		{[]string{callName}, message.New("NPU_CALL changes, and with it what is tested")},
		{[]string{"NPU_BASELINE"}, message.New("NPU_BASELINE changes, and with it what the speed is compared with")},
		{[]string{"MUTATES"}, message.New("MUTATES changes, and with it which arguments are compared")},
		{[]string{"QUANTISED"}, message.New("QUANTISED changes, and with it which integer outputs may be off by one")},
	}
}

func changedRoles(was, now testcases.Definitions) []message.Message {
	var messages []message.Message
	later := rolesOf(now)
	for i, role := range rolesOf(was) {
		before := was.Meaning(role.names...)
		isFirstReference := before == "" && role.names[0] == was.Reference
		if !isFirstReference && before != now.Meaning(later[i].names...) {
			messages = append(messages, role.effect)
		}
	}
	return messages
}

// importNotices says what a change does to an operator's grading through the files that its cases import.
func importNotices(c *change.Change, base, head *project.Operator) []outcome.Notice {
	changed := slices.DeleteFunc(c.ChangedCaseImports(head), c.KeepsMeaning)
	if len(changed) == 0 || base.Cases() == nil {
		return nil
	}
	lists := role{append([]string{testcases.SupportedDtypes}, caseLists...), message.New("the lists of cases change, in a way that only running them can tell")}
	var notices []outcome.Notice
	for _, role := range append(rolesOf(head.CaseDefinitions()), lists) {
		used := slices.Concat(head.ImportedFor(role.names...), base.ImportedFor(role.names...))
		for _, name := range changed {
			// NPU_CALL is meant to call the library, whose changes are what is tested.
			isTested := role.names[0] == callName && (c.Head.IsLibraryCode(name) || slices.Contains(head.Dependencies(), name))
			if slices.Contains(used, name) && !isTested {
				notices = append(notices, outcome.Notice{Path: name, Operator: head.Name, Message: role.effect})
			}
		}
	}
	return notices
}
