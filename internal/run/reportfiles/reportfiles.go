// Package reportfiles writes the report files that the workflows ask for into an operator's folder.
package reportfiles

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	stated "github.com/ascend-opdev/opdev/internal/device/outcome"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/fileset"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// report is what the files are made from.
type report struct {
	run     *result.Result
	outcome *result.Operator
	digest  string
}

// Outcome says what Write did.
type Outcome struct {
	// Written has the paths of the files.
	Written []string
	// Withheld says, for each report that was not written, why and what to do.
	Withheld []stated.Notice
}

// Write writes a report for each stage that has cases, in the tree at dir. It never replaces what a person wrote, and
// writes all its files or none. The precision report of a CPU run says so, and such a run has no performance report.
func Write(ctx context.Context, dir string, op *project.Operator, run *result.Result, outcome *result.Operator) (Outcome, error) {
	if outcome.Precision.Partial {
		return Outcome{}, message.Errorf("a report covers every case; run without --case to write it")
	}
	w := writing{report: report{run: run, outcome: outcome, digest: op.Digest()}, dir: dir, names: namesFor(op, outcome.Performance.Profiler)}
	if err := errors.Join(w.addPrecision(), w.addPerformance(op)); err != nil {
		return Outcome{}, err
	}
	done := Outcome{Withheld: w.withheld}
	var files []fileset.File
	for _, file := range w.files {
		files = append(files, fileset.File{Path: filepath.Join(dir, file.Path), Text: file.Text})
		done.Written = append(done.Written, file.Path)
	}
	if err := fileset.Write(ctx, files); err != nil {
		return Outcome{}, err
	}
	return done, nil
}

// writing gathers the files of one operator.
type writing struct {
	report
	dir      string
	names    names
	files    []authoring.File
	withheld []stated.Notice
}

func (w *writing) addPrecision() error {
	cases, page := w.outcome.Precision.Cases, w.names.precision+".md"
	if len(cases) == 0 {
		return nil
	}
	undecided := slices.DeleteFunc(slices.Clone(cases), func(c result.Case) bool { return c.Status == result.Pass || c.Status == result.Fail })
	if len(undecided) > 0 {
		w.withhold(page, "precision", message.New("%d of %s could not be checked; mend the cause, and run the cases again", len(undecided), message.Count(len(cases), "case")))
		return nil
	}
	data, err := w.precisionJSON(w.names.precision + ".json")
	if err != nil {
		return err
	}
	beside, _ := readText(filepath.Join(w.dir, data.Path)) // without it the page is judged by itself
	w.add("precision", sealedPage(page, w.precisionMarkdown(), beside), data)
	return nil
}

func (w *writing) addPerformance(op *project.Operator) error {
	performance := w.outcome.Performance
	switch {
	case w.outcome.Device == result.CPU || len(performance.Cases) == 0:
		return nil
	case performance.Status == result.Error:
		w.withhold(w.names.performance, "performance", message.New("the times could not be checked; mend the cause, and profile it again"))
		return nil
	}
	files := []authoring.File{sealedPage(w.names.performance, w.performanceMarkdown(), "")}
	// A list that is there is the author's, even one that git ignores.
	if _, err := os.Lstat(filepath.Join(w.dir, w.names.cases)); len(op.PerformanceCases()) == 0 && errors.Is(err, fs.ErrNotExist) {
		lines, err := w.performanceCases()
		if err != nil {
			return err
		}
		files = append(files, authoring.File{Path: w.names.cases, Text: string(lines)})
	}
	w.add("performance", files...)
	return nil
}

// add takes the files of one report, or none of them, so that they never disagree.
func (w *writing) add(kind string, files ...authoring.File) {
	kept := slices.DeleteFunc(slices.Clone(files), func(file authoring.File) bool { return mayWrite(w.dir, file) })
	for _, file := range kept {
		w.withhold(file.Path, kind, message.New("this file has text that opdev did not write; move it to another name or delete it, and run this again"))
	}
	if len(kept) == 0 {
		w.files = append(w.files, files...)
	}
}

func (w *writing) withhold(name, kind string, reason message.Message) {
	said := message.New("no %s report was written, since %s", kind, reason)
	w.withheld = append(w.withheld, stated.Notice{Path: name, Operator: w.outcome.Name, Message: said})
}

// names are an operator's report files. That of the precision report has no extension.
type names struct{ precision, performance, cases string }

// namesFor gives the workflow's names. Those of AscendC and Catlass name the profiler, and so follow a configured one.
func namesFor(op *project.Operator, profiler string) names {
	if op.IsTriton() {
		return names{path.Join(op.Dir, "precision_report"), path.Join(op.Dir, "performance_report.md"), path.Join(op.Dir, op.Name+"_cases.jsonl")}
	}
	stem := path.Join(op.Dir, "test", op.Name)
	if profiler == reports.TorchProfiler {
		return names{stem + "_precision_report", stem + "_torch_npu_profiler_report.md", stem + "_perf_cases.jsonl"}
	}
	return names{stem + "_precision_report", stem + "_perf_report.md", stem + "_cases.jsonl"}
}

// precisionData is the precision report in JSON.
type precisionData struct {
	Version int    `json:"version"`
	Digest  string `json:"digest"`
	// Checksum covers the other keys, and shows that nobody has edited them.
	Checksum    string             `json:"checksum,omitempty"`
	Operator    string             `json:"operator"`
	Device      string             `json:"device"`
	Seed        int64              `json:"seed"`
	Environment result.Environment `json:"environment"`
	result.Precision
}

func (r report) precisionJSON(name string) (authoring.File, error) {
	precision := r.outcome.Precision
	precision.Probes = nil // a report holds the document's cases alone
	return sealedJSON(name, precisionData{
		Version: result.Version, Digest: r.digest, Operator: r.outcome.Name, Device: r.outcome.Device,
		Seed: r.run.Seed, Environment: r.run.Environment, Precision: precision,
	})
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
