package engine

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
)

const off = "off"

// add appends an issue as a finding with its configured severity, unless the rule is off.
func (in *inspection) add(findings []found, rule *checks.Rule, op *project.Operator, issue inspect.Issue) []found {
	settings, name := in.project.Config.For(issue.Operator, issue.Path), issue.Operator
	if op != nil {
		settings, name = op.Settings(), op.Name
	}
	severity := checks.Severity(cmp.Or(settings.Severity(rule.ID), string(rule.Severity)))
	if severity == off {
		return findings
	}
	switch issue.Doubt {
	case inspect.AtMostWarning:
		severity = atMostWarning(severity)
	case inspect.AtMostNote:
		severity = checks.Note
	}
	return append(findings, found{
		Finding: inspect.Finding{
			Rule: rule.ID, Severity: severity, Path: issue.Path, Line: max(1, issue.Line), Column: max(1, issue.Column),
			Operator: name, Message: issue.Message, Help: issue.Help,
		},
		key: issue.Key, operator: op, phase: rule.Phase, wholeFile: issue.Line == 0,
		anywhere: issue.Line == 0 || rule.Phase != "" || !project.IsSource(issue.Path),
	})
}

func rank(severity checks.Severity) int {
	return slices.Index([]checks.Severity{checks.Note, checks.Warning, checks.Error}, severity)
}

func atMostWarning(severity checks.Severity) checks.Severity {
	if severity == checks.Error {
		return checks.Warning
	}
	return severity
}
