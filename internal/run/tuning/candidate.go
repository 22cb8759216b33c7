package tuning

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Candidate is the operator with other values for some of its choices.
type Candidate struct {
	Label string
	Fate  Fate
	// Why explains a fate that is no time.
	Why message.Message
	// Ratio is its time over that of the present code, if it was timed.
	Ratio float64
	// Files has the bytes of those that it changes.
	Files map[string]string

	options []Option
	built   device.Built
}

// Fate is how far a candidate came.
type Fate string

// The fates. Only the first two take no time on the chip.
const (
	DoesNotFit Fate = "does-not-fit"
	FailsOnCPU Fate = "fails-on-cpu"
	FailsOnNPU Fate = "fails-on-npu"
	Timed      Fate = "timed"
	NotFaster  Fate = "not-faster"
	Winner     Fate = "winner"
)

func candidateOf(op *project.Operator, options []Option) (*Candidate, error) {
	c := &Candidate{options: options, Files: map[string]string{}, Label: strings.Join(xslices.Map(options, func(o Option) string { return o.Label }), "; ")}
	for _, inFile := range xslices.GroupBy(options, func(o Option) string { return o.path }) {
		raw, err := op.Project.Files.ReadFile(inFile[0].path)
		if err != nil {
			return nil, err
		}
		c.Files[inFile[0].path] = textfile.ApplyToFile(string(raw), xslices.FlatMap(inFile, func(o Option) []textfile.Edit { return o.edits }))
	}
	return c, nil
}

// operator reads the candidate as the present code is read.
func (c *Candidate) operator(present *project.Operator) *project.Operator {
	files := present.Project.Files
	edited := project.New(view.New(files.Paths(), func(path string) ([]byte, error) {
		if text, isEdited := c.Files[path]; isEdited {
			return []byte(text), nil
		}
		return files.ReadFile(path)
	}), present.Project.Config)
	edited.Disk = present.Project.Disk
	named, _ := edited.Find(present.Path()) // other numbers leave it where it is
	return named[0]
}

// misfits returns the findings that say that an operator cannot be built, or that its tiles do not fit.
func misfits(op *project.Operator) []inspect.Finding {
	return xslices.Filter(engine.Operators(op.Project, []*project.Operator{op}).Of(op), func(f inspect.Finding) bool {
		return !strings.HasPrefix(f.Rule, "report/") && f.Severity == checks.Error || strings.Contains(f.Rule, "/tile-exceeds-")
	})
}

// firstNew returns a finding of a rule that has more now than before.
func firstNew(before, now []inspect.Finding) (inspect.Finding, bool) {
	counts := map[string]int{}
	for _, f := range before {
		counts[f.Rule]++
	}
	for _, f := range now {
		if counts[f.Rule]--; counts[f.Rule] < 0 {
			return f, true
		}
	}
	return inspect.Finding{}, false
}

// write makes a tree for the candidate, so that the user's is never touched.
func (c *Candidate) write(workDir string, export func(dir string) error) (string, error) {
	dir, err := os.MkdirTemp(workDir, "candidate-")
	if err == nil {
		err = export(dir)
	}
	for path, text := range c.Files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, path), []byte(text), 0o644)
		}
	}
	return dir, err
}
