package plan

import (
	"maps"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/result"
)

// testNotices names the tests that an operator had, and that the change edits or puts aside.
func testNotices(c *change.Change, base, head *project.Operator) []result.Notice {
	var notices []result.Notice
	for _, test := range base.Tests() {
		notice := result.Notice{Path: test, Operator: head.Name}
		switch {
		case c.Has(test):
			notice.Message = "the operator's own tests change"
		case !slices.Contains(head.Tests(), test):
			notice.Message = "these tests are no longer run for the operator"
		default:
			continue
		}
		notices = append(notices, notice)
	}
	return notices
}

// supportNotices names each new, edited or removed file that decides how tests end, once, with its operators.
func supportNotices(c *change.Change, operators []Operator) []result.Notice {
	users := map[string][]string{}
	for _, op := range operators {
		if op.Head == nil {
			continue
		}
		for _, name := range c.ChangedTestSupport(op.Head) {
			users[name] = append(users[name], op.Name)
		}
	}
	var notices []result.Notice
	for _, name := range slices.Sorted(maps.Keys(users)) {
		if !c.KeepsMeaning(name) {
			notices = append(notices, result.Notice{Path: name, Message: describeSupport(c, name) + ", which can change how the tests of " + some(users[name]) + " end"})
		}
	}
	return notices
}

func describeSupport(c *change.Change, name string) string {
	what := "a file that tests use"
	if path.Base(name) == "conftest.py" {
		what = "a conftest.py"
	} else if c.Head.PytestSettings(name)+c.Base.PytestSettings(name) != "" {
		what = "pytest's configuration"
	}
	switch {
	case !c.Base.Files.Has(name):
		return what + " is added"
	case !c.Head.Files.Has(name):
		return what + " is removed"
	}
	return what + " changes"
}
