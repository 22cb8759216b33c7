package reporters

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Work writes, for a terminal, what the CPU device has counted for each operator of a result, and its advice.
func Work(w io.Writer, res *result.Result, colour bool) error {
	t := terminal{out: bufio.NewWriter(w), palette: palette(colour), language: languageOf(res)}
	for i := range res.Operators {
		op := &res.Operators[i]
		if op.Work == nil {
			continue
		}
		t.line(bold, "", op.Name+t.colon()+t.workTitle())
		t.table(t.workTable(op.Work))
		for _, advice := range op.Work.Advice {
			fmt.Fprintln(t.out)
			t.writeFinding(t.out, advice, t.palette)
		}
	}
	return t.out.Flush()
}

func (l language) workTitle() string {
	return l.Pick("work in the largest cases; these are counts, not times", "最大用例的工作量（计数，并非耗时）")
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// count is a row of the table of work. It gives "" for what is not known.
type count struct {
	name  string
	spell func(result.Counts) string
}

func (l language) counts(work *result.Work) []count {
	some := func(n int64) string { return measured("%.0f", float64(n)).text }
	counts := []count{
		{l.Pick("Bytes moved", "搬运字节数"), func(c result.Counts) string { return message.Bytes(c.BytesMoved) }},
		{l.Pick("Over the least possible", "相对最小搬运量"), func(c result.Counts) string {
			return measured("%.2f×", float64(c.BytesMoved)/float64(max(1, c.LeastBytes))).text
		}},
		{l.Pick("Mean size of a copy", "单次搬运平均大小"), func(c result.Counts) string { return message.Bytes(c.CopyBytes) }},
		{l.Pick("Not aligned to 512 bytes", "未按 512 字节对齐"), func(c result.Counts) string { return percent(c.Unaligned) }},
		{l.Pick("Cores used", "使用核数"), func(c result.Counts) string { return fmt.Sprintf("%d/%d", c.Cores, c.ChipCores) }},
		{l.Pick("Balance of the cores", "核间均衡度"), func(c result.Counts) string { return percent(c.Balance) }},
		{l.Pick("Can overlap copying", "可与搬运重叠"), func(c result.Counts) string {
			if c.Overlap == nil {
				return ""
			}
			return percent(*c.Overlap)
		}},
		{l.Pick("UB used", "UB 用量"), func(c result.Counts) string { return message.Bytes(c.UBBytes) + "/" + message.Bytes(c.UBSize) }},
		{l.Pick("Launches", "下发次数"), func(c result.Counts) string { return strconv.Itoa(c.Launches) }},
		{l.Pick("Scalar accesses", "标量访问次数"), func(c result.Counts) string { return some(c.ScalarAccesses) }},
		{l.Pick("Barriers", "屏障次数"), func(c result.Counts) string { return some(c.Barriers) }},
		{l.Pick("Vector repeats", "矢量迭代次数"), func(c result.Counts) string { return some(c.VectorRepeats) }},
	}
	pipes := xslices.FlatMap(work.Cases, func(c result.CaseWork) []string { return slices.Collect(maps.Keys(c.Counts.Instructions)) })
	for _, pipe := range xslices.SortedSet(pipes) {
		counts = append(counts, count{l.Say("Instructions on %s", "%s 指令数", pipe), func(c result.Counts) string { return some(c.Instructions[pipe]) }})
	}
	return counts
}

// workTable has a column for each case. A count that differs from the base's has that beside it.
func (l language) workTable(work *result.Work) table {
	t := table{header: []string{""}}
	for _, c := range work.Cases {
		t.header = append(t.header, shape(c.Shape).text+" "+c.DType)
	}
	for _, count := range l.counts(work) {
		row, isKnown := []cell{plain(count.name)}, false
		for _, c := range work.Cases {
			text := count.spell(c.Counts)
			if c.Base != nil && count.spell(*c.Base) != text {
				text = l.Say("%s, was %s", "%s（原为 %s）", orZero(text), orZero(count.spell(*c.Base)))
			}
			row, isKnown = append(row, figure(text)), isKnown || text != ""
		}
		if isKnown {
			t.rows = append(t.rows, row)
		}
	}
	return t
}

func orZero(text string) string {
	if text == "" {
		return "0"
	}
	return text
}

// workChange says what a change has done to an operator's work, unless a warning or a failure says that already.
func workChange(op *result.Operator) (c result.CaseWork, isSaid bool) {
	if op.Work == nil {
		return c, false
	}
	c = xslices.Find(op.Work.Cases, func(c result.CaseWork) bool { return c.Change != "" })
	return c, c.Change != "" && !slices.ContainsFunc(op.Work.Cases, func(c result.CaseWork) bool { return c.MoreWork })
}

// adviceOffer names the command that gives an operator's advice, if it has any.
func (l language) adviceOffer(op *result.Operator) string {
	if op.Work == nil || len(op.Work.Advice) == 0 {
		return ""
	}
	var rules []string
	for _, advice := range op.Work.Advice {
		rules = append(rules, advice.Rule)
	}
	return l.Say("It may be made faster (%s): see report.html, or run `opdev-action tune %s --device cpu`.", "它可能还有提速空间（%s）：见 report.html，或运行 `opdev-action tune %s --device cpu`。",
		strings.Join(rules, ", "), op.Name)
}
