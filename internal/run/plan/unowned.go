package plan

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// addUnowned sees to it that each changed source outside the operators is named: as the file through which one is
// affected, as shared with some, or, by kernel root, as untested.
func (p *Plan) addUnowned(c *change.Change) {
	for _, name := range c.Overlooked() {
		p.Notices = append(p.Notices, outcome.Notice{Path: name, Message: message.New("device code changes where opdev does not look, so it is neither checked nor built")})
	}
	for _, name := range c.Delta.Submodules {
		if !slices.ContainsFunc(p.Operators, func(op Operator) bool { return op.Via == name }) {
			p.Notices = append(p.Notices, outcome.Notice{Path: name, Message: message.New("a submodule changes; opdev does not look into it, so no kernel there is checked")})
		}
	}
	unowned := c.Unowned()
	if len(unowned) == 0 {
		return
	}
	named, users := map[string]bool{}, map[string][]string{}
	for _, op := range p.Operators {
		named[op.Via] = true
		if op.Head != nil {
			for _, name := range op.Head.Dependencies() {
				users[name] = append(users[name], op.Name)
			}
		}
	}
	for _, name := range unowned {
		switch sharers := users[name]; {
		case named[name] && !c.HasUnboundCode(name):
		case len(sharers) > 0:
			p.Notices = append(p.Notices, outcome.Notice{Path: name, Message: message.New("a shared source changes, and is checked only through %s", some(sharers))})
		default:
			p.addUntested(c.BuiltIn(name).Dir, name)
		}
	}
}

func (p *Plan) addUntested(root, name string) {
	i := slices.IndexFunc(p.Untested, func(u outcome.Untested) bool { return u.Root == root })
	if i < 0 {
		i = len(p.Untested)
		p.Untested = append(p.Untested, outcome.Untested{Root: root})
	}
	p.Untested[i].Paths = append(p.Untested[i].Paths, name)
}
