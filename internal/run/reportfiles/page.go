package reportfiles

import (
	"cmp"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// page is a Markdown report in the making.
type page struct {
	mdtext.Builder
	message.Language
}

// newPage starts a report with its title, its digest, and where its figures come from.
func (r report) newPage(english, chinese string) *page {
	p := &page{Language: message.Language(r.run.Language)}
	p.Heading(1, mdtext.Text(r.outcome.Name)+" "+p.Pick(english, chinese))
	p.Add(reports.DigestLine(r.digest))
	env := r.run.Environment
	device := strings.TrimSpace("NPU " + cmp.Or(r.outcome.Chip, env.Chip))
	if r.outcome.Device == "cpu" {
		device = p.Pick("CPU. These results say nothing of precision or speed on a chip.", "CPU。此结果不代表芯片上的精度与性能。")
	}
	var tools []string
	for _, tool := range [][2]string{{"opdev", env.Opdev}, {"CANN", env.CANN}, {"torch", env.Torch}, {"torch_npu", env.TorchNPU}, {"Triton", env.Triton}} {
		if tool[1] != "" {
			tools = append(tools, tool[0]+" "+tool[1])
		}
	}
	p.List("", xslices.Map([]string{
		p.Pick("Device: ", "设备：") + device,
		p.Pick("Tools: ", "工具：") + strings.Join(tools, ", "),
		p.Say("Seed: %d", "随机种子：%d", r.run.Seed),
	}, mdtext.Text))
	return p
}

// cell escapes text for a table. A shape is easier to read without escapes.
func cell(text string) string {
	if strings.Trim(text, "[], 0123456789") == "" {
		return text
	}
	return mdtext.Text(text)
}

// verdict words how a stage ended.
func (p *page) verdict(stage result.Stage) string {
	text := p.Pick("Result: ", "结果：") + strings.ToUpper(string(stage.Status))
	if stage.Reason != "" {
		text += " (" + stage.Reason + ")"
	}
	return mdtext.Text(text)
}
