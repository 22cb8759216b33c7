package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// The phrases that keep a form of input from an operator. Spaces, hyphens and letter case do not count.
var (
	contiguousPhrases = []string{
		"mustbecontiguous", "needstobecontiguous", "needtobecontiguous", "requirescontiguous", "onlycontiguous", "contiguousonly",
		"noncontiguousisnot", "noncontiguoustensorsarenot", "noncontiguousinputsarenot", "notsupportnoncontiguous",
		"必须连续", "须连续", "需连续", "需要连续", "要求连续", "必须是连续", "必须为连续", "须为连续", "仅支持连续", "只支持连续", "不支持非连续",
	}
	notEmptyPhrases = []string{
		"mustnotbeempty", "cannotbeempty", "mustbenonempty", "notsupportempty", "emptytensorsarenot", "emptyinputsarenot",
		"不支持空", "不能为空", "不得为空", "不可为空", "必须非空", "不允许为空",
	}
	// These say that infinities and NaN are welcome, unless their clause denies it.
	notFinitePhrases = []string{
		"支持inf", "支持nan", "nan传播", "传播nan", "可包含inf", "可包含nan", "可含nan", "可含inf",
		"supportsinf", "supportsnan", "nanpropagates", "propagatesnan", "nanispropagated", "mayholdnan", "mayholdinf", "maycontainnan", "maycontaininf",
	}
)

func (d *Document) readForms() {
	for _, block := range d.Markdown.Blocks {
		for _, line := range block.Lines() {
			squeezed := markdown.Squeeze(markdown.Plain(line))
			d.Constraints.Contiguous = d.Constraints.Contiguous || naming.Contains(squeezed, contiguousPhrases...)
			d.Constraints.NotEmpty = d.Constraints.NotEmpty || naming.Contains(squeezed, notEmptyPhrases...)
			if !naming.Contains(squeezed, notFinitePhrases...) {
				continue
			}
			for clause := range markdown.Clauses(line) {
				d.Constraints.NotFinite = d.Constraints.NotFinite || markdown.Mentions(clause, "nan", "inf") && !markdown.Denies(clause)
			}
		}
	}
}

// Broadcasts reports whether a row says that its tensor may be broadcast.
func (p Parameter) Broadcasts() bool {
	return slices.ContainsFunc(slices.Collect(markdown.Clauses(p.Description+";"+p.Constraint)), func(clause string) bool {
		return markdown.Mentions(clause, "广播", "broadcast") && !markdown.Denies(clause)
	})
}

// WorksOnRows looks for a line such as "Operator type: row-wise".
func (d *Document) WorksOnRows() bool {
	for _, block := range d.Markdown.Blocks {
		for _, line := range block.Lines() {
			label, kind, _ := strings.Cut(markdown.Plain(line), ":")
			if block.Kind == markdown.Prose && len(label) < 24 && markdown.Mentions(label, "operator type", "算子类型") {
				return markdown.Mentions(kind, "row", "rowwise", "reduction", "按行", "逐行", "归约")
			}
		}
	}
	return false
}

var (
	wholeRowPhrases = []string{"一次一行", "每次一行", "每次处理一行", "一次处理一行", "整行", "tileisonerow", "onerowtoatile", "onerowatatime", "onerowpertile", "wholerowinub"}
	splitRowPhrases = []string{"切分行", "行内切", "行内分", "分段", "分块处理", "多次处理", "拆分", "splitsarow", "rowissplit", "rowsaresplit", "longerrow", "inchunks", "inpieces"}
)

// HoldsWholeRows reports whether the design says that a tile is one row, and not that a row may be split.
func (d *Document) HoldsWholeRows() bool {
	var prose strings.Builder
	for _, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Prose {
			prose.WriteString(markdown.Squeeze(markdown.Plain(block.Text)))
		}
	}
	return naming.Contains(prose.String(), wholeRowPhrases...) && !naming.Contains(prose.String(), splitRowPhrases...)
}

// LongestRow returns the tightest upper limit on the last dimension of the first input, and the length that it allows; or zero.
func (d *Document) LongestRow() (limit Size, length int64) {
	var last Dimension
	if len(d.inputs) > 0 {
		last = DimensionOf(xslices.At(d.inputs[0].Shape, len(d.inputs[0].Shape)-1))
	}
	for _, size := range d.Constraints.Sizes {
		if size.Relation != AtMost && size.Relation != OneOf || len(size.Values) == 0 || size.Dimension != LastDimension && size.Dimension != last.Name {
			continue
		}
		most := slices.Max(size.Values)
		if size.Dimension == last.Name {
			most = most * last.Times / last.Over
		}
		if length == 0 || most < length {
			limit, length = size, most
		}
	}
	return limit, length
}
