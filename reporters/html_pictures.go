package reporters

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// mapView is a map of wrong elements, with an SVG path for each shade.
type mapView struct {
	Title, Caption string
	Width, Height  int
	Shades         []shadeView
}

type shadeView struct {
	Opacity float64
	Path    string
}

func (l language) mapViews(op *result.Operator) (views []mapView) {
	for _, c := range slices.Concat(op.Precision.Cases, op.Precision.Probes) {
		for _, out := range c.Outputs {
			if m := out.Map; m != nil && len(m.Cells) > 0 {
				caption := l.Say("%s: %d of %d wrong, drawn as %d × %d", "%[1]s：%[3]d 个中有 %[2]d 个错误，按 %[4]d 行 %[5]d 列绘制", out.Name, out.Wrong, out.Elements, m.Rows, m.Columns)
				views = append(views, mapView{c.ID, caption, len(m.Cells[0]), len(m.Cells), shadesOf(m.Cells)})
			}
		}
	}
	return views
}

func shadesOf(rows []string) (shades []shadeView) {
	var paths [10]strings.Builder
	for y, row := range rows {
		for x := 0; x < len(row); {
			run := len(row) - x - len(strings.TrimLeft(row[x:], row[x:x+1]))
			if digit := row[x] - '0'; digit >= 1 && digit <= 9 {
				fmt.Fprintf(&paths[digit], "M%d %dh%dv1h-%[3]dz", x, y, run)
			}
			x += max(1, run)
		}
	}
	for digit := range paths {
		if paths[digit].Len() > 0 {
			// A single wrong element must still show.
			shades = append(shades, shadeView{float64(28+8*digit) / 100, paths[digit].String()})
		}
	}
	return shades
}

// workView draws the largest case.
type workView struct {
	Title, Case string
	Table       tableView
	Pipes       []pipeView
	UB          string
	Buffers     []bufferView
}

// pipeView is a bar for each core, in a box that is one high.
type pipeView struct {
	Name, Most, Path string
	Cores            int
}

type bufferView struct {
	// Left and Width are percentages of UB.
	Left, Width  float64
	Colour       int
	Place, Bytes string
}

const bufferColours = 6

func (l language) workViewOf(work *result.Work) *workView {
	if work == nil || len(work.Cases) == 0 {
		return nil
	}
	largest := work.Cases[0]
	view := &workView{Title: l.workTitle(), Case: largest.ID, Table: viewOf(l.workTable(work)), Pipes: xslices.Map(largest.Cores, l.pipeView)}
	size := float64(max(1, largest.Counts.UBSize))
	view.UB = l.Say("UB: %s of %s", "UB：已用 %s，共 %s", message.Bytes(largest.Counts.UBBytes), message.Bytes(largest.Counts.UBSize))
	for i, alike := range xslices.GroupBy(largest.Buffers, func(b result.Buffer) string { return place(b.Path, b.Line, 0) }) {
		for j, b := range alike {
			drawn := bufferView{Left: 100 * float64(b.Start) / size, Width: 100 * float64(b.Bytes) / size, Colour: i % bufferColours}
			if j == 0 {
				drawn.Place, drawn.Bytes = place(path.Base(b.Path), b.Line, 0), l.list(xslices.Map(alike, func(b result.Buffer) string { return message.Bytes(b.Bytes) }))
			}
			view.Buffers = append(view.Buffers, drawn)
		}
	}
	return view
}

func (l language) pipeView(pipe result.PipeWork) pipeView {
	most := slices.Max(append([]int64{1}, pipe.Amounts...))
	var bars strings.Builder
	for core, amount := range pipe.Amounts {
		if amount > 0 {
			fmt.Fprintf(&bars, "M%d.1 1h.8v-%.3fh-.8z", core, max(0.03, float64(amount)/float64(most)))
		}
	}
	view := pipeView{Name: pipe.Pipe, Path: bars.String(), Cores: len(pipe.Amounts), Most: cmp.Or(map[string]string{
		"V": l.Say("%d repeats", "%d 次迭代", most), "M": l.Say("%d fractal steps", "%d 次分形运算", most), "S": l.Say("%d accesses", "%d 次访问", most),
	}[pipe.Pipe], message.Bytes(most))}
	if pipe.Cube {
		view.Name = "Cube " + view.Name
	}
	return view
}
