package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

// Path is the way in which an operator is implemented.
type Path string

// The paths that a design can choose.
const (
	AscendC Path = "AscendC"
	Catlass Path = "Catlass"
	ACLNN   Path = "ACLNN"
	Triton  Path = "Triton"
)

// Approach is what a design says of how the operator is implemented.
type Approach struct {
	// Path is AscendC unless the design chooses another, which it does on PathLine.
	Path     Path
	PathLine int
	// HostOnly, Cube and MultiDevice are what the design declares the operator to be.
	HostOnly, Cube, MultiDevice bool
}

// HasOwnKernel is false for an operator that only runs on the host or calls CANN's operators.
func (a Approach) HasOwnKernel() bool { return a.Path != ACLNN && !a.HostOnly }

// WithoutUB returns why the design needs no UB table, or nothing if it needs one.
func (a Approach) WithoutUB() message.Message {
	switch {
	case a.Path != AscendC:
		return message.New("the design chooses the %s path", string(a.Path))
	case a.HostOnly:
		return message.New("the operator is host-only")
	case a.Cube:
		return message.New("the operator runs on the Cube unit")
	case a.MultiDevice:
		return message.New("the operator is multi-device")
	}
	return message.None
}

var (
	pathLabels = []string{"实现路径", "实现方式", "技术路线", "路径选择", "implementation path", "implementation route", "implementation approach", "chosen path"}
	kindLabels = []string{"算子类型", "算子类别", "算子分类", "kernel 类型", "kernel类型", "计算单元", "operator type", "operator kind", "kernel type"}
)

// certainty ranks the ways in which a design chooses its path. Of two of one rank, the first counts.
type certainty int

const (
	unchosen certainty = iota
	inProse
	inStatement
	byTick
)

type approachReader struct {
	Approach
	certainty certainty
}

func (r *approachReader) choose(path Path, line int, how certainty) {
	// Of several ticks, AscendC is the one that says least.
	saysMore := how == byTick && r.Path == AscendC && path != ACLNN
	if path != "" && (how > r.certainty || saysMore) {
		r.Path, r.PathLine, r.certainty = path, line, how
	}
}

func readApproach(doc *markdown.Document) Approach {
	r := approachReader{Approach: Approach{Path: AscendC}}
	for _, block := range doc.Blocks {
		text, boxed, isTicked := block.Checkbox()
		inSection := block.Section.About(pathLabels...)
		switch {
		case block.Kind == markdown.Code || boxed && !isTicked:
		case isTicked && (inSection || !block.Section.About("清单", "checklist") && startsWithPath(text)):
			r.choose(pathIn(text), block.Line, byTick)
			r.declare(text)
		default:
			if t := block.Table; t != nil && (inSection || t.Column(pathLabels...) >= 0) {
				r.readOptions(t)
			}
			for number, line := range block.Lines() {
				r.readLine(number, line, block, inSection)
			}
		}
	}
	if r.PathLine == 0 && len(doc.Sections) > 0 {
		title := doc.Sections[0]
		if path := pathIn(title.Title); path != "" && path != ACLNN {
			r.Path, r.PathLine = path, title.Line
		} else if section := doc.Find("triton 接口", "triton接口", "triton interface"); section != nil {
			r.Path, r.PathLine = Triton, section.Line
		}
	}
	return r.Approach
}

// readOptions reads a table with a row for each path, of which one is marked as chosen.
func (r *approachReader) readOptions(t *markdown.Table) {
	verdict := t.Column("采用", "选用", "选择", "结论", "决定", "chosen", "selected", "choice", "decision", "used")
	chosen := slices.DeleteFunc(slices.Clone(t.Rows), func(row markdown.Row) bool {
		return !slices.ContainsFunc(row.Cells, isChosen) && !startsWithAny(row.Cell(verdict), "是", "yes", "✓", "✔", "✅", "√")
	})
	if len(chosen) == 1 {
		r.choose(pathIn(chosen[0].Cell(max(0, t.Column(optionLabels...)))), chosen[0].Line, inStatement)
	}
}

var optionLabels = []string{"方案", "实现路径", "实现方式", "option", "implementation"}

func isChosen(cell string) bool {
	return startsWithAny(strings.TrimLeft(cell, "✓✔✅√ "), "采用", "已采用", "选用", "选定", "chosen", "selected", "adopted") && len(cell) < 16
}

func startsWithAny(text string, starts ...string) bool {
	return naming.HasPrefix(strings.ToLower(text), starts...)
}

func (r *approachReader) readLine(number int, line string, block *markdown.Block, inSection bool) {
	label, statement, labelled := markdown.CutLabel(line)
	stated, isStated := statedPath(line)
	if isStated {
		r.choose(pathIn(stated), number, inStatement)
		r.declare(stated)
	}
	switch {
	case labelled && markdown.Mentions(label, pathLabels...):
		if !isStated && !markdown.Supposes(label) && !markdown.Mentions(label, "后续", "future", "later") {
			r.choose(pathIn(statement), number, inStatement)
			r.declare(statement)
		}
	case labelled && markdown.Mentions(label, kindLabels...):
		r.declare(statement)
	case inSection && block.Kind == markdown.Prose && r.PathLine == 0 && !markdown.Mentions(label, "理由", "原因", "reason", "rationale"):
		r.choose(pathIn(line), number, inProse)
		r.declare(line)
	default:
		r.declareInProse(line)
	}
}

var pathStatement = pattern.Lazy(`(?i)(?:` + strings.Join(pathLabels, "|") + `)(?:选择)?[ *"”」]*(?:[=:→]|->|为|是|采用|is )`)

// statedPath returns what follows "实现路径 =" or "the implementation path is", wherever in a line that stands.
func statedPath(line string) (statement string, ok bool) {
	if !markdown.Mentions(line, pathLabels...) {
		return "", false
	}
	for sentence := range markdown.Clauses(markdown.Plain(line)) {
		at := pathStatement().FindStringIndex(sentence)
		if at == nil {
			continue
		}
		before := sentence[:at[0]]
		lead := before[strings.LastIndexAny(before, ",(")+1:]
		if !markdown.Supposes(before) && !markdown.Denies(lead) && !markdown.Mentions(lead, "when", "仅当") && strings.TrimSpace(lead) != "当" {
			return sentence[at[1]:], true
		}
	}
	return "", false
}

// affirmed returns the parts of a statement's first sentence that nothing denies, and that rest on no condition.
func affirmed(statement string) string {
	var kept []string
	for sentence := range markdown.Clauses(statement) {
		for part := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",()", r) }) {
			part, _, _ = strings.Cut(part, "而")
			part, _, _ = strings.Cut(part, " but ")
			if markdown.Supposes(part) || markdown.Mentions(part, "后续", "将来", "later", "future") {
				break
			}
			if !markdown.Denies(part) && !markdown.Mentions(part, "参考", "借鉴", "类似", "对比", "inspired", "similar", "compared", "ported") {
				kept = append(kept, part)
			}
		}
		break
	}
	return strings.Join(kept, ",")
}

func pathIn(statement string) Path {
	statement = affirmed(statement)
	switch {
	case markdown.Mentions(statement, "catlass"):
		return Catlass
	case markdown.Mentions(statement, "ascendc", "ascend c"):
		return AscendC
	case markdown.Mentions(statement, "triton"):
		return Triton
	case markdown.Mentions(statement, "aclnn"):
		return ACLNN
	}
	return ""
}

func startsWithPath(text string) bool {
	return startsWithAny(markdown.Squeeze(markdown.Plain(text)), "ascendckernel", "catlass模板", "catlasstemplate", "aclnn封装", "aclnnwrap")
}

var (
	hostOnlyWords    = []string{"host-only", "host only", "纯 host", "纯host", "仅 host", "仅host"}
	multiDeviceWords = []string{"multi-device", "multi device", "多卡", "多设备", "跨卡", "通信算子", "通算融合"}
)

func (a *Approach) declare(statement string) {
	statement = affirmed(statement)
	a.HostOnly = a.HostOnly || markdown.Mentions(statement, hostOnlyWords...)
	a.Cube = a.Cube || markdown.Mentions(statement, "cube", "aic", "matmul", "gemm", "矩阵乘")
	a.MultiDevice = a.MultiDevice || markdown.Mentions(statement, multiDeviceWords...)
}

// declareInProse accepts a sentence about the operator itself, such as "this is a host-only operator".
func (a *Approach) declareInProse(line string) {
	if !markdown.Mentions(line, "host", "cube", "device", "多", "跨卡", "通") {
		return
	}
	for sentence := range markdown.Clauses(line) {
		if !markdown.Mentions(sentence, "本算子", "该算子", "此算子", "这是", "this operator", "this op", "the operator", "this is", "this kernel", "the kernel is") {
			continue
		}
		sentence = affirmed(sentence)
		a.HostOnly = a.HostOnly || markdown.Mentions(sentence, hostOnlyWords...)
		a.Cube = a.Cube || markdown.Mentions(sentence, "是 cube", "是cube", "为 cube", "为cube", "使用 cube", "使用cube", "is a cube", "runs on the cube", "uses the cube")
		a.MultiDevice = a.MultiDevice || markdown.Mentions(sentence, multiDeviceWords...)
	}
}
