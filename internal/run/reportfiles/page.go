package reportfiles

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/result"
)

// page is a Markdown report as it is written. Its methods escape all that they are given.
type page struct {
	bytes.Buffer
	chinese bool
}

// pick returns the wording in the report's language.
func (p *page) pick(english, chinese string) string {
	if p.chinese {
		return chinese
	}
	return english
}

// newPage starts a report with its title, its digest, and where its figures come from.
func (r report) newPage(english, chinese string) *page {
	p := &page{chinese: r.run.Language == "zh"}
	fmt.Fprintf(p, "# %s %s\n\n%s\n", mdtext.Text(r.outcome.Name), p.pick(english, chinese), reports.DigestLine(r.digest))
	env := r.run.Environment
	device := strings.TrimSpace("NPU " + cmp.Or(r.outcome.Chip, env.Chip))
	if r.outcome.Device == "cpu" {
		device = p.pick("CPU. These results say nothing of precision or speed on a chip.", "CPU。此结果不代表芯片上的精度与性能。")
	}
	var tools []string
	for _, tool := range [][2]string{{"opdev", env.Opdev}, {"CANN", env.CANN}, {"torch", env.Torch}, {"torch_npu", env.TorchNPU}, {"Triton", env.Triton}} {
		if tool[1] != "" {
			tools = append(tools, tool[0]+" "+tool[1])
		}
	}
	p.list([]string{
		p.pick("Device: ", "设备：") + device,
		p.pick("Tools: ", "工具：") + strings.Join(tools, ", "),
		p.pick("Seed: ", "随机种子：") + strconv.FormatInt(r.run.Seed, 10),
	})
	return p
}

func (p *page) heading(english, chinese string) {
	fmt.Fprintf(p, "\n## %s\n", p.pick(english, chinese))
}

func (p *page) paragraph(text string) { fmt.Fprintf(p, "\n%s\n", mdtext.Text(text)) }

func (p *page) list(items []string) {
	p.WriteByte('\n')
	for _, item := range items {
		fmt.Fprintf(p, "- %s\n", mdtext.Text(item))
	}
}

func (p *page) table(header []string, rows [][]string) {
	p.WriteByte('\n')
	p.row(header)
	p.WriteString(strings.Repeat("|---", len(header)) + "|\n")
	for _, row := range rows {
		p.row(row)
	}
}

func (p *page) row(cells []string) {
	for _, cell := range cells {
		if isShape := strings.Trim(cell, "[], 0123456789") == ""; !isShape { // a shape is easier to read without escapes
			cell = mdtext.Cell(mdtext.Text(cell))
		}
		fmt.Fprintf(p, "| %s ", cell)
	}
	p.WriteString("|\n")
}

// verdict words how a stage ended.
func (p *page) verdict(stage result.Stage) string {
	text := p.pick("Result: ", "结果：") + strings.ToUpper(string(stage.Status))
	if stage.Reason != "" {
		text += " (" + stage.Reason + ")"
	}
	return text
}
