// Package reportfiles writes the report files that the workflows ask for into an operator's folder.
package reportfiles

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/result"
)

// report is what the files are made from.
type report struct {
	run     *result.Result
	outcome *result.Operator
	digest  string
}

type file struct {
	name    string
	content []byte
}

// Write writes a report for each stage that has cases, in the tree at dir, and returns their paths in that tree.
// The precision report of a CPU run says so, and such a run has no performance report.
func Write(dir string, op *project.Operator, run *result.Result, outcome *result.Operator) ([]string, error) {
	if outcome.Precision.Partial {
		return nil, errors.New("a report covers every case; run without --case to write it")
	}
	r := report{run: run, outcome: outcome, digest: op.Digest()}
	names := namesFor(op, outcome.Performance.Profiler)
	var files []file
	if len(outcome.Precision.Cases) > 0 {
		data, err := r.precisionJSON()
		if err != nil {
			return nil, err
		}
		files = append(files, file{names.precision + ".md", r.precisionMarkdown()}, file{names.precision + ".json", data})
	}
	if outcome.Device != "cpu" && len(outcome.Performance.Cases) > 0 {
		files = append(files, file{names.performance, r.performanceMarkdown()})
		// A list that is there is the author's, even one that git ignores.
		if _, err := os.Lstat(filepath.Join(dir, names.cases)); len(op.PerformanceCases()) == 0 && errors.Is(err, fs.ErrNotExist) {
			data, err := r.performanceCases()
			if err != nil {
				return nil, err
			}
			files = append(files, file{names.cases, data})
		}
	}

	var written []string
	for _, f := range files {
		if err := save(filepath.Join(dir, f.name), f.content); err != nil {
			return written, fmt.Errorf("cannot write %s: %w", f.name, err)
		}
		written = append(written, f.name)
	}
	return written, nil
}

func save(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(name, content, 0o644)
}

// names are an operator's report files. That of the precision report has no extension.
type names struct{ precision, performance, cases string }

// namesFor gives the workflow's names. Those of AscendC and Catlass name the profiler, and so follow a configured one.
func namesFor(op *project.Operator, profiler string) names {
	if op.Workflow() == project.Triton {
		return names{path.Join(op.Dir, "precision_report"), path.Join(op.Dir, "performance_report.md"), path.Join(op.Dir, op.Name+"_cases.jsonl")}
	}
	stem := path.Join(op.Dir, "test", op.Name)
	if profiler == reports.TorchProfiler {
		return names{stem + "_precision_report", stem + "_torch_npu_profiler_report.md", stem + "_perf_cases.jsonl"}
	}
	return names{stem + "_precision_report", stem + "_perf_report.md", stem + "_cases.jsonl"}
}

func (r report) precisionJSON() ([]byte, error) {
	data, err := json.MarshalIndent(struct {
		Version     int                `json:"version"`
		Digest      string             `json:"digest"`
		Operator    string             `json:"operator"`
		Device      string             `json:"device"`
		Seed        int64              `json:"seed"`
		Environment result.Environment `json:"environment"`
		result.Precision
	}{result.Version, r.digest, r.outcome.Name, r.outcome.Device, r.run.Seed, r.run.Environment, r.outcome.Precision}, "", "  ")
	return append(data, '\n'), err
}

func (r report) performanceCases() ([]byte, error) {
	var lines []byte
	for _, timing := range r.outcome.Performance.Cases {
		line, err := json.Marshal(struct {
			ID    string  `json:"id"`
			Shape []int64 `json:"shape"`
			DType string  `json:"dtype"`
		}{timing.ID, append([]int64{}, timing.Shape...), timing.DType})
		if err != nil {
			return nil, err
		}
		lines = append(append(lines, line...), '\n')
	}
	return lines, nil
}
