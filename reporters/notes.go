package reporters

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/result"
)

// note is a remark about an operator or a file.
type note struct{ subject, text string }

// noteList is a titled list of remarks that do not decide the verdict.
type noteList struct {
	title string
	notes []note
	// essential marks a list that no report shortens.
	essential bool
}

func (l language) noteLists(res *result.Result) []noteList {
	var unchecked, review, warnings, work []note
	for i := range res.Operators {
		op := &res.Operators[i]
		for _, stage := range op.Stages() {
			about := l.Say("%[1]s on %[2]s", "%[2]s %[1]s", l.stage(stage.Name), where(op))
			if isUnchecked(stage.Stage) {
				unchecked = append(unchecked, note{op.Name, about + l.Pick(", ", "，") + l.outcome(stage.Stage)})
			}
			for _, warning := range stage.Warnings {
				warnings = append(warnings, note{op.Name, about + l.colon() + warning})
			}
		}
		if c, isSaid := workChange(op); isSaid {
			work = append(work, note{op.Name, c.ID + l.colon() + c.Change})
		}
	}
	for _, group := range res.Untested {
		text := l.Say("no operator's cases test %s; build: %s", "没有算子的用例覆盖 %s；编译：%s", l.list(group.Paths), l.status(group.Build.Status))
		unchecked = append(unchecked, note{group.Root, text})
	}
	for _, notice := range res.Notices {
		review = append(review, note{cmp.Or(notice.Path, notice.Operator), notice.Message})
	}
	return slices.DeleteFunc([]noteList{
		{l.Pick("Not checked", "未经检查"), unchecked, false},
		{l.Pick("For the reviewer", "请评审人留意"), review, true},
		{l.Pick("Warnings", "警告"), warnings, false},
		{l.Pick("Work, against the base", "工作量与基线的对比"), work, false},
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
