package plan

import (
	"maps"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// testNotices names the tests that an operator had, and that the change edits or puts aside.
func testNotices(c *change.Change, base, head *project.Operator) []outcome.Notice {
	var notices []outcome.Notice
	for _, test := range base.Tests() {
		notice := outcome.Notice{Path: test, Operator: head.Name}
		switch {
		case c.Has(test):
			notice.Message = message.New("the operator's own tests change")
		case !slices.Contains(head.Tests(), test):
			notice.Message = message.New("these tests are no longer run for the operator")
		default:
			continue
		}
		notices = append(notices, notice)
	}
	return notices
}

// supportNotices names each new, edited or removed file that decides how tests end, once, with its operators.
func supportNotices(c *change.Change, operators []Operator) []outcome.Notice {
	users := map[string][]string{}
	for _, op := range operators {
		if op.Head == nil {
			continue
		}
		for _, name := range c.ChangedTestSupport(op.Head) {
			users[name] = append(users[name], op.Name)
		}
	}
	var notices []outcome.Notice
	for _, name := range slices.Sorted(maps.Keys(users)) {
		if !c.KeepsMeaning(name) {
			notices = append(notices, outcome.Notice{Path: name, Message: message.New("%s, which can change how the tests of %s end", describeSupport(c, name), some(users[name]))})
		}
	}
	return notices
}

func describeSupport(c *change.Change, name string) message.Message {
	what := message.New("a file that tests use")
	if path.Base(name) == "conftest.py" {
		what = message.New("a conftest.py")
	} else if c.Head.PytestSettings(name)+c.Base.PytestSettings(name) != "" {
		what = message.New("pytest's configuration")
	}
	switch {
	case !c.Base.Files.Has(name):
		return message.New("%s is added", what)
	case !c.Head.Files.Has(name):
		return message.New("%s is removed", what)
	}
	return message.New("%s changes", what)
}
