package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/result"
)

// note is a remark about an operator or a file.
type note struct{ subject, text string }

// noteList is a titled list of remarks that do not decide the verdict.
type noteList struct {
	title string
	notes []note
}

func (l language) noteLists(res *result.Result) []noteList {
	var unchecked, review, warnings []note
	for i := range res.Operators {
		op := &res.Operators[i]
		for _, stage := range op.Stages() {
			about := fmt.Sprintf(l.pick("%[1]s on %[2]s", "%[2]s %[1]s"), l.stage(stage.Name), where(op))
			if isUnchecked(stage.Stage) {
				unchecked = append(unchecked, note{op.Name, about + l.pick(", ", "，") + l.outcome(stage.Stage)})
			}
			for _, warning := range stage.Warnings {
				warnings = append(warnings, note{op.Name, about + l.colon() + warning})
			}
		}
	}
	for _, group := range res.Untested {
		text := fmt.Sprintf(l.pick("no operator's cases test %s; build: %s", "没有算子的用例覆盖 %s；编译：%s"), l.list(group.Paths), l.status(group.Build.Status))
		unchecked = append(unchecked, note{group.Root, text})
	}
	for _, notice := range res.Notices {
		review = append(review, note{cmp.Or(notice.Path, notice.Operator), notice.Message})
	}
	return slices.DeleteFunc([]noteList{
		{l.pick("Not checked", "未经检查"), unchecked},
		{l.pick("For the reviewer", "请评审人留意"), review},
		{l.pick("Warnings", "警告"), warnings},
	}, func(list noteList) bool { return len(list.notes) == 0 })
}

func isUnchecked(stage *result.Stage) bool {
	switch stage.Status {
	case result.Unsupported, result.Unverified, result.Waived:
		return true
	}
	return stage.Status == result.Skipped && stage.Excuse == result.ByPolicy
}

func (l language) outcome(stage *result.Stage) string {
	if stage.Reason == "" {
		return l.status(stage.Status)
	}
	return l.status(stage.Status) + l.colon() + stage.Reason
}

// failure is a stage that failed, with all that explains it.
type failure struct {
	subject, title, reason string
	diagnoses              []*result.Diagnosis
	cases                  []result.Case
}

// maxDiagnoses bounds the different errors shown for one stage; the cases' own reasons are all in its table.
const maxDiagnoses = 3

func (l language) failures(res *result.Result) []failure {
	var all []failure
	add := func(subject, device string, stage result.NamedStage, cases []result.Case) {
		f := failure{subject: subject, title: l.stage(stage.Name), reason: stage.Reason, cases: cases}
		if len(cases) > 0 { // the first case has its own row
			f.reason, _, _ = strings.Cut(f.reason, "; "+cases[0].ID+": ")
		}
		if stage.Status == result.Fail {
			f.title += l.pick(" failed", "失败")
		} else {
			f.title += l.pick(" could not be checked", "无法检查")
		}
		if device != "" {
			f.title += fmt.Sprintf(l.pick(" on %s", "（%s）"), device)
		}
		f.explain(stage.Diagnosis)
		for _, c := range cases {
			f.explain(c.Diagnosis)
		}
		all = append(all, f)
	}
	for i := range res.Operators {
		op := &res.Operators[i]
		for _, stage := range op.Stages() {
			switch {
			case !failed(stage.Status):
			case stage.Name == "precision":
				add(op.Name, where(op), stage, failingCases(op))
			default:
				add(op.Name, where(op), stage, nil)
			}
		}
	}
	for _, group := range res.Untested {
		if failed(group.Build.Status) {
			add(group.Root, "", result.NamedStage{Name: "build", Stage: &group.Build}, nil)
		}
	}
	return all
}

// explain adds a diagnosis, unless one of the same place and cause is there.
func (f *failure) explain(d *result.Diagnosis) {
	if d == nil || len(f.diagnoses) == maxDiagnoses {
		return
	}
	if !slices.ContainsFunc(f.diagnoses, func(known *result.Diagnosis) bool {
		return known.Path == d.Path && known.Line == d.Line && (d.Line > 0 || cmp.Or(known.Cause, known.Message) == cmp.Or(d.Cause, d.Message))
	}) {
		f.diagnoses = append(f.diagnoses, d)
	}
}

// reproduce returns the command that runs the first failing case alone.
func (f *failure) reproduce() string {
	if len(f.cases) == 0 {
		return ""
	}
	return f.cases[0].Reproduce
}

// details returns a diagnosis as labelled sentences.
func (l language) details(d *result.Diagnosis) []note {
	fault := ""
	if d.Fault == result.FaultRunner {
		fault = l.pick("the runner's, not the change's", "运行器的问题，与本次变更无关")
	}
	return slices.DeleteFunc([]note{
		{l.pick("Where", "位置"), place(d.Path, d.Line, 0)},
		{l.pick("Error", "错误"), d.Message},
		{l.pick("Cause", "原因"), d.Cause},
		{l.pick("Fault", "责任"), fault},
		{l.pick("What to do", "处理办法"), d.Remedy},
		{l.pick("Log", "日志"), d.Log},
	}, func(n note) bool { return n.text == "" })
}
