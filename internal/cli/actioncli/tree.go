package actioncli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// workTree returns the session's files, without the output folder and the results that a gate was given.
func (s *session) workTree(out string, given ...storedResult) pipeline.WorkTree {
	outInfo, _ := os.Stat(out) // it has been claimed
	holdsResult := func(dir string) bool {
		info, _ := os.Stat(filepath.Join(s.repo.Dir, dir))
		_, err := os.Stat(filepath.Join(s.repo.Dir, dir, resultFile))
		return err == nil || os.SameFile(info, outInfo)
	}
	isOutput := func(name string) bool {
		// An artifact loses the hidden .gitignore of its folder.
		for _, dir := range view.Ancestors(name) {
			entry, _, _ := strings.Cut(strings.TrimPrefix(name, dir+"/"), "/")
			if isOutputEntry(entry) && holdsResult(dir) {
				return true
			}
		}
		info, _ := os.Stat(filepath.Join(s.repo.Dir, name))
		return slices.ContainsFunc(given, func(file storedResult) bool { return os.SameFile(file.info, info) })
	}
	return pipeline.WorkTree{Repo: s.repo, Project: s.change.Head, Plan: s.plan, IsOutput: isOutput, Attended: s.job == nil}
}

func isOutputEntry(name string) bool {
	return name == diagnose.LogsDir || name == performance.CapturesDir || slices.ContainsFunc(outputs, func(o output) bool { return o.wrote(name) })
}

// withholdStatuses keeps a result of other files from being published as the commit's, and tells the result's reader.
func (s *session) withholdStatuses(res *result.Result, runs ...*result.Result) {
	if s.withheld = s.whyNoStatus(res, runs...); s.withheld != "" {
		res.Notices = append(res.Notices, result.Notice{Message: s.withheld})
	}
}

// whyNoStatus says why a result in a CI job does not speak for the job's commit, or returns "". The runs are those behind the result.
func (s *session) whyNoStatus(res *result.Result, runs ...*result.Result) string {
	if s.job == nil {
		return ""
	}
	if !s.isProposal {
		return fmt.Sprintf("the job is for commit %.10s, but %.10s is checked out, so no status is set; check out the job's commit", s.job.Source, res.Head)
	}
	if s.job.SelfJudged && res.Base == "" {
		return "a run by hand on a branch is judged by that branch's own policy, so no status is set; open a pull request, or give the run a base"
	}
	if paths := gate.Uncommitted(res, runs...); len(paths) > 0 {
		return fmt.Sprintf("the work tree differs from commit %.10s in %s, so no status is set; commit these files, or have git ignore them", res.Head, message.Some(paths, 5))
	}
	return ""
}
