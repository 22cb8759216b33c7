package technical

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/authoring/worked"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// exampleOf returns the first call that the host takes of some that give each core several tiles, and the last core less. It may be nil.
func exampleOf(op *project.Operator) *worked.Example {
	const rows, columns = 1201, 1001
	var calls [][][]int64
	for _, shape := range [][]int64{{rows, columns}, {rows, 1024}, {7, 151, 1024}, {151, 7, 128}, {3, 7, 151, 128}, {rows * columns}} {
		calls = append(calls, [][]int64{shape})
	}
	dtypes := []string{"float32", "float16"}
	if designed, err := spec.Of(op); err == nil {
		if shapes := designed.ShapesNear(rows, columns); shapes != nil {
			calls = slices.Insert(calls, 0, shapes)
		}
		dtypes = designed.Dtypes
	} else if def := op.OpDef(); def != nil && len(def.Ports) > 0 {
		dtypes = facts.Types(def.Ports[0])
	}
	if slices.Contains(dtypes, "float32") {
		dtypes = slices.Insert(slices.Clone(dtypes), 0, "float32")
	}
	for _, name := range dtypes[:min(len(dtypes), 3)] {
		for _, shapes := range calls {
			if example := worked.Of(op, shapes, name); example != nil {
				return example
			}
		}
	}
	return nil
}

// split explains how the work is divided, by an example.
func (w writer) split() {
	w.Heading(3, w.Pick("A worked example", "示例"))
	e := w.example
	if e == nil {
		w.Add(w.Unknown("how a call is split. The number of cores depends on more than the shapes and the chip, or on code that opdev cannot follow.",
			"一次调用如何切分。核数不只取决于形状和芯片，或取决于 opdev 无法跟踪的代码。"))
		return
	}
	w.Add(w.Inference("the numbers below are worked out from the sources, for an %[3]s. The inputs start with the shapes %[1]s, the first in %[2]s, optional ones are absent, and attributes have their defaults. Nothing was run.",
		"以下数值由源码推算，未实际运行。假设输入的形状依次为 %s，第一个输入的类型为 %s，芯片为 %s，没有可选输入，属性取默认值。", w.Codes(xslices.Map(e.Shapes, message.Shape)), e.Dtype, w.op.Settings().Chip().SoC))
	w.Table(w.Say("On the host | Is | Value | Source", "Host 变量 | 算式 | 值 | 出处"), xslices.Map(e.Host[:min(maxItems, len(e.Host))], func(v worked.Value) []string {
		return []string{mdtext.Code(v.Name), mdtext.Code(v.Formula), w.span(v), w.Link(v.Place)}
	}))
	said := w.Cite(w.Say("So the host launches %d of the chip's cores", "因此 Host 启动 %d 个核", e.Cores), e.Launch) + w.Pick(".", "。")
	switch first, last := e.First, e.Last; {
	case first.Rounds == 0:
	case first.Loop != last.Loop || first.Rounds == last.Rounds || e.Cores == 1:
		said += w.Say(" The first core moves its data in the loop at %s, and the number of rounds is %d.", "第一个核在 %s 的循环中搬运数据，共 %d 轮。", w.Link(first.Loop), first.Rounds)
	default:
		said += w.Say(" A core moves its data in the loop at %s. The number of rounds is %d on the first core, and %d on the last.",
			"各核在 %s 的循环中搬运数据：第一个核 %d 轮，最后一个核 %d 轮。", w.Link(first.Loop), first.Rounds, last.Rounds)
	}
	w.Add(said)
	var rows [][]string
	for _, v := range e.First.Values {
		other := xslices.Find(e.Last.Values, func(each worked.Value) bool { return each.Place == v.Place && each.Name == v.Name })
		if len(rows) < maxItems {
			rows = append(rows, []string{mdtext.Code(v.Name), mdtext.Code(v.Formula), w.span(v), w.span(other), w.Link(v.Place)})
		}
	}
	w.Table(w.Say("In the kernel | Is | First core | Last core | Source", "Kernel 变量 | 算式 | 第一个核 | 最后一个核 | 出处"), rows)
}

func (w writer) span(v worked.Value) string {
	switch {
	case v.Name == "":
		return ""
	case v.First != v.Last:
		return w.Say("%d at first, %d at last", "首次 %d，末次 %d", v.First, v.Last)
	}
	return fmt.Sprint(v.First)
}

// buffers lists what is allocated on the chip, and what that takes in the example.
func (w writer) buffers() {
	var rows [][]string
	var inUB int64
	sizes := cmp.Or(w.example, &worked.Example{}).First.Buffers
	for _, b := range w.kernel.Buffers[:min(maxItems, len(w.kernel.Buffers))] {
		taken := ""
		if size, isKnown := sizes[b.Place]; isKnown {
			if taken = fmt.Sprintf("%d × %d", size[0], size[1]); !isOnCube(b) {
				inUB += size[0] * size[1]
			}
		}
		rows = append(rows, []string{mdtext.Code(b.Name), w.use(b), mdtext.Code(b.Copies), mdtext.Code(b.Bytes), w.Codes(b.When), taken, w.Link(b.Place)})
	}
	if rows == nil {
		return
	}
	w.Heading(3, w.Pick("Buffers", "片上 buffer"))
	w.Table(w.Say("Buffer | Holds | Copies | Bytes of each | Under | In the example | Source", "Buffer | 用途 | 份数 | 每份字节数 | 条件 | 示例中的字节数 | 出处"), rows)
	if inUB > 0 {
		w.Add(w.Inference("those with a figure take %d of the %d bytes of UB in the example.", "示例中有数值的 buffer 共占用 %d 字节，UB 共 %d 字节。", inUB, w.op.Settings().Chip().UB))
	}
}

func isOnCube(b facts.Buffer) bool {
	return slices.Contains([]string{"A1", "A2", "B1", "B2", "C1", "C2", "CO1"}, b.Position)
}

func (w writer) use(b facts.Buffer) string {
	var said []string
	if b.From != nil {
		said = append(said, w.Say("what is read from %s", "从 %s 读入的数据", w.Codes(b.From)))
	}
	if b.To != nil {
		said = append(said, w.Say("what is written to %s", "写回 %s 的数据", w.Codes(b.To)))
	}
	usual := map[string][2]string{
		"VECIN": {"an input", "输入"}, "VECOUT": {"a result", "输出"}, "VECCALC": {"intermediate values", "中间结果"},
		"A2": {"the left matrix", "左矩阵"}, "B2": {"the right matrix", "右矩阵"}, "CO1": {"the sums of the products", "乘积的累加结果"},
	}[b.Position]
	return cmp.Or(w.Clauses(said...), w.Pick(usual[0], usual[1]), mdtext.Code(b.Position))
}
