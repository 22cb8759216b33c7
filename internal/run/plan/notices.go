package plan

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// notices lists what the change does to its own grading, for a person to judge.
func notices(c *change.Change, operators []Operator) []outcome.Notice {
	var all []outcome.Notice
	for _, name := range c.Delta.Paths {
		switch {
		case name == config.FileName:
			if c.Base.Files.Has(name) {
				all = append(all, outcome.Notice{Path: name, Message: message.New("the configuration changes; its locations and builds apply now, its policy only after the merge")})
			}
			all = append(all, changedKeys(c)...)
		case isCIFile(name):
			all = append(all, outcome.Notice{Path: name, Message: message.New("a CI file changes, which can change what the gate is shown")})
		case c.Head.Files.Has(name) && !c.Head.Ignored(name) && c.Head.Mentions(name, suppress.Marker):
			all = append(all, newSuppressions(c, name)...)
		}
	}
	for _, op := range operators {
		if op.Head == nil {
			continue
		}
		if c.Touches(op.Head) {
			all = append(all, designNotices(op.Before, op.Head)...)
		}
		if op.Before != nil {
			all = append(all, slices.Concat(caseNotices(op.Before, op.Head), importNotices(c, op.Before, op.Head), testNotices(c, op.Before, op.Head))...)
		}
	}
	all = append(all, supportNotices(c, operators)...)
	for _, removed := range c.Removed() {
		all = append(all, outcome.Notice{Path: removed.Path(), Operator: removed.Name, Message: message.New("the operator is removed")})
	}
	return all
}

// designNotices names each claim that is new in a design, and for which opdev checks less.
func designNotices(base, head *project.Operator) []outcome.Notice {
	if head.Design() == nil {
		return nil
	}
	was, now := design.Approach{}, head.Design().Approach
	if base != nil && base.Design() != nil {
		was = base.Design().Approach
	}
	var notices []outcome.Notice
	for _, claim := range []struct {
		isNew   bool
		message message.Message
	}{
		{now.HostOnly && !was.HostOnly, message.New("the design now says that the operator is host-only, so it needs no kernel")},
		{now.Path == design.ACLNN && was.Path != design.ACLNN, message.New("the design now chooses the ACLNN path, so the operator needs no kernel of its own")},
		{now.Cube && !was.Cube, message.New("the design now says that the operator runs on the Cube unit, so the checks of a vector kernel no longer apply")},
		{now.MultiDevice && !was.MultiDevice, message.New("the design now says that the operator is multi-device, so the checks of a vector kernel no longer apply")},
	} {
		if claim.isNew {
			notices = append(notices, outcome.Notice{Path: head.DesignPath(), Operator: head.Name, Message: claim.message})
		}
	}
	return notices
}

func isCIFile(name string) bool {
	return strings.HasSuffix(name, "CODEOWNERS") || strings.HasSuffix(name, ".gitlab-ci.yml") ||
		naming.HasPrefix(name, ".github/workflows/", ".github/actions/", ".gitea/workflows/", ".gitlab/ci/")
}

func newSuppressions(c *change.Change, name string) []outcome.Notice {
	text, _ := c.Base.Text(c.Delta.Former(name))
	had := map[[2]string]int{}
	for _, d := range suppress.Parse(text) {
		had[[2]string{d.Rule, d.Reason}]++
	}
	var added []outcome.Notice
	text, _ = c.Head.Text(name)
	for _, d := range suppress.Parse(text) {
		key := [2]string{d.Rule, d.Reason}
		if had[key]--; had[key] < 0 {
			added = append(added, outcome.Notice{Path: name, Message: message.New("line %d silences %s: %s", d.Line, d.Rule, d.Reason)})
		}
	}
	return added
}

// changedKeys names each key of the configuration that the change sets differently, limits and waivers among them.
func changedKeys(c *change.Change) []outcome.Notice {
	before, _ := c.Base.Text(config.FileName)
	after, _ := c.Head.Text(config.FileName)
	var all []outcome.Notice
	for _, difference := range config.Differences(before, after) {
		all = append(all, outcome.Notice{Path: config.FileName, Message: difference})
	}
	return all
}

// some lists the first few of many names.
func some(names []string) message.Message { return message.Some(names, 10) }
