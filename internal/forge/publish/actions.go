package publish

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// This file has what only GitHub Actions offers: the page of a run, its earlier runs, and runs that follow others.

// Summarise shows a result in the job itself. That takes no token, and so is all that a fork's run can do.
func (s *Session) Summarise(res *result.Result, resultFile, reportFile string) {
	if s.CI != ci.GitHubActions && !s.Named {
		return
	}
	summary, err := s.render(res, ci.SummaryLimit)
	s.warnUnpublished(message.New("the step summary"), err)
	s.EndStep(summary, map[string]string{
		"verdict": string(res.Verdict), "unchecked": strconv.Itoa(res.Unchecked), "result": resultFile, "report": reportFile,
	})
	// The gate annotates for all shards, which would each repeat the same findings.
	if res.Shard == "" && s.CI == ci.GitHubActions {
		s.warnUnpublished(message.New("the annotations"), reporters.Annotations(s.stdout, annotations(res)))
	}
}

// EndStep adds Markdown to the page of the run, and sets the step's outputs.
func (s *Session) EndStep(summary string, outputs map[string]string) {
	step := ci.Step{Getenv: s.getenv}
	s.warnUnpublished(message.New("the step summary"), step.AddSummary(summary))
	s.warnUnpublished(message.New("the step's outputs"), step.SetOutputs(outputs))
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

// verdictOfRun gives the conclusions of a workflow run that are a verdict. After any other, the jobs must run.
var verdictOfRun = map[string]result.Verdict{"success": result.VerdictPass, "failure": result.VerdictFail}

// StandingVerdict returns the verdict that still holds, if any, where this run is only for an edit of the title or the description.
// All else that bears on a verdict starts a run of its own, so the last one before this is the one to ask.
func (s *Session) StandingVerdict(ctx context.Context) (verdict result.Verdict, runURL string) {
	client, ok := s.publisher.(gitHub)
	if !ok || !s.Reworded || s.getenv("OPDEV_KEEP_VERDICT") != "true" {
		return "", ""
	}
	trouble := message.New("could not look up the run before this edit, which takes actions: read, so its verdict is not kept")
	if s.offline != nil {
		s.warn(trouble, s.offline)
		return "", ""
	}
	earlier, err := client.RunBefore(ctx, s.Run, s.SourceBranch, s.Source)
	s.warn(trouble, err)
	return verdictOfRun[earlier.Conclusion], earlier.URL
}

// CommentForUpstream posts the result of a fork's run, which could not post it itself. The fork may have forged it,
// so it is only data that is rendered anew: it chooses neither the pull request nor a status.
func (s *Session) CommentForUpstream(ctx context.Context, res *result.Result) {
	pull, err := 0, s.offline
	if client, ok := s.publisher.(gitHub); ok && err == nil {
		pull, err = client.FindPull(ctx, s.Upstream.Repository, s.Upstream.Branch, s.Source)
	}
	if pull != 0 {
		err = s.comment(ctx, pull, res)
	} else if err == nil {
		s.say(message.New("No open pull request has %.10s as its head any more, so there is nothing to comment on.", s.Source))
	}
	s.warnUnpublished(message.New("the comment"), err)
}
