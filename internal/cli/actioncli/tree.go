package actioncli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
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
	return pipeline.WorkTree{Repo: s.repo, Project: s.change.Head, Plan: s.plan, IsOutput: isOutput, Attended: !s.job.InCI()}
}

func isOutputEntry(name string) bool {
	return name == diagnose.LogsDir || name == performance.CapturesDir || slices.ContainsFunc(outputs, func(o output) bool { return o.wrote(name) })
}
