package change

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// OnlyDocuments reports whether the change leaves all that a device would build, run or compare of an operator as it was.
func (c *Change) OnlyDocuments(op *project.Operator) bool {
	before := c.Before(op)
	return before != nil && !isAmong(c.reworked(), op) && c.Regrades(op) == "" && c.Affects(op) == "" && example(op) == example(before)
}

func (c *Change) findReworked() []*project.Operator {
	paths := xslices.Filter(c.Delta.Paths, func(name string) bool { return !isPage(c.Head, name) || !isPage(c.Base, name) })
	_, removed := c.entries()
	return c.touchedAtHead(paths, touched(c.Base, paths, removed))
}

// isPage reports whether a file is only for people to read. A design and a test-case document also say how an operator is judged.
func isPage(p *project.Project, name string) bool {
	if !slices.Contains([]string{".md", ".png", ".jpg", ".svg"}, strings.ToLower(path.Ext(name))) || project.IsTest(name) {
		return false
	}
	op := p.OperatorOf(name)
	return op == nil || name != op.DesignPath() && name != op.Cases().Path()
}

// example returns the code in an operator's README that a run executes.
func example(op *project.Operator) string {
	var code strings.Builder
	if op.Readme() != nil {
		for _, fence := range op.Readme().Examples {
			code.WriteString(fence.Text)
		}
	}
	return code.String()
}
