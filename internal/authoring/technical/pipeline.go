package technical

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/authoring/worked"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// pipes gives what each pipe of a core does, in English and in Chinese.
var pipes = map[string][2]string{
	"MTE2": {"the copies from global memory", "从全局内存搬入"}, "MTE3": {"the copies to global memory", "搬出到全局内存"},
	"MTE1": {"the copies from L1 to L0", "从 L1 搬到 L0"}, "FIX": {"the copies out of L0C", "从 L0C 搬出"},
	"V": {"the vector unit", "Vector 单元"}, "S": {"the scalar unit", "Scalar 单元"}, "M": {"the Cube", "Cube 单元"},
}

// diagram is a flow chart for Mermaid.
type diagram struct {
	labels, edges []string
	linked        [][2]string
}

func (d *diagram) node(label string) string {
	isNew := !slices.Contains(d.labels, label)
	d.labels = xslices.AppendNew(d.labels, label)
	id := fmt.Sprint("n", slices.Index(d.labels, label))
	if !isNew {
		return id
	}
	// Names from the code reach it only as words, which Mermaid takes as text.
	return fmt.Sprintf("%s[%q]", id, strings.Map(func(r rune) rune {
		if markdown.IsWordRune(r) || r > 127 || strings.ContainsRune(" ,:", r) {
			return r
		}
		return ' '
	}, label))
}

func (d *diagram) link(from, by, to string) {
	if key := [2]string{from, to}; len(d.edges) < maxItems && !slices.Contains(d.linked, key) {
		arrow := " --> "
		if by != "" {
			arrow = " -->|" + by + "| "
		}
		line := "    " + d.node(from) + arrow + d.node(to)
		d.linked, d.edges = append(d.linked, key), append(d.edges, line)
	}
}

// chart draws the way of the data through the memories and the units.
func (w writer) chart() string {
	var d diagram
	vector, cube := w.Pick("Vector unit", "Vector 单元"), w.Pick("Cube", "Cube 单元")
	for _, b := range w.kernel.Buffers {
		memory := cmp.Or(map[string]string{"A1": "L1", "B1": "L1", "C1": "L1", "A2": "L0A", "B2": "L0B", "C2": "BT", "CO1": "L0C"}[b.Position], "UB")
		label := memory + ": " + b.Name
		for _, from := range b.From {
			d.link("GM: "+from, "MTE2", label)
		}
		switch {
		case b.Position == "VECIN" && b.From == nil:
			d.link("GM", "MTE2", label)
		case b.Position == "VECOUT" && b.To == nil:
			d.link(label, "MTE3", "GM ")
		}
		switch {
		case memory == "L0A" || memory == "L0B":
			for _, before := range xslices.Filter(w.kernel.Buffers, func(each facts.Buffer) bool { return each.Position == b.Position[:1]+"1" }) {
				d.link("L1: "+before.Name, "MTE1", label)
			}
			d.link(label, "", cube)
		case memory == "L0C":
			d.link(cube, "", label)
		case memory != "UB":
		case b.To != nil || b.Position == "VECOUT":
			d.link(vector, "", label)
		case b.From != nil || b.Position == "VECIN":
			d.link(label, "", vector)
		}
		for _, to := range b.To {
			d.link(label, cmp.Or(map[string]string{"L0C": "FIX"}[memory], "MTE3"), "GM: "+to)
		}
	}
	for _, pointer := range w.kernel.Loaded {
		d.link("GM: "+pointer, "tl.load", w.Pick("a tile in UB", "UB 中的 tile"))
	}
	for _, pointer := range w.kernel.Stored {
		d.link(w.Pick("a tile in UB", "UB 中的 tile"), "tl.store", "GM: "+pointer)
	}
	if w.op.Workflow() == project.Catlass && w.kernel.Components != nil {
		for _, step := range [][3]string{{"GM: A, B", "MTE2", "L1"}, {"L1", "MTE1", "L0A, L0B"}, {"L0A, L0B", "", cube}, {cube, "", "L0C"}, {"L0C", "FIX", "GM: C"}} {
			d.link(step[0], step[1], step[2])
		}
	}
	if d.edges == nil {
		return ""
	}
	return mdtext.Fence("mermaid", "flowchart LR\n"+strings.Join(d.edges, "\n"))
}

// pipeline explains what runs beside what, and what keeps the pipes in order.
func (w writer) pipeline() {
	chart := w.chart()
	if chart == "" && w.kernel.Waits == nil {
		return
	}
	w.Heading(3, w.Pick("Pipeline and synchronisation", "流水与同步"))
	w.Add(chart)
	queues := xslices.Filter(w.kernel.Buffers, func(b facts.Buffer) bool { return b.Copies != "" })
	switch {
	case w.op.IsTriton():
		w.Add(w.Inference("the compiler places the tiles in UB, and makes each load, computation and store wait for the one before.", "编译器负责在 UB 中放置 tile，并在加载、计算和存储之间插入同步。"))
	case w.op.Workflow() == project.Catlass:
		w.Add(w.Inference("this is the usual way through Catlass's block components. They hold the buffers and the events, and the dispatch policy says how many stages overlap.",
			"这是 Catlass block 组件通常的数据通路。buffer 和同步事件由组件管理，重叠的级数由 dispatch policy 决定。"))
	case queues != nil:
		w.Add(w.Say("The pipes of a core run side by side. `DeQue` waits until the pipe before it has filled the buffer. `AllocTensor` waits until the pipe after it has used the buffer.",
			"一个核的各条流水并行执行。`DeQue` 等待上一级流水写完 buffer，`AllocTensor` 等待下一级流水用完 buffer。"))
		w.overlap(queues)
	}
	w.Table(w.Say("Synchronisation | Effect | Places | First", "同步 | 作用 | 处数 | 首次出现"), xslices.Map(w.kernel.Waits, func(wait facts.Wait) []string {
		return []string{mdtext.Code(wait.Code), w.effect(wait), fmt.Sprint(wait.Count), w.Link(wait.Place)}
	}))
}

func (w writer) overlap(queues []facts.Buffer) {
	sizes := cmp.Or(w.example, &worked.Example{}).First.Buffers
	double := xslices.Filter(queues, func(b facts.Buffer) bool { return b.IsDouble || sizes[b.Place][0] > 1 })
	if double == nil {
		w.Add(w.Inference("no queue is known to have two buffers. With one, a tile is not copied in before the last has been used.", "没有发现带两块 buffer 的队列。只有一块时，上一个 tile 用完后才能搬入下一个。"))
		return
	}
	names := xslices.Distinct(xslices.Map(double, func(b facts.Buffer) string { return b.Name }))
	w.Add(w.Inference("copies can overlap computing, since these queues have two buffers, ping and pong: %s. The tiles take them in turn:",
		"以下队列有 ping、pong 两块 buffer，因此搬运可与计算重叠：%s。各 tile 轮流使用两块 buffer：", w.Codes(names)))
	var rows [][]string
	stages := []string{"MTE2", "V", "MTE3"}
	if slices.ContainsFunc(double, isOnCube) {
		stages = []string{"MTE2", "MTE1", "M"}
	}
	for stage, pipe := range stages {
		row := []string{pipe + w.Pick(", ", "：") + w.Pick(pipes[pipe][0], pipes[pipe][1])}
		for step := range 4 {
			if row = append(row, ""); step >= stage {
				row[step+1] = fmt.Sprintf("tile %d, %s", step-stage, []string{"ping", "pong"}[(step-stage)%2])
			}
		}
		rows = append(rows, row)
	}
	w.Table(w.Say("Pipe | Step 1 | Step 2 | Step 3 | Step 4", "流水 | 第 1 步 | 第 2 步 | 第 3 步 | 第 4 步"), rows)
}

func (w writer) effect(wait facts.Wait) string {
	name := func(pipe string) string { return cmp.Or(w.Pick(pipes[pipe][0], pipes[pipe][1]), mdtext.Code(pipe)) }
	switch pipe := strings.TrimSuffix(strings.TrimPrefix(wait.Code, "PipeBarrier<PIPE_"), ">"); {
	case wait.From != "":
		return w.Say("%s must wait for %s", "%s须等待%s", name(wait.To), name(wait.From))
	case wait.Code == "SyncAll":
		return w.Say("each core waits for all others", "各核互相等待")
	case wait.Code == "CrossCoreWaitFlag":
		return w.Say("it waits for another core's flag", "等待其他核设置的标志")
	case pipe == "ALL":
		return w.Say("all pipes finish before any goes on", "所有流水都完成后才继续")
	default:
		return w.Say("within %s, an instruction waits for those before it", "%s的指令等待此前的指令完成", name(pipe))
	}
}
