package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// What tells an untracked file that a build or a case could read from one that a tool or a person left lying about.
var (
	inputExtensions = []string{".c", ".inc", ".tpp", ".in", ".sh", ".patch", ".ini", ".toml", ".cfg", ".npy", ".npz", ".pt", ".pth", ".pkl", ".safetensors"}
	inputNames      = []string{config.FileName, "Makefile", "CMakePresets.json"}
	litterSuffixes  = []string{".log", ".out", ".pyc", ".o", ".so", ".a", ".whl", ".zip", ".orig", ".rej", ".bak", "~"}
	// The last three are written by CANN and its profilers into the working folder.
	litterFolders = []string{".*", "__pycache__", "*.egg-info", "CMakeFiles", "kernel_meta*", "PROF_*", "*_ascend_pt"}
)

// isInput reports whether an untracked file is one that a run could rest on.
func isInput(p *project.Project, name string) bool {
	base := path.Base(name)
	switch {
	case p.Ignored(name), inLitterFolder(name):
		return false
	case slices.Contains(inputNames, base):
		return true
	case strings.HasPrefix(base, "."), naming.HasSuffix(base, litterSuffixes...):
		return false
	}
	return isCode(name) || slices.Contains(inputExtensions, path.Ext(name)) || project.IsTest(name) || p.OperatorOf(name) != nil
}

func inLitterFolder(name string) bool {
	folders := strings.Split(name, "/")
	return slices.ContainsFunc(folders[:len(folders)-1], func(folder string) bool {
		return slices.ContainsFunc(litterFolders, func(pattern string) bool {
			matched, _ := path.Match(pattern, folder) // the patterns are valid
			return matched
		})
	})
}

func isCode(name string) bool { return project.IsSource(name) || project.IsBuildFile(name) }

// isReport reports whether a file is one of an operator's reports, which no run takes for evidence.
func isReport(p *project.Project, name string) bool {
	op := p.OperatorOf(name)
	return op != nil && (slices.Contains(op.PrecisionReports(), name) || slices.Contains(op.PerformanceReports(), name))
}

// sourcesOf returns the files that decide what an operator computes and how it is judged.
func sourcesOf(op *project.Operator) []string {
	files := slices.Concat(op.Sources(), op.Dependencies(), op.CaseImports(), op.TestsRun(), op.TestSupport(), op.PerformanceCases(), op.Cases().Files())
	files = append(files, xslices.Filter(op.Files(), project.IsSource)...) // beside its tests there may be a reference
	for _, entry := range op.Entries() {
		if project.IsSource(entry.Path) {
			files = append(files, entry.Path)
		}
	}
	return files
}
