package reporters

import (
	"cmp"
	"io"
	"net/url"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

type object = map[string]any

// SARIF writes findings as a SARIF 2.1.0 log that describes the given rules. The version is opdev's.
func SARIF(w io.Writer, findings []checks.Finding, rules []*checks.Rule, version string) error {
	descriptors := make([]object, len(rules))
	index := map[string]int{}
	for i, rule := range rules {
		index[rule.ID] = i
		descriptors[i] = sarifRule(rule)
	}
	results := make([]object, len(findings))
	prints := fingerprints(findings)
	// In a message, braces are placeholders and brackets are links.
	literal := strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")
	for i, f := range findings {
		results[i] = object{
			"ruleId":              f.Rule,
			"level":               f.Severity,
			"message":             object{"text": literal.Replace(withHelp(f, "\n"))},
			"partialFingerprints": object{"opdev/v1": prints[i]},
		}
		if at, ok := index[f.Rule]; ok {
			results[i]["ruleIndex"] = at
		}
		if f.Path != "" {
			results[i]["locations"] = []object{sarifLocation(f)}
		}
		if f.Operator != "" {
			results[i]["properties"] = object{"operator": f.Operator}
		}
	}
	return textfile.WriteJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "opdev", "version": version, "rules": descriptors}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	})
}

func sarifRule(rule *checks.Rule) object {
	why := cmp.Or(rule.Why, rule.Summary)
	family, _, _ := strings.Cut(rule.ID, "/")
	return object{
		"id":                   rule.ID,
		"shortDescription":     object{"text": rule.Summary},
		"fullDescription":      object{"text": rule.Summary},
		"help":                 object{"text": why, "markdown": why},
		"defaultConfiguration": object{"level": rule.Severity},
		"properties":           object{"tags": []string{family}},
	}
}

func sarifLocation(f checks.Finding) object {
	region := object{"startLine": max(f.Line, 1)}
	if f.Column > 0 {
		region["startColumn"] = f.Column
	}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: f.Path}).String(), "uriBaseId": "%SRCROOT%"},
		"region":           region,
	}}
}
