// Package technical writes the page on how an operator is implemented, for engineers who will change it.
package technical

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/authoring/page"
	"github.com/ascend-opdev/opdev/internal/authoring/worked"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Document is the page of one operator.
type Document struct {
	op       *project.Operator
	path     string
	language message.Language
	sections []section
	// reference is the README whose order the page follows, or empty.
	reference string
	notes     []message.Message

	call   *facts.Call
	def    *opdef.Def
	host   facts.Host
	kernel facts.Kernel
	// example may be nil.
	example *worked.Example
}

type section struct {
	english, chinese string
	// words are those by which another README's heading is taken for this section.
	words []string
	write func(writer)
}

func sections() []section {
	return []section{
		{"Overview", "概述", []string{"overview", "introduction", "description", "概述", "简介", "功能", "描述"}, writer.overview},
		{"Inputs And Outputs", "输入与输出", []string{"input", "output", "interface", "输入", "输出", "接口", "规格"}, writer.inputsAndOutputs},
		{"Runtime Parameters", "运行时参数", []string{"parameter", "attribute", "argument", "参数", "属性"}, writer.runtimeParameters},
		{"Tiling Design", "Tiling 设计", []string{"tiling", "切分"}, writer.tilingDesign},
		{"Kernel Design", "Kernel 设计", []string{"kernel", "implementation", "核函数", "实现"}, writer.kernelDesign},
		{"File Layout Mapping", "文件布局", []string{"file", "layout", "director", "文件", "目录"}, writer.fileLayout},
		{"Build Entry", "构建入口", []string{"build", "compil", "构建", "编译"}, writer.buildEntry},
		{"Limitations", "限制", []string{"limit", "constraint", "restriction", "限制", "约束"}, writer.limitations},
		{"Summary", "总结", []string{"summary", "conclusion", "总结", "小结"}, writer.summary},
	}
}

// New reads an operator's sources.
func New(op *project.Operator, language message.Language) (*Document, error) {
	// What could not be read would be described as absent.
	for _, name := range slices.Concat(op.Sources(), []string{op.DesignPath()}) {
		if _, ok := op.Project.Text(name); !ok && op.Project.Files.Has(name) {
			return nil, message.Errorf("%s: %w", name, op.Project.Unreadable()[name])
		}
	}
	name := path.Join(op.Dir, project.TechnicalPage)
	if !op.IsTriton() && op.Home == nil && !op.Loose && path.Base(op.Dir) != op.Name {
		name = path.Join(op.Dir, "docs", op.Name, "README.md")
	}
	return &Document{
		op: op, path: name, language: language, sections: sections(),
		call: facts.CallOf(op), def: op.OpDef(), host: facts.HostOf(op), kernel: facts.KernelOf(op), example: exampleOf(op),
	}, nil
}

// Follow puts the sections in the order of a reference README. One that it lacks stays behind the section that it usually follows.
func (d *Document) Follow(reference string) error {
	doc, err := markdown.Parse(reference)
	if err != nil {
		return err
	}
	var order []int
	var unmatched []string
	for _, heading := range doc.Sections {
		if heading.IsTitle() || heading.Parent != nil && !heading.Parent.IsTitle() {
			continue
		}
		if i := d.sectionFor(heading.Title); i < 0 {
			unmatched = append(unmatched, fmt.Sprintf("%q", heading.Title))
		} else if !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	if order == nil {
		return message.Errorf("none of its headings is like one of the page's, such as %q or %q", "Overview", "输入与输出")
	}
	var ordered []section
	for i := range d.sections {
		if !slices.Contains(order, i) {
			at := slices.Index(order, i-1) + 1
			if i == len(d.sections)-1 { // a summary comes last
				at = len(order)
			}
			order = slices.Insert(order, at, i)
		}
	}
	for _, i := range order {
		ordered = append(ordered, d.sections[i])
	}
	if d.sections, d.reference = ordered, reference; unmatched != nil {
		d.notes = append(d.notes, message.New("the page has no counterpart of the reference's %s", strings.Join(unmatched, ", ")))
	}
	return nil
}

// sectionFor returns the index of the section that a heading is about, or -1. In "Tiling parameters" the first word decides.
func (d *Document) sectionFor(title string) int {
	best, earliest := -1, len(title)
	for i, s := range d.sections {
		for _, word := range s.words {
			if at := strings.Index(title, word); at >= 0 && at < earliest && markdown.Mentions(title, word) {
				best, earliest = i, at
			}
		}
	}
	return best
}

// Draft returns the page with the facts alone.
func (d *Document) Draft() *authoring.Draft {
	return &authoring.Draft{Files: []authoring.File{d.render(nil).From(d.op.ImplementationDigest())}, Notes: d.notes}
}

// render writes the page. The prose, if there is any, opens each section.
func (d *Document) render(prose func(p *page.Page, section int)) *page.Page {
	w := writer{&page.Page{Path: d.path, Language: d.language}, d}
	w.Heading(1, w.Say("%s: technical description", "%s 技术文档", mdtext.Text(d.op.Name)))
	w.Add(w.Say("A statement with a link is what that line of the sources says. Anything else is labelled as an inference or as unknown.",
		"带链接的内容直接取自所链接的源码行；其余内容标注为推断或未知。"))
	for i, s := range d.sections {
		w.Heading(2, w.Pick(s.english, s.chinese))
		if prose != nil {
			prose(w.Page, i)
		}
		s.write(w)
	}
	return w.Page
}
