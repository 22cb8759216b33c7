package page

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
)

// state returns a piece of code with its conditions and its source.
func (p *Page) state(fact facts.Fact) string {
	return p.Cite(p.when(fact)+mdtext.Code(fact.Code), fact.Place)
}

// States returns pieces of code as the items of a list. Neighbours under the same conditions share an item.
func (p *Page) States(all []facts.Fact) []string {
	var items []string
	for len(all) > 0 {
		count := 1
		for all[0].When != nil && count < len(all) && slices.Equal(all[count].When, all[0].When) {
			count++
		}
		item := p.state(all[0])
		if count > 1 {
			item = strings.TrimSpace(p.when(all[0]))
			for _, fact := range all[:count] {
				item += "\n  - " + p.Cite(mdtext.Code(fact.Code), fact.Place)
			}
		}
		items, all = append(items, item), all[count:]
	}
	return items
}

func (p *Page) when(fact facts.Fact) string {
	if len(fact.When) == 0 {
		return ""
	}
	return p.Say("under %s: ", "条件 %s 下：", p.Codes(fact.When))
}

// Checks returns the host's checks as the items of a list.
func (p *Page) Checks(checks []facts.Check) []string {
	var items []string
	for _, check := range checks {
		item := p.Say("requires %s", "要求 %s", mdtext.Code(check.Code))
		if check.Rejects {
			item = p.Say("rejects %s", "不允许 %s", mdtext.Code(check.Code))
		}
		if check.Message != "" {
			item += p.Say(": “%s”", "，报错“%s”", mdtext.Text(check.Message))
		}
		items = append(items, p.Cite(p.when(check.Fact)+item, check.Place))
	}
	return items
}

// Chips returns the chips of an OpDef as the items of a list.
func (p *Page) Chips(def *opdef.Def) []string {
	var items []string
	for _, soc := range facts.Chips(def) {
		items = append(items, p.Say("It is registered for %s", "注册的芯片：%s", p.state(soc)))
	}
	return items
}

// Quotes appends a passage of the design, and then its source.
func (p *Page) Quotes(quotes []facts.Quote) {
	for _, quote := range quotes {
		if quote.IsCode {
			quote.Text = mdtext.Fence("text", quote.Text)
		}
		p.Add(quote.Text)
	}
	if len(quotes) > 0 {
		p.Add(p.Say("From %s.", "摘自 %s。", p.Link(quotes[0].Place)))
	}
}

// Ports appends the table of those ports of an OpDef that have one of the roles.
func (p *Page) Ports(def *opdef.Def, roles ...opdef.Role) {
	var rows [][]string
	for _, port := range def.Ports {
		if !slices.Contains(roles, port.Role) {
			continue
		}
		role := strings.TrimSpace(string(port.Role) + " " + string(port.Presence))
		if port.Config != "" {
			role += p.Say(", in %s", "，仅 %s", mdtext.Code(port.Config))
		}
		rows = append(rows, []string{mdtext.Code(port.Name), role, p.Codes(facts.Types(port)), p.Codes(facts.Formats(port)), mdtext.Code(port.Default), p.Link(project.Place{Path: def.Path, Line: port.Node.Line})})
	}
	p.Table(p.Say("Name | Role | Types | Formats | Default | Source", "名称 | 类别 | 类型 | 格式 | 默认值 | 出处"), rows)
}
