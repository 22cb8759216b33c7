package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/change"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/suppress"
	"github.com/ascend-opdev/opdev/result"
)

// notices lists what the change does to its own grading, for a person to judge.
func notices(c *change.Change, operators []Operator) []result.Notice {
	var all []result.Notice
	for _, name := range c.Delta.Paths {
		switch {
		case name == config.FileName:
			if c.Base.Files.Has(name) {
				all = append(all, result.Notice{Path: name, Message: "the configuration changes; its locations and builds apply now, its policy only after the merge"})
				all = append(all, changedKeys(c)...)
			}
		case isCIFile(name):
			all = append(all, result.Notice{Path: name, Message: "a CI file changes, which can change what the gate is shown"})
		case c.Head.Files.Has(name) && !c.Head.Ignored(name) && c.Head.Mentions(name, suppress.Marker):
			all = append(all, newSuppressions(c, name)...)
		}
	}
	for _, op := range operators {
		if op.Head == nil || op.Before == nil {
			continue
		}
		all = append(all, caseNotices(op.Before, op.Head)...)
		for _, test := range op.Before.Tests() {
			if c.Has(test) {
				all = append(all, result.Notice{Path: test, Operator: op.Name, Message: "the operator's own tests change"})
			}
		}
	}
	for _, removed := range c.Removed() {
		all = append(all, result.Notice{Path: removed.Path(), Operator: removed.Name, Message: "the operator is removed"})
	}
	return all
}

func isCIFile(name string) bool {
	return strings.HasSuffix(name, "CODEOWNERS") || strings.HasSuffix(name, ".gitlab-ci.yml") ||
		slices.ContainsFunc([]string{".github/workflows/", ".github/actions/", ".gitea/workflows/", ".gitlab/ci/"}, func(dir string) bool { return strings.HasPrefix(name, dir) })
}

func newSuppressions(c *change.Change, name string) []result.Notice {
	text, _ := c.Base.Text(c.Delta.Former(name))
	had := map[[2]string]int{}
	for _, d := range suppress.Parse(text) {
		had[[2]string{d.Rule, d.Reason}]++
	}
	var added []result.Notice
	text, _ = c.Head.Text(name)
	for _, d := range suppress.Parse(text) {
		key := [2]string{d.Rule, d.Reason}
		if had[key]--; had[key] < 0 {
			added = append(added, result.Notice{Path: name, Message: fmt.Sprintf("line %d silences %s: %s", d.Line, d.Rule, d.Reason)})
		}
	}
	return added
}

// changedKeys names each key of the configuration that the change sets differently, limits and waivers among them.
func changedKeys(c *change.Change) []result.Notice {
	before, _ := c.Base.Text(config.FileName)
	after, _ := c.Head.Text(config.FileName)
	var all []result.Notice
	for _, difference := range config.Differences(before, after) {
		all = append(all, result.Notice{Path: config.FileName, Message: difference})
	}
	return all
}

// some lists the first few of many names.
func some(names []string) string {
	const shown = 10
	if len(names) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
