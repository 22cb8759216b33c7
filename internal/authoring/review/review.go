// Package review writes up what the rules on code find in an operator.
package review

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/page"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Draft returns the report in a language. Its findings and the rules' texts are in English either way.
func Draft(op *project.Operator, language message.Language) (*authoring.Draft, error) {
	report := engine.Operators(op.Project, []*project.Operator{op})
	if unread := slices.Concat(report.Problems, report.Unreadable); len(unread) > 0 {
		return nil, message.Errorf("no review was written, since opdev could not check %s", unread[0].Placed())
	}
	findings := slices.DeleteFunc(report.Of(op), func(f inspect.Finding) bool { return sideOf(op, f.Rule) == "" })
	count := map[checks.Severity]int{}
	for _, f := range findings {
		count[f.Severity]++
	}
	var suppressions []suppression
	var links []string
	p := &page.Page{Path: path.Join(op.Dir, project.ReviewPage), Language: language}
	for _, name := range op.Sources() {
		source, _ := op.Project.Text(name)
		for _, directive := range suppress.Parse(source) {
			suppressions = append(suppressions, suppression{directive, name})
		}
		links = append(links, p.Link(project.Place{Path: name}))
	}
	p.Heading(1, p.Say("%s: code review", "%s 代码检视报告", mdtext.Text(op.Name)))
	p.Add(p.Say("opdev's rules read %s for the %s, and ran nothing. They do not judge whether the mathematics is right; the test cases do.",
		"opdev 的规则按 %[2]s 静态检视了 %[1]s，未运行代码。计算是否正确不在检视范围内，由用例验证。", strings.Join(links, p.Pick(", ", "、")), op.Settings().Chip().SoC))
	verdict := p.Say("**No error is left.**", "**没有遗留错误**。")
	if count[checks.Error] > 0 {
		verdict = p.Say("**The review is not passed.**", "**检视未通过**。")
	}
	p.Add(verdict + p.Say(" Errors: %d. Warnings: %d. Notes: %d.", "错误 %d 个，警告 %d 个，提示 %d 个。", count[checks.Error], count[checks.Warning], count[checks.Note]))
	for _, part := range [][2]string{
		{triton.Host, p.Say("Host", "Host 侧")},
		{triton.Device, p.Say("Device", "Device 侧")},
		{triton.Performance, p.Say("Performance", "性能隐患")},
		{framework, p.Say("Registration and build", "注册与构建")},
	} {
		if !slices.ContainsFunc(engine.Rules(), func(rule *checks.Rule) bool { return sideOf(op, rule.ID) == part[0] }) {
			continue
		}
		p.Heading(2, part[1])
		writeFindings(p, part[0], op, findings)
		writeRules(p, part[0], op, findings, suppressions, report.Unchecked)
	}
	writeUnchecked(p, op, suppressions, report.Unchecked)
	draft := &authoring.Draft{Files: []authoring.File{p.From(op.ImplementationDigest())}}
	if len(findings) > 0 {
		draft.Notes = []message.Message{message.New("errors: %d, warnings: %d, notes: %d", count[checks.Error], count[checks.Warning], count[checks.Note])}
	}
	return draft, nil
}

type suppression struct {
	suppress.Directive
	path string
}

func writeFindings(p *page.Page, side string, op *project.Operator, findings []inspect.Finding) {
	for _, f := range findings {
		if sideOf(op, f.Rule) != side {
			continue
		}
		p.Heading(3, fmt.Sprintf("%s: %s", f.Severity, mdtext.Code(f.Rule)))
		p.Add(p.Cite(mdtext.Text(f.Message.In(p.Language)), project.Place{Path: f.Path, Line: f.Line}))
		if f.Source != "" {
			p.Add(mdtext.Fence(map[string]string{".py": "python", ".cpp": "cpp", ".h": "cpp"}[path.Ext(f.Path)], strings.TrimSpace(f.Source)))
		}
		p.Add(p.Say("What to do: %s", "修改建议：%s", mdtext.Text(f.Help.In(p.Language))))
	}
}

func writeRules(p *page.Page, side string, op *project.Operator, findings []inspect.Finding, suppressions []suppression, unchecked []engine.Remark) {
	var rows [][]string
	for _, rule := range engine.Rules() {
		if sideOf(op, rule.ID) != side {
			continue
		}
		outcome := p.Say("nothing found", "未发现")
		switch {
		case op.Settings().Severity(rule.ID) == "off":
			outcome = p.Say("**switched off**", "**已关闭**")
		case slices.ContainsFunc(findings, func(f inspect.Finding) bool { return f.Rule == rule.ID }):
			outcome = p.Say("**found**", "**有发现**")
		case slices.ContainsFunc(suppressions, func(s suppression) bool { return s.Rule == rule.ID }):
			outcome = p.Say("**suppressed**", "**已抑制**")
		case slices.ContainsFunc(unchecked, func(r engine.Remark) bool { return r.Rule == rule.ID }):
			outcome = p.Say("**partly checked**", "**未能完全检查**")
		}
		rows = append(rows, []string{mdtext.Code(rule.ID), rule.Summary, outcome})
	}
	p.Heading(3, p.Say("Rules", "检视项"))
	p.Table(p.Say("Rule | Looks for | Outcome", "规则 | 检视内容 | 结果"), rows)
}

func writeUnchecked(p *page.Page, op *project.Operator, suppressions []suppression, unchecked []engine.Remark) {
	var items []string
	for _, remark := range unchecked {
		if remark.Rule == "" || sideOf(op, remark.Rule) != "" {
			items = append(items, p.Cite(strings.TrimSpace(mdtext.Code(remark.Rule)+" "+mdtext.Text(remark.Message.String())), project.Place{Path: remark.Path, Line: remark.Line}))
		}
	}
	for _, s := range suppressions {
		items = append(items, p.Cite(p.Say("%s is suppressed: %s", "%s 已抑制：%s", mdtext.Code(s.Rule), mdtext.Text(s.Reason)), project.Place{Path: s.path, Line: s.Line}))
	}
	if items != nil {
		p.Heading(2, p.Say("Left to a reviewer", "需人工确认"))
		p.List("", items)
	}
}
