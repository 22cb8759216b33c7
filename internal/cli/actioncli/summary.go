package actioncli

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// summarise shows a result in the CI job itself, which takes no token.
func summarise(app *cli.App, job *ci.Job, res *result.Result, outDir string) {
	if job == nil || job.Forge != ci.GitHub {
		return
	}
	p, step := publisher{app, job}, ci.Step{Getenv: app.Getenv}
	summary, err := p.render(res, ci.SummaryLimit)
	if err == nil {
		err = step.AddSummary(summary)
	}
	p.warn("the step summary", err)
	p.warn("the step's outputs", step.SetOutputs(map[string]string{
		"verdict":   string(res.Verdict),
		"unchecked": strconv.Itoa(res.Unchecked),
		"result":    filepath.Join(outDir, resultFile),
		"report":    filepath.Join(outDir, reportFile),
	}))
	// The gate annotates for all shards, which would each repeat the same findings.
	if res.Shard == "" {
		p.warn("the annotations", reporters.Annotations(app.Stdout, annotations(res)))
	}
}

// annotations returns the findings, and the failures that point at a line.
func annotations(res *result.Result) []checks.Finding {
	findings := slices.Clone(res.Findings)
	seen := map[checks.Finding]bool{}
	add := func(stage string, status result.Status, d *result.Diagnosis) {
		if status != result.Fail || d == nil || !filepath.IsLocal(d.Path) {
			return
		}
		at := checks.Finding{Rule: stage, Severity: checks.Error, Path: d.Path, Line: d.Line}
		if !seen[at] {
			seen[at] = true
			at.Message, at.Help = d.Message, d.Remedy
			findings = append(findings, at)
		}
	}
	for _, op := range res.Operators {
		for _, stage := range op.Stages() {
			add(stage.Name, stage.Status, stage.Diagnosis)
		}
		for _, c := range op.Precision.Cases {
			if !c.AlreadyFailing {
				add(result.StagePrecision, op.Precision.Status, c.Diagnosis)
			}
		}
	}
	return findings
}
