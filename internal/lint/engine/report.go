package engine

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/nextstep"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// Report is what a run of the rules came to.
type Report struct {
	// Language is the one in which to say it.
	Language message.Language
	Findings []inspect.Finding
	// Problems are the files that could not be checked. With any, the run is no pass.
	Problems []Remark
	// Unreadable are further such files, which the change leaves alone or which hold no kernel.
	Unreadable []Remark
	// Unchecked is what single rules could not judge, or did not have to.
	Unchecked []Remark
	Progress  map[*project.Operator]*nextstep.Progress
	// owned holds the findings by operator, and named those of shared files by the name that they are about.
	owned map[*project.Operator][]inspect.Finding
	named map[string][]inspect.Finding
}

// Remark is something said about a place that is not a finding.
type Remark struct {
	Path     string
	Line     int
	Rule     string
	Operator *project.Operator
	Message  message.Message
	// NotApplicable marks a checkpoint that the operator does not have; Message names it.
	NotApplicable bool
}

// Placed returns the remark with its place.
func (r Remark) Placed() message.Message {
	said := r.Message
	if r.NotApplicable {
		said = message.New("not applicable: %s", said)
	}
	if r.Line > 0 {
		return message.New("%s:%d: %s", r.Path, r.Line, said)
	}
	return message.New("%s: %s", r.Path, said)
}

// Of returns the findings about an operator.
func (r *Report) Of(op *project.Operator) []inspect.Finding {
	return slices.Concat(r.owned[op], r.named[op.Name])
}

// Append adds the findings and remarks of another run.
func (r *Report) Append(other *Report) {
	r.Language = other.Language
	r.Findings = append(r.Findings, other.Findings...)
	r.Problems = append(r.Problems, other.Problems...)
	r.Unreadable = append(r.Unreadable, other.Unreadable...)
	r.Unchecked = append(r.Unchecked, other.Unchecked...)
}

// report gathers the outcome. An unreadable file is a problem only if it is in question and could hold a finding or has a conflict.
func (in *inspection) report(findings []found, inQuestion func(string) bool) *Report {
	report := &Report{
		Language: message.Language(in.project.Config.Language), Problems: in.crashes, Unchecked: in.unchecked, Progress: in.progress,
		owned: map[*project.Operator][]inspect.Finding{}, named: map[string][]inspect.Finding{},
	}
	count := map[identity]int{}
	for _, f := range findings {
		id := identities(f, f.operator, f.Path)[0]
		count[id]++
		f.Fingerprint = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %d", id, count[id])))
		report.Findings = append(report.Findings, f.Finding)
		if f.operator != nil {
			report.owned[f.operator] = append(report.owned[f.operator], f.Finding)
		} else {
			report.named[f.Operator] = append(report.named[f.Operator], f.Finding)
		}
	}
	p := in.project
	for name, err := range p.Unreadable() {
		remark := Remark{Path: name, Operator: p.OperatorOf(name), Message: message.Of(err)}
		if inQuestion(name) && (errors.Is(err, textfile.ErrConflict) || remark.Operator != nil || p.IsFrameworkFile(name) || p.Mentions(name, "__aicore__") || p.Mentions(name, "triton")) {
			report.Problems = append(report.Problems, remark)
		} else {
			report.Unreadable = append(report.Unreadable, remark)
		}
	}
	for _, remarks := range [][]Remark{report.Problems, report.Unreadable, report.Unchecked} {
		slices.SortFunc(remarks, func(a, b Remark) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule), a.Message.Compare(b.Message))
		})
	}
	return report
}
