package design

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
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

// WithoutUB returns why the design owes no UB table, or "" if it owes one.
func (a Approach) WithoutUB() string {
	switch {
	case a.Path != AscendC:
		return "the design chooses the " + string(a.Path) + " path"
	case a.HostOnly:
		return "the operator is host-only"
	case a.Cube:
		return "the operator runs on the Cube unit"
	case a.MultiDevice:
		return "the operator is multi-device"
	}
	return ""
}

var (
	pathLabels = []string{"实现路径", "实现方式", "技术路线", "路径选择", "implementation path", "implementation route", "implementation approach", "chosen path"}
	kindLabels = []string{"算子类型", "算子类别", "算子分类", "kernel 类型", "kernel类型", "计算单元", "operator type", "operator kind", "kernel type"}
)

func readApproach(doc *markdown.Document) Approach {
	a := Approach{Path: AscendC}
	ticked := false
	for _, block := range doc.Blocks {
		text, boxed, isTicked := block.Checkbox()
		inSection := block.Section.About(pathLabels...)
		switch {
		case block.Kind == markdown.Code || boxed && !isTicked:
		case isTicked && (inSection || !block.Section.About("清单", "checklist") && startsWithPath(text)):
			// Of several ticks, AscendC is the one that says least.
			if path := pathIn(text); path != "" && (!ticked || a.Path == AscendC && path != ACLNN) {
				a.Path, a.PathLine, ticked = path, block.Line, true
			}
			a.declare(text)
		default:
			for number, line := range block.Lines() {
				a.readLine(number, line, block, inSection && !ticked)
			}
		}
	}
	if a.PathLine == 0 && len(doc.Sections) > 0 {
		title := doc.Sections[0]
		if path := pathIn(title.Title); path != "" && path != ACLNN {
			a.Path, a.PathLine = path, title.Line
		} else if section := doc.Find("triton 接口", "triton接口", "triton interface"); section != nil {
			a.Path, a.PathLine = Triton, section.Line
		}
	}
	return a
}

func (a *Approach) readLine(number int, line string, block *markdown.Block, inSection bool) {
	label, statement, labelled := markdown.CutLabel(line)
	switch {
	case labelled && markdown.Mentions(label, pathLabels...):
	case labelled && markdown.Mentions(label, kindLabels...):
		a.declare(statement)
		return
	case inSection && block.Kind == markdown.Prose && a.PathLine == 0 && !markdown.Mentions(label, "理由", "原因", "reason", "rationale"):
		statement = line
	default:
		a.declareInProse(line)
		return
	}
	if path := pathIn(statement); path != "" && a.PathLine == 0 {
		a.Path, a.PathLine = path, number
	}
	a.declare(statement)
}

// affirmed returns the parts of a statement's first sentence that nothing denies.
func affirmed(statement string) string {
	var kept []string
	for sentence := range markdown.Clauses(statement) {
		for part := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",()", r) }) {
			if before, _, ok := strings.Cut(part, "而"); ok {
				part = before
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
	text = markdown.Squeeze(markdown.Plain(text))
	for _, start := range []string{"ascendckernel", "catlass模板", "catlasstemplate", "aclnn封装", "aclnnwrap"} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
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
